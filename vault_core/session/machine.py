"""Every event of a session's life, with its rule. Nothing here touches disk or clock.

A rule takes the session and the event's facts, and gives the new session. What has to be done outside is
added to the session's `owed` effects. Callers leave the session out: `step(session, turned_on(at))`.
"""

from collections.abc import Callable, Sequence
from typing import Concatenate, ParamSpec, TypedDict, Unpack, get_args

from msgspec.structs import replace

from vault_core.notes.drafted import Seen
from vault_core.session.model import (
    CarryNote,
    Commit,
    DropCaches,
    Effect,
    Finish,
    HoldReason,
    KeepWords,
    Place,
    Remove,
    Session,
    Span,
    Watch,
    Withdraw,
    Written,
)
from vault_core.transcript.footprints import Footprint

Event = Callable[[Session], Session]
Facts = ParamSpec("Facts")

_NEW_SESSION = ("startup", "clear", "fork")
_MOST_KEPT = 20  # of former paths, goals and versions


def step(session: Session, *events: Event) -> Session:
    for event in events:
        session = event(session)
    return session


def _event(rule: Callable[Concatenate[Session, Facts], Session]) -> Callable[Facts, Event]:
    """Calling the rule with its facts alone makes the event, which `step` later applies to a session."""
    return lambda *facts, **named: lambda session: rule(session, *facts, **named)


def _owing(session: Session, *effects: Effect) -> Session:
    return replace(session, owed=[*session.owed, *effects])


class _Bookkeeping(TypedDict, total=False):
    """The fields that may be set without a rule of their own."""

    transcript: str
    folder: str
    name: str  # another project may have taken the plain one since the start
    read: int
    active: float
    dirty: bool
    attempts: int
    seen: Seen
    absent: list[str]
    imported: dict[str, int]
    tried: str
    pushed: int


@_event
def noted(session: Session, /, **fields: Unpack[_Bookkeeping]) -> Session:
    return replace(session, **fields)


# Phase


@_event
def announced(session: Session, project: str, place: Place, shared: bool) -> Session:
    """The user was told where the note will go."""
    if session.bound or session.held_from:
        return session
    return replace(session, project=project, vault=place.vault, name=place.name, shared=shared)


@_event
def hook_ran(
    session: Session,
    kind: str,
    at: float,
    size: int,
    pid: int = 0,
    host: str = "",
    commit: str = "",
    others: Sequence[int] = (),
) -> Session:
    """`kind` is `start`, `end`, or `turn` for any hook in between. `size` is the transcript's.

    While `others` have it open in their terminals, hooks go on running and the session does not end.
    """
    if kind == "start" and session.waits_for_vault:  # this start says that notes go to the private vault
        session = _without_hold(session)
    if others and kind == "end":
        kind, pid, others = "turn", others[0], others[1:]
    elif not others and kind == "start":
        session = _unwatched(session, size)
    watched = [watch for watch in session.watched if watch.end is None or watch.end >= session.read]
    if watched and watched[-1].end is None:
        start = watched.pop().start
    else:  # with no start seen, a hook vouches only for the turn that it closes
        start = size if kind == "start" else size - 1
    return replace(
        session,
        watched=[*watched, Watch(start, size, size if kind == "end" else None)],
        ended=kind == "end",
        dirty=session.dirty or kind != "start" or (session.bound and session.shared),
        pid=pid,
        other_pids=list(others),
        host=host,
        active=at,
        commit=commit or session.commit,
        attempts=0,
    )


@_event
def hooks_lost(session: Session, size: int = 0) -> Session:
    """The client goes on with hooks disabled, or has crashed and may have cut a turn short before `size`."""
    return session if session.ended else replace(_unwatched(session, size), ended=True, dirty=True)


def _unwatched(session: Session, size: int) -> Session:
    watched = [
        replace(watch, end=max(size, watch.last_hook)) if watch.end is None else watch
        for watch in session.watched
    ]
    return replace(session, watched=watched)


def was_seen(session: Session, turn: Footprint) -> bool:
    """Whether hooks ran for this turn. One that a crash cut short had no chance to end in a hook."""
    return any(
        watch.end is None or turn.start < (watch.last_hook if turn.finished else watch.end)
        for watch in session.watched
        if watch.start < turn.span[1]
    )


@_event
def left_unread(session: Session) -> Session:
    """The choices were lost, so whether its latest turns may be recorded is for a later import to tell."""
    return replace(session, watched=[], ended=True, dirty=False, uncommitted=False)


@_event
def due(session: Session, version: str, *, is_over: bool = False) -> Session:
    """It was saved, or `is_over` as it has ended or gone idle, so this version of its note may leave."""
    session = replace(session, uncommitted=False)
    if not session.bound or session.is_off or not session.paths:
        return session
    if version:
        earlier = [item for item in session.versions.items() if item[0] != version]
        session = replace(session, versions=dict([*earlier[-_MOST_KEPT:], (version, session.read)]))
    if is_over and session.is_recorded:
        session = _owing(session, Finish())  # first, as the note may have to wait for it
    return _owing(session, Commit(session.vault, session.paths))


# Audience


@_event
def first_turn(
    session: Session,
    folder: str,
    project: str,
    place: Place,
    *,
    shared: bool,
    private: Place,
    consent_came_first: bool,
    is_fork: bool = False,
    parent: Session | None = None,
    by_import: bool = False,
) -> Session:
    """It goes to `place`, as its project does now. Sharing needs consent that came before the first turn."""
    if session.bound:
        return session
    was_told = session.shared and session.vault == place.vault and not by_import
    # With no start seen, only the dates can tell. An unknown session that is resumed is private.
    may_share = was_told and (session.source in _NEW_SESSION or (not session.source and consent_came_first))
    if is_fork:
        may_share = may_share and parent is not None and parent.shared and parent.vault == place.vault
        if parent and (parent.off or parent.deleted) and not session.off:  # no summary may retell those turns
            session = replace(session, off=[(0, None if parent.is_off else 0)])
    if shared and not may_share:
        place, shared = private, False
    session = replace(session, project=project, vault=place.vault, name=place.name, shared=shared)
    return replace(session, bound=True, folder=folder, backfilled=by_import)


@_event
def turn_read(
    session: Session,
    turn: Footprint,
    private: Place,
    *,
    in_off_project: bool = False,
    vaults: frozenset[str] = frozenset(),
) -> Session:
    """The strictest rule that touches the turn wins. `vaults` are those of the projects that it worked in."""
    if in_off_project:
        if session.written and turn.span[0] < session.written.read:
            session = replace(session, written=None)
        return replace(session, off=_joined([*session.off, turn.span]))
    if not turn.is_work or any(start <= turn.start and end is None for start, end in session.off):
        return session
    if vaults - {session.team}:
        return _held(session, private, "worked elsewhere")
    if not (turn.is_late or was_seen(session, turn)):
        return _held(session, private, "not seen")
    return session


@_event
def showed_private(session: Session, private: Place) -> Session:
    return _held(session, private, "showed private")


@_event
def made_private(session: Session, private: Place) -> Session:
    """The user keeps a held note for themselves, or no longer shares its project."""
    return _without_hold(_private(session, private) if session.shared else session)


@_event
def vault_away(session: Session, private: Place) -> Session:
    """Its turns are kept in the private vault meanwhile."""
    if not (session.bound and session.shared):
        return session
    return replace(_moved(session, private, shared=False), held_from=session.vault, hold_reason="vault away")


@_event
def vault_back(session: Session, team: Place) -> Session:
    """The team's note is still there, and is drafted again."""
    if not session.waits_for_vault:
        return session
    return _moved(_withdrawn(session, keep_typed_text=True), team, shared=True)


@_event
def strayed(session: Session, place: Place) -> Session:
    """A note of it waits in a team vault that it has left, as that vault was away at the time."""
    if not session.has_left(place.vault):
        return session
    return _owing(session, Withdraw(place, keep_typed_text=not session.forgotten))


@_event
def released(session: Session, team: Place) -> Session:
    if session.held_from != team.vault:
        return session
    if session.note:
        carry = CarryNote(session.place, session.note, team, to_team=True)
        session = _owing(session, carry, Remove(session.place, session.paths))
    return _moved(session, team, shared=True)


@_event
def copied(session: Session, project: str, place: Place, shared: bool, path: str) -> Session:
    """The user agreed to copy its note, and the session carries on there."""
    if not session.is_recorded:
        return session
    moved = _moved(session, place, shared=shared)
    return replace(moved, project=project, note=path, uncommitted=True, dirty=session.dirty)


@_event
def project_merged(session: Session, project: str) -> Session:
    return replace(session, project=project)


def _held(session: Session, private: Place, reason: HoldReason) -> Session:
    if session.held_from:  # the weaker reasons have easier ways out
        return replace(session, hold_reason=min(reason, session.hold_reason, key=get_args(HoldReason).index))
    if not session.shared:
        return session
    return replace(_private(session, private), held_from=session.vault, hold_reason=reason)


def _private(session: Session, place: Place) -> Session:
    """The note goes along. What the team already has stays with them."""
    if not session.bound:
        return replace(session, vault=place.vault, name=place.name, shared=False)
    if session.note:
        session = _owing(session, CarryNote(session.place, session.note, place, to_team=False))
    return _moved(_withdrawn(session, keep_typed_text=False), place, shared=False)


def _moved(session: Session, place: Place, *, shared: bool) -> Session:
    """With no note there yet, and no hold. A deletion holds wherever the session goes."""
    session = replace(_without_hold(session), vault=place.vault, name=place.name, shared=shared)
    session = replace(session, has_moved=True)
    return replace(session, note="", former=[], goals=[], versions={}, pushed=0, dirty=True)


def _without_hold(session: Session) -> Session:
    return replace(session, held_from="", hold_reason="showed private")


# Recording


@_event
def turned_off(
    session: Session,
    at: int,
    places: Sequence[Place],
    published_path: str = "",
    published_until: int = 0,
    *,
    stays_off: bool = True,
) -> Session:
    """All that has not left the machine is taken back, from all the `places` where the project has notes.

    `off --project` passes `stays_off=False`: it takes text back, and the project's state does the rest.
    """
    restore = "" if session.deleted else published_path
    start = published_until if restore else 0
    if session.is_off:
        start = min(start, session.off[-1][0])
    end = None if stays_off or session.is_off else max(start, at)
    if session.unsaved:
        session = _owing(session, KeepWords(session.unsaved))
    session = _owing(_without_hold(session) if stays_off else session, DropCaches())
    if session.bound:
        elsewhere = [Withdraw(place) for place in places if place != session.place]
        session = _owing(_withdrawn(session, keep_typed_text=True), *elsewhere)
    return replace(
        _without_note(session),
        off=[*(span for span in session.off if span[0] < start), (start, end)],
        off_asked_at=max(session.off_asked_at, at),
        note=restore,
        seen=session.seen if restore else Seen(),
        imported={vault: size for vault, size in session.imported.items() if size <= start},
        written=session.written if session.written and session.written.read <= start else None,
    )


@_event
def turned_on(session: Session, at: int) -> Session:
    if at < session.off_asked_at:
        return session
    if session.deleted:
        return _afresh(session, at)
    if session.is_off:
        start = session.off[-1][0]
        return replace(session, off=[*session.off[:-1], (start, max(start, at))])
    return session


@_event
def forgotten(session: Session, files: dict[Place, list[str]]) -> Session:
    session = _owing(_without_hold(session), DropCaches())
    if own := session.place if session.bound else None:
        session = _owing(session, Remove(own, [*session.paths, *files.get(own, [])], session.goals))
    elsewhere = [Remove(place, paths) for place, paths in files.items() if place != own]
    return replace(_without_note(_owing(session, *elsewhere)), deleted=True, forgotten=True)


def _joined(spans: list[Span]) -> list[Span]:
    """Neighbours are joined, so that a long time in a project that is off takes no more room."""
    joined: list[Span] = []
    for start, end in sorted(spans, key=lambda span: span[0]):
        if not joined or (joined[-1][1] is not None and joined[-1][1] < start):
            joined.append((start, end))
        elif (last := joined[-1][1]) is not None:
            joined[-1] = (joined[-1][0], None if end is None else max(last, end))
    return joined


def _withdrawn(session: Session, *, keep_typed_text: bool) -> Session:
    session = _owing(session, Withdraw(session.place, session.paths, session.goals, keep_typed_text))
    if session.deleted and session.paths:  # so that the published version does not come back
        return _owing(session, Remove(session.place, session.paths))
    return session


def _without_note(session: Session) -> Session:
    session = replace(session, note="", former=[], goals=[], absent=[], seen=Seen(), written=None)
    return replace(session, unsaved=[], uncommitted=False)


def _afresh(session: Session, at: int) -> Session:
    """A session whose note was deleted gets a new one, with none of its earlier turns."""
    return replace(
        session, off=[(0, at)], seen=Seen(), deleted=False, forgotten=False, imported={}, written=None
    )


# The note


@_event
def words_saved(session: Session, text: str) -> Session:
    if session.is_off:
        return session
    if session.deleted:
        session = _afresh(session, session.read)
    return replace(session, unsaved=[*session.unsaved, text], dirty=True)


@_event
def note_found(session: Session, path: str) -> Session:
    if session.forgotten:
        return session
    if session.deleted:  # it was put back, and lacks the turns since
        session = replace(session, deleted=False, dirty=True)
    return replace(_renamed(session, path), uncommitted=True)


@_event
def note_moved(
    session: Session, vault: str, old: str, new: str, old_version: str, new_version: str
) -> Session:
    """Its project was merged into another. The note names its project, so its version has changed too."""
    if (session.vault, session.note) != (vault, old):
        return session
    versions = {new_version if key == old_version else key: size for key, size in session.versions.items()}
    moved = replace(_renamed(session, new), name=new.split("/")[1], versions=versions)
    return replace(moved, uncommitted=session.uncommitted)  # the merge commits a note that was at rest


@_event
def note_missing(session: Session, *, deleted: bool) -> Session:
    """`deleted` by the user, as against lost with its whole vault."""
    session = replace(_renamed(session, ""), deleted=deleted)
    return _owing(replace(session, written=None), DropCaches()) if deleted else session


@_event
def note_written(
    session: Session, path: str, seen: Seen, *, changed: bool = True, words: int = 0, goal: str = ""
) -> Session:
    """It has taken in this many of the saved `words`."""
    return replace(
        _renamed(session, path),
        seen=seen,
        unsaved=session.unsaved[words:],
        goals=[*session.goals, goal][-_MOST_KEPT:] if goal else session.goals,
        # Also when it is unchanged: a worker may have been killed just after it wrote the note.
        uncommitted=session.uncommitted or changed or not session.versions,
    )


@_event
def model_wrote(session: Session, written: Written | None) -> Session:
    """None when the turns that it was written from have been rewound."""
    return replace(session, written=written, dirty=True) if session.is_recorded else session


def _renamed(session: Session, path: str) -> Session:
    if session.note in ("", path):
        return replace(session, note=path)
    former = [*session.former, session.note][-_MOST_KEPT:]
    return replace(session, note=path, former=former, uncommitted=True)
