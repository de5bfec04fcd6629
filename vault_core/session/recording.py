"""Taking a session or a whole project off the record, and putting it back. Under the queue lock."""

import time
from pathlib import Path

from vault_core.base import files
from vault_core.notes.layout import Project
from vault_core.scope import enrol
from vault_core.scope.resolve import Scope
from vault_core.session import machine, notefile, observing
from vault_core.session.owner import Owner, Sessions
from vault_core.state import todo


def turn_off(owner: Owner, at: int | None = None, *, stays_off: bool = True) -> None:
    """Only recorded here. The caller carries it out, or else the worker does."""
    size = observing.transcript_size(owner.session) if at is None else at
    owner.record(observing.turned_off(owner.session, size, stays_off=stays_off))


def notice_crash(owner: Owner) -> None:
    session, transcript = owner.session, observing.transcript_of(owner.session)
    if (size := files.size(transcript)) not in (0, session.read):
        owner.record(machine.noted(active=max(session.active, files.modified(transcript))))
    if owner.session.has_crashed():
        owner.record(machine.hooks_lost(size))


def turn_project_off(sessions: Sessions, folder: str) -> tuple[list[Owner], list[Owner]]:
    """Returns the running sessions, whose text is taken back, and the ended ones that become private."""
    scope = enrol.enrol(folder)
    enrol.set_off(scope, True, time.time())
    entry, running = scope.registry["projects"][scope.key], []
    for owner in sessions.live():
        notice_crash(owner)
        session = owner.session
        is_running = session.folder and not session.ended
        if is_running and (session.project == scope.key or Scope(session.folder).is_within(entry)):
            turn_off(owner, stays_off=False)
            running.append(owner)
    waiting = keep_unpublished(sessions, Project(Path(scope.vault), scope.name)) if scope.shared else []
    return running, waiting


def keep_unpublished(sessions: Sessions, project: Project) -> list[Owner]:
    """Ended sessions whose notes still wait for the team's remote go to the private vault."""
    waiting = (
        path for path in todo.VaultWork(project.vault).to_commit if path.startswith(f"{project.notes}/")
    )
    ids = {notefile.session_of(project.vault, path) for path in waiting}
    ids |= {owner.session.id for owner in sessions.live()}
    found = filter(None, map(sessions.get, sorted(ids)))
    owners = [o for o in found if o.session.ended and o.session.shared and o.session.place.project == project]
    for owner in owners:
        owner.record(machine.made_private(observing.private_place(owner.session)))
    return owners
