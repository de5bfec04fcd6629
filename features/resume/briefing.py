"""The full picture of a project, from its last few notes."""

from collections.abc import Callable
from dataclasses import dataclass

from vault_core.notes import catalog, page
from vault_core.notes.layout import Project
from vault_core.notes.summary import Summary, with_additions
from vault_features.search import words

NOTES, _ADDITIONS = 5, 20
_FILLERS = (
    "the and for with that this then from into also should would could will want need needs you your shall "
    "let know like still next can are was has have not yet now to in on of it is me a an"
)
_FILLER_STEMS = frozenset(words.tokens(_FILLERS).split())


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
    notes: list[Summary]  # real work first, and then newest first
    open_steps: list[Dated]
    blockers: list[Dated]
    decisions: list[Dated]
    dead_ends: list[Dated]
    saved_since: str  # the latest decision or the like that was saved after the last work


def _stems(text: str) -> set[str]:
    return set(words.tokens(text).split()) - _FILLER_STEMS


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


def _in_order(notes: list[Summary], additions: list[Summary]) -> list[Summary]:
    """The notes, and what was saved between and after them. Newest first, and passing questions last."""
    oldest = min((note.updated for note in notes), default=0)
    found = {note.path: note for note in (*additions, *notes) if note.updated >= oldest}
    return sorted(found.values(), key=lambda note: (not note.substantial, -note.updated))


def gather(project: Project) -> Briefing:
    notes, additions, count = catalog.query(
        project,
        lambda found: (found.newest(NOTES, work_first=True), found.additions(_ADDITIONS), len(found.stamps)),
    )
    goal = saved_since = ""
    if notes:
        latest, saved_since = with_additions(notes[0], additions)
        goal = latest.goal
    sources = _in_order(notes, additions)
    about = page.read(project)
    return Briefing(
        project=project.name,
        vault=str(project.vault),
        sessions=count,
        goal=about.goal or goal,
        description=about.description,
        stack=about.stack,
        constraints=about.constraints,
        notes=notes,
        open_steps=_still_open(sources, lambda note: note.next_steps),
        blockers=_still_open(sources, lambda note: note.blockers),
        decisions=_each_once(sources, lambda note: note.decisions),
        dead_ends=_each_once(sources, lambda note: note.dead_ends),
        saved_since=saved_since,
    )
