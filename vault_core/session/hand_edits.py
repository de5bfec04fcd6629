"""What the user did by hand to the notes of sessions that have ended. Under the queue lock."""

import os
from pathlib import Path

from vault_core.base import files, folders
from vault_core.notes import layout
from vault_core.scope import resolve
from vault_core.session import notefile, observing, owner, reports, vaults, worker, writing
from vault_core.session.model import Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import registry, todo


def collect(sessions: Sessions) -> None:
    """Take in this machine's notes that were edited, moved, deleted or put back since the last look."""
    watermark, known = folders.state("edits-seen"), registry.load()
    since = os.stat(watermark).st_ctime_ns if os.path.exists(watermark) else 0
    files.write(watermark, b"", durable=False)
    away: dict[str, bool] = {}
    for session in owner.everyone():
        if not (session.bound and session.is_at_rest) or session.is_off or session.forgotten:
            continue
        if session.vault not in away:
            away[session.vault] = resolve.is_away(session.vault, known) or not os.path.isdir(session.vault)
        if not away[session.vault] and _is_touched(session, since) and (own := sessions.get(session.id)):
            file = session.place.project.vault / session.note
            with reports.contained(f"edit {session.id}", "An edited note was not taken in", file):
                _take_in(sessions, own)


def list_all_again() -> None:
    """After the to-do list was damaged. Notes that are committed already change nothing."""
    paths: dict[str, list[str]] = {}
    for session in owner.everyone():
        if session.is_recorded and session.is_at_rest and vaults.exists(Path(session.vault), session.note):
            paths.setdefault(session.vault, []).append(session.note)
    for vault, notes in paths.items():
        todo.commit(vault, [note for note in notes if note])
    todo.set_damaged(False)


def _is_touched(session: Session, since: int) -> bool:
    vault = session.place.project.vault
    if not session.note:
        return session.deleted and any((vault / path).exists() for path in session.former)
    stamp = files.stamp(vault / layout.current_path(vault, session.note))
    return not stamp or int(stamp.split(":")[1]) >= since


def _take_in(sessions: Sessions, own: Owner) -> None:
    if own.session.shared and not observing.team_place(own.session):
        return
    try:
        data = own.find_note()
    except notefile.HiddenError:
        return  # nothing of the session waits for it
    if own.session.dirty:
        worker.refresh(sessions, own, is_due=True)
    elif own.session.uncommitted or notefile.version_of(data) not in list(own.session.versions)[-1:]:
        writing.settle(own)
        own.note_changed()
