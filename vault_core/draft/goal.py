"""The goal: what the session set out to do, and where it drifted."""

import re

from vault_core.draft import cues, prose, requests
from vault_core.draft.story import Episode, Story

_LONGEST_GOAL = 340
_RECAPPED = re.compile(
    r"(?:(?:The |Your |Our )?[Gg]oal(?: is| was|:)(?: to)? |(?:You|We|I)(?:'re|'m| are| were"
    r"| was) (?=\w+ing )|(?=[A-Z]\w+ing ))"
    r"(.{10,200}?)(?:[:;.] | — |\.$)"
)
_WISH = re.compile(
    r"\b(?:(?:I|we)(?: want| need|'d like| would like) to|(?:I think|I was thinking|maybe)"
    r" we (?:should|could)"
    r"|is it (?:a good idea|better) to) (?!be |know |have )",
    re.IGNORECASE,
)
_INTENT = re.compile(r"Primary Request and Intent\W*+(.{10,1200}?)(?:\n\W*\d\. |$)", re.DOTALL)


def parts(story: Story) -> list[str]:
    """The opening request, then up to two later pieces of work."""
    asked = [episode for episode in story.episodes if episode.request and not episode.exchanges[0].retells]
    if not asked:
        names = (name for episode in by_effort(story.episodes) for name in episode.names())
        return [_summarised_intent(story) or client_title(story) or next(names, "")]
    asked, was_first = _without_warm_up(asked), asked[0]
    named = "" if asked[0] is was_first or _is_clear(asked[0]) else _subject(story, asked[0])
    later: list[str] = []
    known = cues.terms(named or _opening(story, asked[0], 200))
    for subject in [_recapped_subject(story), *_weighty(story, asked)]:
        if subject and cues.share(terms := cues.specifics(subject), known) < 0.5:
            later.append(subject.rstrip(".。"))
            known |= terms
    # The brief shows only the start of the goal, so the opening makes room when the session moved on.
    return [named or _opening(story, asked[0], 110 if later else 200), *later[:2]]


def worded(parts: list[str]) -> str:
    opening, *later = parts
    return prose.joined([opening, f"Then: {'; '.join(later)}" * bool(later)], _LONGEST_GOAL)


def client_title(story: Story) -> str:
    """Not a fork's parent's, and not one too short to say anything."""
    titles = {source: prose.plain(words.text) for source, words in story.reading.titles.items()}
    inherited = titles.get("client inherited", "")
    title = titles.get("client", inherited)
    return "" if (story.reading.forked and title == inherited) or cues.length(title) < 3 else title


def by_effort(episodes: list[Episode]) -> list[Episode]:
    return sorted(episodes, key=lambda episode: -episode.effort())


def branch_name(story: Story) -> str:
    """Only a branch whose words the session uses: many are named at random, or for other work."""
    words = re.split(r"[-_]", story.reading.cursor.branch.rpartition("/")[2])
    name = " ".join(word for word in words if word.isalpha())
    spoken = " ".join(text for e in story.exchanges for text in (e.request, *e.subjects))
    is_used = cues.share(cues.specifics(name), cues.terms(spoken)) >= 0.5
    return prose.capitalised(name) if " " in name and is_used and story.worked() else ""


def _opening(story: Story, episode: Episode, limit: int) -> str:
    """The first request, led by the client's title or the branch if it means little alone."""
    first = episode.exchanges[0]
    if first.turn.command:
        return prose.in_a_row(*story.names(episode)[:1], episode.request)
    said = list(prose.split(episode.request))
    tasks = [_as_task(text) for text in said] if story.worked() else said
    request = prose.joined(tasks, limit) if tasks != said else requests.gist(first.prompt, limit)
    if request.endswith("…") or not (tasks != said or _is_clear(episode) or request.endswith("?")):
        request = prose.joined(tasks, 200)
    is_pointing = "this" in cues.words(request)[:4] or requests.points_back(request)
    is_obscure = is_pointing or not cues.specifics(request)
    if (title := client_title(story)) and (
        is_obscure or (len(first.prompt) > 300 and not _is_clear(episode))
    ):
        adds = not is_obscure and len(cues.specifics(tasks[0]) - cues.terms(title)) >= 4
        return prose.joined([title, tasks[0] * adds], limit + 60)
    names = story.names(episode) if len(cues.specifics(request)) < 3 else []
    return prose.in_a_row((branch_name(story) or "".join(names[:1])) * is_obscure, request)


def _as_task(text: str) -> str:
    """ "It has been years, but I want to revive the blog" is the task "Revive the blog"."""
    wish = _WISH.search(text)
    task = text[wish.end() :].rstrip("?.") if wish else ""
    return prose.finished(prose.capitalised(task)) if len(cues.specifics(task)) >= 2 else text


def _without_warm_up(asked: list[Episode]) -> list[Episode]:
    """A bare command, or a passing question or trifle that the real work has nothing to do with."""
    for index, episode in enumerate(asked[:-1][:4]):
        first, rest = episode.exchanges[0], asked[index + 1 :]
        if not (first.turn.command and not first.prompt) and not _is_aside(episode, rest):
            return asked[index:]
    return asked[min(len(asked) - 1, 4) :]


def _is_aside(episode: Episode, rest: list[Episode]) -> bool:
    first = episode.exchanges[0]
    if len(first.prompt) > 150 or episode.effort() >= 1.5 or rest[0].exchanges[0].complains:
        return False
    if episode.worked():
        work = [e for e in rest[:3] if e.effort() >= 5 * episode.effort() and (e.names() or _is_clear(e))]
    elif any(s.is_question() for s in first.asked) and not _asks(episode):
        work = [e for e in rest[:4] if e.effort() and (e.names() or _is_clear(e))]
        if rest[0].worked() and _asks(rest[0]) and len(cues.terms(rest[0].request)) >= 4:
            return cues.words(first.prompt)[:1] != ["why"]
    else:
        return False
    about = cues.terms(" ".join(f"{e.request} {' '.join(e.names())}" for e in work))
    return bool(work) and cues.share(cues.specifics(episode.request), about) < 0.25


def _weighty(story: Story, asked: list[Episode]) -> list[str]:
    """The later work that took the most effort or was most returned to. A complaint is no new work."""
    most = max(episode.effort() for episode in asked)
    first_work = next((episode for episode in asked if episode.worked()), None)
    weights: dict[str, float] = {}
    later = asked[1:][-30:]
    for episode in later:
        effort = episode.effort() + most * any(e.texts("pull_request") for e in episode.exchanges)
        # Unless it is a request of its own, the first work is what the opening led to.
        is_new = (episode is not first_work or _is_clear(episode) or effort > most) and not episode.exchanges[
            0
        ].complains
        if is_new and effort >= max(1, most / 2) and (subject := _subject(story, episode)):
            returns = sum(
                bool(cues.specifics(subject) & cues.terms(e.request)) for e in later if e is not episode
            )
            weights[subject] = effort + min(returns, 4) / 2
    best = sorted(weights, key=lambda subject: -weights[subject])[:2]
    return [subject for subject in weights if subject in best]


def _subject(story: Story, episode: Episode) -> str:
    """In mid-session a prompt often leans on what went before. A pull request, plan or commit does not."""
    first = episode.exchanges[0]
    plainest = "" if len(first.prompt) > 1200 else requests.plainest(first.asked)
    subject = prose.fit(next(iter(story.names(episode)), "") or _as_task(plainest), 100)
    return "" if subject.endswith("…") else subject


def _recapped_subject(story: Story) -> str:
    """A recap opens with what the work is for, which stays true after the rest of it has gone stale."""
    recaps = [recap for exchange in story.exchanges for recap in exchange.texts("recap")]
    found = _RECAPPED.match(prose.plain(recaps[-1])) if recaps else None
    return prose.capitalised(prose.fit(found[1], 120)) if found else ""


def _asks(episode: Episode) -> bool:
    return any("request" in sentence.cues for sentence in episode.exchanges[0].asked)


def _is_clear(episode: Episode) -> bool:
    first = episode.exchanges[0]
    return bool(first.pasted_plan or requests.plainest(first.asked))


def _summarised_intent(story: Story) -> str:
    """For a transcript that starts at a compaction."""
    summaries = [summary for exchange in story.exchanges for summary in exchange.texts("summary")]
    found = _INTENT.search(summaries[-1]) if summaries and not story.reading.forked else None
    said = story.exchanges[0].parse(found[1]) if found else []
    return prose.joined([prose.capitalised(sentence.text) for sentence in said[:2]], 240)
