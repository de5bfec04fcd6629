"""The full picture of a project, from its last few notes."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from vault_core.notes import catalog, page
from vault_core.notes.layout import Project
from vault_core.notes.summary import Summary

NOTES = 5
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[^\W_]+")
_FILLERS = (
    "the and for with that this then from into also should would could will want need needs you your shall "
    "let know like still next can are was has have not yet now to in on of it is me a an"
)
_FILLER_WORDS = frozenset(_FILLERS.split())


@dataclass
class Dated:
    date: str
    author: str
    text: str


@dataclass
class Briefing:
    project: str
    vault: str
    sessions: int
    goal: str
    description: str
    stack: list[str]
    constraints: list[str]
    notes: list[Summary]  # newest first
    open_steps: list[Dated]
    blockers: list[Dated]
    decisions: list[Dated]
    dead_ends: list[Dated]


def _stems(text: str) -> set[str]:
    """Its words' starts, so that "handled" meets "handle"; character pairs where there are no spaces."""
    stems: set[str] = set()
    for word in _WORD.findall(text.casefold()):
        if word[0] >= "\u3040":
            stems |= {word[i : i + 2] for i in range(max(1, len(word) - 1))}
        elif word not in _FILLER_WORDS:
            stems.add(re.sub(r"(?<=\w{3})(ing|ed|es|e|s)$", "", word)[:6])
    return stems


def _is_said_in(item: str, others: list[set[str]]) -> bool:
    stems = _stems(item)
    return bool(stems) and any(len(stems & other) >= 0.7 * len(stems) for other in others)


def _still_open(notes: list[Summary], items: Callable[[Summary], list[str]]) -> list[Dated]:
    """Items that no later note reports as done, decided or given up, or lists again."""
    later: list[set[str]] = []
    found = []
    for note in notes:
        found += [Dated(note.date, note.author, item) for item in items(note) if not _is_said_in(item, later)]
        later += map(_stems, (*note.done, *note.commits, *note.decisions, *note.dead_ends, *items(note)))
    return found


def _each_once(notes: list[Summary], items: Callable[[Summary], list[str]]) -> list[Dated]:
    found: dict[str, Dated] = {}
    for note in notes:
        for item in items(note):
            found.setdefault(item.casefold(), Dated(note.date, note.author, item))
    return list(found.values())


def gather(project: Project) -> Briefing:
    notes, count = catalog.query(
        project, lambda found: (found.newest(NOTES, work_first=True), len(found.stamps))
    )
    about = page.read(project)
    return Briefing(
        project=project.name,
        vault=str(project.vault),
        sessions=count,
        goal=about.goal or next((note.goal for note in notes[:1]), ""),
        description=about.description,
        stack=about.stack,
        constraints=about.constraints,
        notes=notes,
        open_steps=_still_open(notes, lambda note: note.next_steps),
        blockers=_still_open(notes, lambda note: note.blockers),
        decisions=_each_once(notes, lambda note: note.decisions),
        dead_ends=_each_once(notes, lambda note: note.dead_ends),
    )
