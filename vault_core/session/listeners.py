"""Tells the features of sessions that were recorded. They read outside the queue lock, and store under it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from vault_core import locks
from vault_core.session import observing, owner, readings, reports
from vault_core.session.model import Session
from vault_core.session.owner import Locked
from vault_core.state import todo
from vault_core.transcript import stream
from vault_core.transcript.events import Event


def events(session: Session) -> Iterator[Event]:
    """The session's own turns that are on the record. Unredacted: see `readings.hidden_by`."""
    off = [*readings.spans(session), (session.read + 1, None)]  # consent is not decided for what lies beyond
    path = Path(observing.transcript_of(session))
    return stream.events(path, off=off, forked_at=readings.forked_at(session))


def tell_all(locked: Locked, patience: float, before_each: Callable[[], None], *, retry: bool) -> None:
    """Oldest first, by one process at a time. `retry` also takes the sessions that have failed too often."""
    failed: set[str] = set()
    while waiting := [session_id for session_id in todo.recorded(retry=retry) if session_id not in failed]:
        try:
            with locks.held("listeners", patience):
                for session_id in sorted(waiting, key=_note_name):
                    before_each()
                    if not _tell(locked, session_id):
                        failed.add(session_id)
        except locks.BusyError:
            return  # its holder looks again when it is done


def _note_name(session_id: str) -> str:
    session = owner.load(session_id)
    return os.path.basename(session.note) if session else ""


def _consent(session: Session | None) -> object:
    return session and (session.is_recorded, session.off, session.place, session.shared)


def _tell(locked: Locked, session_id: str) -> bool:
    """False if a listener failed. The session then stays on the to-do list."""
    with locked() as sessions:
        session, tries = owner.load(session_id), todo.tries_of_recorded(session_id) + 1
        if not (session and session.is_recorded and session.note):
            todo.set_recorded(session_id, None)
            return True
        todo.set_recorded(session_id, tries)  # counted first, in case of a kill
    listeners, done = sessions.features.listeners(), 0
    failure = f"Session {session_id[:8]} has its note, but was not read for search and lessons"
    for number, listener in enumerate(listeners):
        with reports.contained(f"listener {number} {session_id}", failure, todo.recorded_path(session_id)):
            if store := listener.session_recorded(session):
                with locked():
                    if _consent(owner.load(session_id)) != _consent(session):
                        return True  # it is still on the list, so it is read again as it now is
                    store()
            done += 1
    with locked():
        if done == len(listeners) and todo.tries_of_recorded(session_id) == tries:  # else it has gone on
            todo.set_recorded(session_id, None)
    return done == len(listeners)
