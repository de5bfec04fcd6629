"""The title and the goal: what the session set out to do, and where it drifted."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import cues, prose, requests
from vault_core.draft.story import Episode, Story

_LONGEST_GOAL = 420
_LONGEST_TITLE = 72
_RECAPPED = re.compile(
    r"(?:(?:The |Your |Our )?[Gg]oal(?: is| was|:)(?: to)? |(?:You|We|I)(?:'re|'m| are| were"
    r"| was) (?=\w+ing )|(?=[A-Z]\w+ing ))"
    r"(.{10,200}?)(?:[:;.] | — |\.$)"
)
_WISH = re.compile(r"\b(?:I|we)(?: want| need|'d like| would like) to ", re.IGNORECASE)
_INTENT = re.compile(r"Primary Request and Intent\W*+(.{10,1200}?)(?:\n\W*\d\. |$)", re.DOTALL)


def goal(story: Story) -> str:
    asked = [episode for episode in story.episodes if episode.request and not episode.exchanges[0].retells]
    if not asked:
        return _summarised_intent(story) or _client_title(story) or _first_change(story.episodes)
    asked = _without_warm_up(asked)
    later: list[str] = []
    known = cues.terms(_opening(story, asked[0], 200))
    for subject in [_recapped_subject(story), *map(_subject, _weighty(asked))]:
        if subject and cues.share(terms := cues.terms(subject), known) < 0.5:
            later.append(subject.rstrip(".。"))
            known |= terms
    # The brief shows only the start of the goal, so the opening makes room when the session moved on.
    opening = _opening(story, asked[0], 120 if later else 220)
    return prose.joined([opening, f"Then: {'; '.join(later[:2])}" * bool(later)], _LONGEST_GOAL)


def _opening(story: Story, episode: Episode, limit: int) -> str:
    """The first request, led by the client's title if it means little alone."""
    first, title = episode.exchanges[0], _client_title(story)
    request = episode.request if first.turn.command else requests.gist(first.prompt, limit)
    if request.endswith("…") or not (_is_clear(episode) or request.endswith("?")):
        request = episode.request
    is_obscure = len(cues.terms(request)) < 3 or len(first.prompt) > 300 or requests.points_back(request)
    if (
        title
        and is_obscure
        and not _is_clear(episode)
        and cues.share(cues.terms(title), cues.terms(request)) < 0.7
    ):
        return prose.joined([title, next(prose.split(request), "")], limit + 20)
    return request


def _without_warm_up(asked: list[Episode]) -> list[Episode]:
    """A short question or a bare command that only led up to the work is not its goal."""
    first = asked[0].exchanges[0]
    if first.turn.command and not first.prompt:
        return asked[1:] or asked
    is_question = any(sentence.is_question() for sentence in first.asked) and not _asks(asked[0])
    if is_question and not asked[0].worked() and len(first.prompt) < 150:
        for index, episode in enumerate(asked[1:3], 1):
            if episode.worked() and len(cues.terms(episode.request)) >= 4 and _asks(episode):
                return asked[index:]
    return asked


def title(story: Story, goal: str) -> str:
    titles = {source: prose.plain(words.text) for source, words in story.reading.titles.items()}
    renamed = titles.get("user") if titles.get("user") != titles.get("user inherited") else ""
    plans = (requests.heading_of(plan) for exchange in story.exchanges for plan in exchange.texts("plan"))
    said = list(prose.split(goal.partition(" Then: ")[0])) or [""]
    first = next((text for text in said if "request" in cues.of(text) and len(cues.terms(text)) > 2), said[0])
    if wish := _WISH.search(first):
        first = prose.capitalised(first[wish.end() :])
    change = _first_change(story.episodes)
    is_plain = len(first) <= _LONGEST_TITLE and not first.endswith("?")
    if is_plain or (cues.length(first) > 6 and not cues.terms(change) & cues.terms(first)):
        change = ""
    chosen = renamed or _client_title(story) or next(plans, "") or change or first
    return shorten(prose.fit(chosen, _LONGEST_TITLE), _LONGEST_TITLE).rstrip(".。") or "Session"


def _client_title(story: Story) -> str:
    """Not a fork's parent's, and not one too short to say anything."""
    titles = {source: prose.plain(words.text) for source, words in story.reading.titles.items()}
    inherited = titles.get("client inherited", "")
    title = titles.get("client", inherited)
    return "" if (story.reading.forked and title == inherited) or cues.length(title) < 3 else title


def _weighty(asked: list[Episode]) -> list[Episode]:
    """The later requests that took the most effort, in order. A complaint is about the work in hand."""
    most = max(episode.effort() for episode in asked)
    later = [e for e in asked[1:] if e.effort() >= max(1, most / 2) and not _is_complaint(e)]
    first_work = next((episode for episode in asked if episode.worked()), None)
    # Unless it is a request of its own, the first work is what the opening led to.
    later = [e for e in later[-12:] if _subject(e) and (e is not first_work or _is_clear(e))]
    return sorted(sorted(later, key=lambda episode: -episode.effort())[:2], key=asked.index)


def _subject(episode: Episode) -> str:
    """In mid-session a prompt often leans on what went before. A plan's heading or a commit does not."""
    first = episode.exchanges[0]
    plans = [plan for exchange in episode.exchanges for plan in exchange.texts("plan", "proposal")]
    heading = requests.heading_of(plans[-1] if plans else first.prompt * (len(first.prompt) > 400))
    # With no plain request in it, a long prompt is most often a pasted failure.
    is_repair = len(first.prompt) > 300 or any(exchange.removals for exchange in episode.exchanges)
    is_pasted = len(first.prompt) > 1200
    subject = (
        heading
        or ("" if is_pasted else requests.plainest(first.asked))
        or ("" if is_repair else _first_change([episode]))
    )
    subject = prose.fit(subject, 110)
    return "" if subject.endswith("…") else subject


def _recapped_subject(story: Story) -> str:
    """A recap opens with what the work is for, which stays true after the rest of it has gone stale."""
    recaps = [recap for exchange in story.exchanges for recap in exchange.texts("recap")]
    found = _RECAPPED.match(prose.plain(recaps[-1])) if recaps else None
    return prose.capitalised(prose.fit(found[1], 120)) if found else ""


def _asks(episode: Episode) -> bool:
    return any("request" in sentence.cues for sentence in episode.exchanges[0].asked)


def _is_complaint(episode: Episode) -> bool:
    return any("complaint" in sentence.cues for sentence in episode.exchanges[0].asked)


def _is_clear(episode: Episode) -> bool:
    first = episode.exchanges[0]
    is_plan = len(first.prompt) > 400 and requests.heading_of(first.prompt)
    return bool(is_plan or requests.plainest(first.asked))


def _summarised_intent(story: Story) -> str:
    """For a transcript that starts at a compaction."""
    summaries = [summary for exchange in story.exchanges for summary in exchange.texts("summary")]
    found = _INTENT.search(summaries[-1]) if summaries and not story.reading.forked else None
    said = story.exchanges[0].parse(found[1]) if found else []
    return prose.joined([prose.capitalised(sentence.text) for sentence in said[:2]], 240)


def _first_change(episodes: list[Episode]) -> str:
    """The subject of the commit that came with the most effort."""
    by_effort = sorted(episodes, key=lambda episode: -episode.effort())
    return next((subject for episode in by_effort for e in episode.exchanges for subject in e.subjects), "")
