"""The title and the goal: what the session set out to do, and where it drifted."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import cues, echoes, prose, requests
from vault_core.draft.story import Episode, Story

_LONGEST_GOAL = 420
_LONGEST_TITLE = 72
_POLITE = re.compile(
    r"(?:(?:ok|okay|hey|hi|so|now|please|(?:can|could|would) you|i(?: want| need|'d like) you to|help me),? )++",
    re.I,
)
_INTENT = re.compile(r"Primary Request and Intent\W*+(.{10,1200}?)(?:\n\W*\d\. |$)", re.DOTALL)


def goal(story: Story) -> str:
    asked = [episode for episode in story.episodes if episode.request and not episode.exchanges[0].retells]
    if not asked:
        return _summarised_intent(story) or _client_title(story) or _first_change(story)
    opening, later = asked[0], _turns_of_subject(asked)
    # A question that only led up to the work is not its goal, unless the work is unclear without it.
    if later and _is_warm_up(opening) and _stands_alone(later[0].request):
        opening = later.pop(0)
    parts = [_direct(opening.request)]
    title = _client_title(story)
    if (
        title
        and not _stands_alone(opening.request)
        and cues.share(cues.terms(title), cues.terms(parts[0])) < 0.7
    ):
        parts.insert(0, title)
    if later:
        parts[-1] = prose.joined(list(prose.split(parts[-1])), 130)
    parts += [f"Then: {_direct(episode.request)}" for episode in later]
    return prose.joined(parts, _LONGEST_GOAL)


def title(story: Story, goal: str) -> str:
    titles = {source: prose.plain(words.text) for source, words in story.reading.titles.items()}
    renamed = titles.get("user") if titles.get("user") != titles.get("user inherited") else ""
    plans = (requests.heading_of(plan) for exchange in story.exchanges for plan in exchange.texts("plan"))
    first = next(prose.split(goal), "")
    is_plain = len(first) <= _LONGEST_TITLE and not first.endswith("?")
    chosen = (
        renamed or _client_title(story) or next(plans, "") or (not is_plain and _first_change(story)) or first
    )
    return shorten(prose.fit(chosen, _LONGEST_TITLE), _LONGEST_TITLE).rstrip(".。") or "Session"


def _client_title(story: Story) -> str:
    """Not a fork's parent's, and not one too short to say anything."""
    titles = {source: prose.plain(words.text) for source, words in story.reading.titles.items()}
    inherited = titles.get("client inherited", "")
    title = titles.get("client", inherited)
    return "" if (story.reading.forked and title == inherited) or cues.length(title) < 3 else title


def _turns_of_subject(asked: list[Episode]) -> list[Episode]:
    """Up to two later requests that took much of the session's effort, in order."""
    most = max(episode.effort() for episode in asked)
    heavy = [e for e in asked[1:] if e.effort() >= max(1, most / 2) and not _is_follow_up(e)]
    first_work = next((episode for episode in asked if episode.worked()), None)
    heavy.sort(key=lambda episode: (episode is not first_work, -episode.effort()))
    kept: list[Episode] = []
    known = cues.terms(asked[0].request)
    for episode in heavy:
        if len(kept) < 2 and cues.share(terms := cues.terms(episode.request), known) < 0.7:
            kept.append(episode)
            known |= terms
    return sorted(kept, key=asked.index)


def _is_follow_up(episode: Episode) -> bool:
    """A complaint or a word or two is about the work in hand."""
    said = episode.exchanges[0].asked
    is_pasted = len(episode.exchanges[0].prompt) > 600 and not any("request" in s.cues for s in said)
    is_plan = bool(requests.heading_of(episode.exchanges[0].prompt))
    is_brief = len(cues.terms(episode.request)) < 2
    return is_brief or (is_pasted and not is_plan) or any("complaint" in sentence.cues for sentence in said)


def _is_warm_up(episode: Episode) -> bool:
    said = episode.exchanges[0].asked
    is_question = any(s.is_question() for s in said) and not any("request" in s.cues for s in said)
    return is_question and not episode.worked() and len(episode.request) < 150


def _stands_alone(request: str) -> bool:
    words = cues.words(request)
    return cues.length(request) >= 5 and not {"this", "that", "it", "these", "them"} & set(words[:5])


def _direct(request: str) -> str:
    """ "Can you fix X?" asks for the same as "Fix X"."""
    first, *rest = list(prose.split(request)) or [""]
    if (polite := _POLITE.match(first)) and polite.end() < len(first):
        is_order = "you" in polite[0].lower()
        first = prose.capitalised(first[polite.end() :])
        first = prose.finished(first.rstrip("?")) if is_order else first
    return " ".join([first, *rest])


def _summarised_intent(story: Story) -> str:
    summary = story.reading.summary
    found = summary and not story.reading.forked and _INTENT.search(echoes.without_briefs(summary.text))
    said = story.earlier.parse(story.earlier.local(found[1])) if found else []
    return prose.joined([prose.capitalised(sentence.text) for sentence in said[:2]], 240)


def _first_change(story: Story) -> str:
    """The subject of the commit that came with the most effort."""
    for episode in sorted(story.episodes, key=lambda episode: -episode.effort()):
        for exchange in episode.exchanges:
            for commit in exchange.turn.commits:
                return prose.capitalised(prose.without_commit_type(commit.message.text.partition("\n")[0]))
    return ""
