"""The full picture of a project, from its last few notes on a branch and the steps that were saved."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vault_core.notes import page, wide_catalog
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.notes.parent_folders import Parent
from vault_core.notes.summary import Summary, with_additions
from vault_features.search import words

NOTES, _ADDITIONS, _RECENT, _SAVES = 5, 20, 30, 500
# The share of an item's words that another must have to say the same. A saved step is not dropped lightly.
_SAME, _SAME_AS_SAVED = 0.7, 0.85
_FAILED_CHECK = "` failed on its last run"  # as drafts word it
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
    branch: str = ""  # of a saved step, if that is not the branch being shown


@dataclass
class Briefing:
    project: str
    vault: str
    sessions: int
    branch: str  # empty when the notes are from any branch
    goal: str
    description: str
    stack: list[str]
    constraints: list[str]
    notes: list[Summary]  # real work first, and then newest first
    other_branches: list[Summary]  # the latest note on each, teammates' too
    open_steps: list[Dated]
    blockers: list[Dated]
    decisions: list[Dated]
    dead_ends: list[Dated]
    saved_since: str  # the latest decision or the like that was saved after the last work
    faults: list[str]  # why some files were not read


def _stems(text: str) -> set[str]:
    return set(words.tokens(text).split()) - _FILLER_STEMS


class _Said:
    """Items by their words, so that a step is compared only with those that share one."""

    def __init__(self, share: float = _SAME) -> None:
        self._share = share
        self._items_with: dict[str, set[str]] = defaultdict(set)

    def add(self, *items: str) -> None:
        for item in items:
            for stem in _stems(item):
                self._items_with[stem].add(item)

    def __contains__(self, item: str) -> bool:
        stems = _stems(item)
        shared = Counter(other for stem in stems for other in self._items_with[stem])
        return any(count >= self._share * len(stems) for count in shared.values())


def _still_open(notes: list[Summary], items: Callable[[Summary], list[str]]) -> list[Dated]:
    """Items that no later note reports as done, decided or given up, or lists again."""
    later, found = _Said(), []
    for note in notes:
        found += [Dated(note.date, note.author, item) for item in items(note) if item not in later]
        later.add(*note.done, *note.commits, *note.ticked, *note.decisions, *note.dead_ends, *items(note))
        if note.status == "finished" and _changed_code(note):
            later.add(note.title)
    return found


def _changed_code(note: Summary) -> bool:
    return bool(note.files or note.commits)


def _blockers(notes: list[Summary]) -> list[Dated]:
    """As within a session, a check's failure stands only until the code changes."""

    def standing(note: Summary) -> list[str]:
        later = notes[: notes.index(note)]
        is_stale = any(other.branch == note.branch and _changed_code(other) for other in later)
        return [item for item in note.blockers if not (is_stale and _FAILED_CHECK in item)]

    return _still_open(notes, standing)


def _latest_on_each_branch(notes: list[Summary]) -> list[Summary]:
    found: dict[str, Summary] = {}
    for note in notes:
        found.setdefault(note.branch, note)
    return list(found.values())[:NOTES]


def _saved_steps(notes: Catalog, branch: str) -> list[Dated]:
    """Those that no later note, however much later, reports as done, ticks or saves again."""
    if not (saves := notes.with_saved_steps(_SAVES)):
        return []
    # A note that says most of a step's words has one of its longest. A stem may end in "i" for "y".
    longest = (sorted(_stems(step), key=len, reverse=True) for note in saves for step in note.saved_steps)
    clues = {stem.removesuffix("i") for stems in longest for stem in stems[: len(stems) // 3 + 1]}
    candidates = {note.path: note for note in (*saves, *notes.having_done(clues, saves[-1].updated))}
    later, found = _Said(_SAME_AS_SAVED), []
    for note in sorted(candidates.values(), key=lambda note: -note.updated):
        elsewhere = "" if note.branch == branch else note.branch
        found += [Dated(note.date, note.author, s, elsewhere) for s in note.saved_steps if s not in later]
        later.add(*note.done, *note.commits, *note.ticked, *note.saved_steps)
    return found


def _open_steps(notes: list[Summary], saved: list[Dated]) -> list[Dated]:
    known = _Said()
    known.add(*(step.text for step in saved))
    drafted = _still_open(notes, lambda note: [s for s in note.next_steps if s not in note.saved_steps])
    return sorted([*saved, *(s for s in drafted if s.text not in known)], key=lambda s: s.date, reverse=True)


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
    return sorted(found.values(), key=lambda note: (note.substantial, note.place()), reverse=True)


def _if_it_has_work(notes: Catalog, branch: str) -> str:
    return branch if branch and notes.has_work_on(branch) else ""


def _branch_of_latest_work(notes: Catalog, branch: str) -> str:
    shown = _if_it_has_work(notes, branch)
    latest = notes.newest(1, work_first=True, branch=shown)
    return latest[0].branch if latest and latest[0].branch != shown else branch


def gather(
    project: Project,
    branch: str = "",
    parents: Sequence[Parent] = (),
    *,
    only_that_branch: bool = False,
    follow_latest_work: bool = False,
) -> Briefing:
    """Like the brief, it falls back on the latest work anywhere when the branch has none.

    With `follow_latest_work`, it then goes on as if that work's branch had been asked for.
    """
    faults: list[str] = []

    def ask(found: Catalog) -> tuple[str, list[Summary], list[Summary], list[Summary], list[Dated], int]:
        wanted = _branch_of_latest_work(found, branch) if follow_latest_work else branch
        shown = wanted if only_that_branch else _if_it_has_work(found, wanted)
        is_unknown = only_that_branch and not found.has_branch(wanted)
        latest = [] if is_unknown else found.newest(NOTES, work_first=True, branch=shown)
        added = [note for note in found.additions(_ADDITIONS) if not shown or note.branch in ("", shown)]
        saved = [step for step in _saved_steps(found, wanted) if not (only_that_branch and step.branch)]
        anywhere = found.newest(_RECENT, work_first=True) if shown and not only_that_branch else []
        others = _latest_on_each_branch([note for note in anywhere if note.branch not in ("", shown)])
        faults.extend(found.faults())
        return shown, latest, others, added, saved, len(found.stamps)

    shown, notes, others, additions, saved, count = wide_catalog.query(project, list(parents), ask)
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
        branch=shown,
        goal=about.goal or goal,
        description=about.description,
        stack=about.stack,
        constraints=about.constraints,
        notes=notes,
        other_branches=others,
        open_steps=_open_steps(sources, saved),
        blockers=_blockers(sources),
        decisions=_each_once(sources, lambda note: note.decisions),
        dead_ends=_each_once(sources, lambda note: note.dead_ends),
        saved_since=saved_since,
        faults=[*faults, about.fault] if about.fault else faults,
    )
