"""The title: the best name that the work was given."""

import re
from collections import Counter

from vault_core.brief.text import shorten
from vault_core.draft import cues, goal, prose
from vault_core.draft.story import Story

_LONGEST = 72
_MANY_COMMITS = 5  # of which no single one names the session
_BARE_POINTER = frozenset({"it", "them", "that"})
_CLAUSE = re.compile(r"`[^`]*+`|(, | so | because | but | or something| and then | — | - |: |; | \(|，|。)")


def title(story: Story, parts: list[str]) -> str:
    """`parts` are the goal's."""
    said = list(prose.split(parts[0])) or [""]
    asked = next((text for text in said if _is_task(text)), "")
    names = [name for episode in goal.by_effort(story.episodes) for name in story.names(episode)]
    related = [name for name in names if cues.specifics(name) & cues.terms(" ".join(parts))]
    # A request names the session unless the work moved on to something else that has a name.
    stayed = not (parts[1:] and related) or bool(cues.specifics(asked) & cues.terms(" ".join(parts[1:])))
    candidates = (
        _renamed(story),
        goal.client_title(story),
        _of_pull_request_or_plan(story, related),
        goal.branch_name(story) if len(story.commits) >= _MANY_COMMITS else "",
        _first_clause(asked) if stayed else "",
        *related,
        _first_clause(asked),
        *names,
        goal.branch_name(story),
        said[0] if len(said[0]) <= _LONGEST else "",
        *parts[1:],
        _of_file(story),
        said[0],
    )
    chosen = next(filter(None, candidates), "")
    return shorten(_first_clause(chosen) or chosen, _LONGEST + 8).rstrip(".。") or "Session"


def _renamed(story: Story) -> str:
    titles = {source: prose.plain(words.text) for source, words in story.reading.titles.items()}
    return titles.get("user", "") if titles.get("user") != titles.get("user inherited") else ""


def _of_pull_request_or_plan(story: Story, related: list[str]) -> str:
    subjects = {subject for exchange in story.exchanges for subject in exchange.subjects}
    pulls = " ".join(title for e in story.exchanges for title in e.texts("pull_request")).lower()
    return next((name for name in related if name not in subjects or name.lower() in pulls), "")


def _of_file(story: Story) -> str:
    edits = sum((Counter(exchange.files) for exchange in story.exchanges), Counter[str]())
    return "".join(f"Work on {'/'.join(path.split('/')[-2:])}" for path, _ in edits.most_common(1))


def _is_task(text: str) -> bool:
    """An order that names its object, as against a question or talk about oneself."""
    if text.endswith(("?", "？")) or text.startswith("Run `/") or cues.words(text)[:1] in (["i"], ["we"]):
        return False
    is_order = "request" in cues.of(text if not cues.is_english(text) else " ".join(cues.words(text)[:2]))
    is_named = len(cues.specifics(text)) >= (1 if cues.is_english(text) else 3)
    return is_order and is_named and _BARE_POINTER.isdisjoint(cues.words(text)[1:2])


def _first_clause(text: str) -> str:
    """The text if it is short enough, else as many of its clauses as are."""
    if len(text) <= _LONGEST + 1:
        return text
    ends = [found.start() for found in _CLAUSE.finditer(text) if found[1] and 20 <= found.start() <= _LONGEST]
    return text[: ends[0]] if ends else ""
