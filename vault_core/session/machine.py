"""The session's rules, as one pure function: `step(session, event)` gives the new session.

What has to be done outside it is added to the session's `owed` effects. Nothing here touches disk or clock.
"""

from collections.abc import Callable
from typing import Any, TypeVar, get_args, get_type_hints

from msgspec.structs import asdict, replace

from vault_core.notes.drafted import Seen
from vault_core.session import events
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
)

E = TypeVar("E", bound=events.Event)

_NEW_SESSION = ("startup", "clear", "fork")
_MOST_KEPT = 20  # of former paths, goals and versions
_RULES: dict[type, Callable[[Session, Any], Session]] = {}


def step(session: Session, *happened: events.Event) -> Session:
    for event in happened:
        session = _RULES[type(event)](session, event)
    return session


def _rule(function: Callable[[Session, E], Session]) -> Callable[[Session, E], Session]:
    """Enter the function in the table, under the type of its event."""
    _RULES[get_type_hints(function)["event"]] = function
    return function


def _owing(session: Session, *effects: Effect) -> Session:
    return replace(session, owed=[*session.owed, *effects])


def _paths(session: Session) -> list[str]:
    return [path for path in dict.fromkeys([*session.former, session.note]) if path]


def _withdrawal(session: Session, *, keep_typed_text: bool) -> Withdraw:
    return Withdraw(session.place, _paths(session), session.goals, session.deleted, keep_typed_text)


# Phase


@_rule
def _announced(session: Session, event: events.Announced) -> Session:
    if session.bound or session.held_from:
        return session
    return replace(_in(session, event.place), project=event.project, shared=event.shared)


@_rule
def _hook_ran(session: Session, event: events.HookRan) -> Session:
    if event.kind == "start":
        session = _unwatched(session, event.size)
        if session.hold_reason == "vault away":  # this start says that notes go to the private vault
            session = _without_hold(session)
    watched = [watch for watch in session.watched if watch.end is None or watch.end >= session.read]
    if watched and watched[-1].end is None:
        start = watched.pop().start
    else:  # with no start seen, a hook vouches only for the turn that it closes
        start = event.size if event.kind == "start" else event.size - 1
    watched.append(Watch(start, event.size, event.size if event.kind == "end" else None))
    return replace(
        session,
        watched=watched,
        ended=event.kind == "end",
        dirty=session.dirty or event.kind != "start" or (session.bound and session.shared),
        pid=event.pid,
        host=event.host,
        active=event.at,
        commit=event.commit or session.commit,
        attempts=0,
    )


@_rule
def _hooks_lost(session: Session, event: events.HooksLost) -> Session:
    if session.ended:
        return session
    return replace(_unwatched(session, event.size), ended=True, dirty=True)


def _unwatched(session: Session, size: int) -> Session:
    watched = [
        replace(watch, end=max(size, watch.last_hook)) if watch.end is None else watch
        for watch in session.watched
    ]
    return replace(session, watched=watched)


def was_seen(session: Session, turn: events.TurnRead) -> bool:
    """Whether hooks ran for this turn. One that a crash cut short had no chance to end in a hook."""
    for watch in session.watched:
        if turn.span[1] <= watch.start:
            continue
        if (
            watch.end is None
            or turn.start < watch.last_hook
            or (turn.start < watch.end and not turn.finished)
        ):
            return True
    return False


@_rule
def _transcript_found(session: Session, event: events.TranscriptFound) -> Session:
    return replace(session, transcript=event.path)


@_rule
def _read_to(session: Session, event: events.ReadTo) -> Session:
    return replace(session, read=event.size)


@_rule
def _work_begun(session: Session, event: events.WorkBegun) -> Session:
    return replace(session, attempts=session.attempts + 1, dirty=True)


@_rule
def _work_ended(session: Session, event: events.WorkEnded) -> Session:
    return replace(session, attempts=0, dirty=session.dirty and not event.drafted)


@_rule
def _left_unread(session: Session, event: events.LeftUnread) -> Session:
    return replace(session, watched=[], ended=True, dirty=False, uncommitted=False)


@_rule
def _due(session: Session, event: events.Due) -> Session:
    session = replace(session, uncommitted=False)
    if not session.bound or session.is_off or not _paths(session):
        return session
    if event.version:
        earlier = [item for item in session.versions.items() if item[0] != event.version]
        session = replace(session, versions=dict([*earlier[-_MOST_KEPT:], (event.version, session.read)]))
    if event.is_over and session.is_recorded:
        session = _owing(session, Finish())  # first, as the note may have to wait for it
    return _owing(session, Commit(session.vault, _paths(session)))


# Audience


def _in(session: Session, place: Place) -> Session:
    return replace(session, vault=place.vault, name=place.name)


def _moved(session: Session, place: Place, *, shared: bool) -> Session:
    """With no note there yet. A deletion holds wherever the session goes."""
    return replace(_in(session, place), shared=shared, note="", former=[], goals=[], versions={}, dirty=True)


def _without_hold(session: Session) -> Session:
    return replace(session, held_from="", hold_reason="showed private")


@_rule
def _first_turn(session: Session, event: events.FirstTurn) -> Session:
    """Sharing needs consent that came before the first turn. In any doubt the session is private."""
    if session.bound:
        return session
    was_told = session.shared and session.vault == event.place.vault and not event.by_import
    # With no start seen, only the dates can tell. An unknown session that is resumed is private.
    may_share = was_told and (
        session.source in _NEW_SESSION or (not session.source and event.consent_came_first)
    )
    if event.is_fork:
        parent = event.parent
        may_share = may_share and parent is not None and parent.shared and parent.vault == event.place.vault
        if parent and (parent.off or parent.deleted) and not session.off:  # no summary may retell those turns
            session = replace(session, off=[(0, None if parent.is_off else 0)])
    shared = event.shared and may_share
    session = _in(session, event.private if event.shared and not shared else event.place)
    return replace(
        session,
        bound=True,
        folder=event.folder,
        project=event.project,
        shared=shared,
        backfilled=event.by_import,
    )


def _private(session: Session, place: Place) -> Session:
    """The note goes along. What the team already has stays with them."""
    if not session.bound:
        return replace(_in(session, place), shared=False)
    if session.note:
        session = _owing(session, CarryNote(session.place, session.note, place, to_team=False))
    return _moved(_owing(session, _withdrawal(session, keep_typed_text=False)), place, shared=False)


def _held(session: Session, private: Place, reason: HoldReason) -> Session:
    if session.held_from:  # the weaker reasons have easier ways out
        return replace(session, hold_reason=min(reason, session.hold_reason, key=get_args(HoldReason).index))
    if not session.shared:
        return session
    return replace(_private(session, private), held_from=session.vault, hold_reason=reason)


@_rule
def _turn_read(session: Session, event: events.TurnRead) -> Session:
    """The strictest rule that touches the turn wins."""
    if event.in_off_project:
        if session.written and event.span[0] < session.written.read:
            session = replace(session, written=None)
        return _with_span(session, event.span)
    if not event.is_work or any(start <= event.start and end is None for start, end in session.off):
        return session
    if event.vaults - {session.held_from or session.vault}:
        return _held(session, event.private, "worked elsewhere")
    if not (event.is_late or was_seen(session, event)):
        return _held(session, event.private, "not seen")
    return session


@_rule
def _showed_private(session: Session, event: events.ShowedPrivate) -> Session:
    return _held(session, event.private, "showed private")


@_rule
def _consent_lapsed(session: Session, event: events.ConsentLapsed) -> Session:
    return _without_hold(_private(session, event.private) if session.shared else session)


@_rule
def _vault_away(session: Session, event: events.VaultAway) -> Session:
    """Its turns are kept in the private vault meanwhile."""
    if not (session.bound and session.shared):
        return session
    moved = _moved(session, event.private, shared=False)
    return replace(moved, held_from=session.vault, hold_reason="vault away")


@_rule
def _vault_back(session: Session, event: events.VaultBack) -> Session:
    """The team's note is still there, and is drafted again."""
    if not (session.held_from and session.hold_reason == "vault away"):
        return session
    session = _owing(session, _withdrawal(session, keep_typed_text=True))
    return _without_hold(_moved(session, event.team, shared=True))


def has_left(session: Session, vault: str) -> bool:
    """Whether nothing more of the session may be published from that team vault."""
    is_returning = session.held_from == vault and session.hold_reason == "vault away"
    return session.bound and (session.forgotten or not (session.vault == vault or is_returning))


@_rule
def _strayed(session: Session, event: events.Strayed) -> Session:
    if not has_left(session, event.place.vault):
        return session
    return _owing(session, Withdraw(event.place, keep_typed_text=not session.forgotten))


@_rule
def _released(session: Session, event: events.Released) -> Session:
    if session.held_from != event.team.vault:
        return session
    if session.note:
        carry = CarryNote(session.place, session.note, event.team, to_team=True)
        session = _owing(session, carry, Remove(session.place, _paths(session)))
    return _without_hold(_moved(session, event.team, shared=True))


@_rule
def _kept_private(session: Session, event: events.KeptPrivate) -> Session:
    return _without_hold(session)


@_rule
def _copied(session: Session, event: events.Copied) -> Session:
    if not session.is_recorded:
        return session
    moved = _without_hold(_moved(session, event.place, shared=event.shared))
    return replace(moved, project=event.project, note=event.path, uncommitted=True, dirty=session.dirty)


# Recording


def _with_span(session: Session, span: tuple[int, int]) -> Session:
    """Neighbours are joined, so that a long time in a project that is off takes no more room."""
    spans: list[Span] = []
    for start, end in sorted([*session.off, span], key=lambda other: other[0]):
        if not spans or (spans[-1][1] is not None and spans[-1][1] < start):
            spans.append((start, end))
        elif (last := spans[-1][1]) is not None:
            spans[-1] = (spans[-1][0], None if end is None else max(last, end))
    return replace(session, off=spans)


@_rule
def _turned_off(session: Session, event: events.TurnedOff) -> Session:
    """All that has not left the machine is taken back, wherever it is."""
    restore = "" if session.deleted else event.published_path
    start = event.published_until if restore else 0
    if session.is_off:
        start = min(start, session.off[-1][0])
    end = None if event.stays_off or session.is_off else max(start, event.at)
    effects: list[Effect] = [DropCaches()]
    if session.unsaved:
        effects.append(KeepWords(session.unsaved))
    if session.bound:
        effects.append(_withdrawal(session, keep_typed_text=True))
        effects += [Withdraw(place) for place in event.places if place != session.place]
    return replace(
        _owing(_without_hold(session) if event.stays_off else session, *effects),
        off=[*(span for span in session.off if span[0] < start), (start, end)],
        off_asked_at=max(session.off_asked_at, event.at),
        note=restore,
        former=[],
        goals=[],
        unsaved=[],
        absent=[],
        seen=session.seen if restore else Seen(),
        imported={vault: size for vault, size in session.imported.items() if size <= start},
        written=session.written if session.written and session.written.read <= start else None,
        uncommitted=False,
    )


@_rule
def _turned_on(session: Session, event: events.TurnedOn) -> Session:
    if event.at < session.off_asked_at:
        return session
    if session.deleted:
        return _afresh(session, event.at)
    if session.is_off:
        start = session.off[-1][0]
        return replace(session, off=[*session.off[:-1], (start, max(start, event.at))])
    return session


def _afresh(session: Session, at: int) -> Session:
    """A session whose note was deleted gets a new one, with none of its earlier turns."""
    return replace(
        session, off=[(0, at)], seen=Seen(), deleted=False, forgotten=False, imported={}, written=None
    )


@_rule
def _words_saved(session: Session, event: events.WordsSaved) -> Session:
    if session.is_off:
        return session
    if session.deleted:
        session = _afresh(session, event.at)
    return replace(session, unsaved=[*session.unsaved, event.text], dirty=True)


@_rule
def _forgotten(session: Session, event: events.Forgotten) -> Session:
    files = dict(event.files)
    if session.bound:
        files.setdefault(session.place, [])
    removals = [
        Remove(place, [*_paths(session), *paths], session.goals)
        if place == session.place
        else Remove(place, paths)
        for place, paths in files.items()
    ]
    session = _owing(_without_hold(session), DropCaches(), *removals)
    return replace(
        session,
        deleted=True,
        forgotten=True,
        note="",
        former=[],
        goals=[],
        unsaved=[],
        seen=Seen(),
        absent=[],
        written=None,
        uncommitted=False,
    )


# The note


def _renamed(session: Session, path: str) -> Session:
    if session.note in ("", path):
        return replace(session, note=path)
    former = [*session.former, session.note][-_MOST_KEPT:]
    return replace(session, note=path, former=former, uncommitted=True)


@_rule
def _note_found(session: Session, event: events.NoteFound) -> Session:
    if session.forgotten:
        return session
    if session.deleted:  # it was put back, and lacks the turns since
        session = replace(session, deleted=False, dirty=True)
    return replace(_renamed(session, event.path), uncommitted=True)


@_rule
def _note_missing(session: Session, event: events.NoteMissing) -> Session:
    session = replace(_renamed(session, ""), deleted=event.deleted)
    return _owing(replace(session, written=None), DropCaches()) if event.deleted else session


@_rule
def _note_written(session: Session, event: events.NoteWritten) -> Session:
    return replace(
        _renamed(session, event.path),
        seen=event.seen,
        unsaved=session.unsaved[event.words :],
        goals=[*session.goals, event.goal][-_MOST_KEPT:] if event.goal else session.goals,
        # Also when it is unchanged: a worker may have been killed just after it wrote the note.
        uncommitted=session.uncommitted or event.changed or not session.versions,
    )


@_rule
def _model_wrote(session: Session, event: events.ModelWrote) -> Session:
    return replace(session, written=event.written, dirty=True) if session.is_recorded else session


@_rule
def _noted(session: Session, event: events.Noted) -> Session:
    return replace(session, **{key: value for key, value in asdict(event).items() if value is not None})
