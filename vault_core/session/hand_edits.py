"""What the user did by hand to the notes of sessions that have ended. Under the queue lock."""

import os
from pathlib import Path

from vault_core.base import files, icloud
from vault_core.notes import document as documents
from vault_core.notes import layout
from vault_core.scope import resolve
from vault_core.session import notefile, observing, owner, reports, vaults, worker, writing
from vault_core.session.model import Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import registry, todo


def collect(sessions: Sessions) -> None:
    """Take in this machine's notes that were edited, moved, deleted or put back since they were handed on."""
    by_vault: dict[str, list[Session]] = {}
    for session in owner.everyone():
        if session.bound and session.is_at_rest and not (session.is_off or session.forgotten):
            by_vault.setdefault(session.vault, []).append(session)
    for vault, found in by_vault.items():
        with reports.contained(f"edits {vault}", "Edited notes could not be looked for", vault):
            is_there = os.path.isdir(vault) and not resolve.is_away(vault, registry.load())
            for session in filter(_is_touched, found) if is_there else ():
                with reports.contained(
                    f"edit {session.id}", "An edited note was not taken in", Path(vault, session.note)
                ):
                    _take_in(sessions.get_or_add(session))


def list_all_again() -> None:
    """After the to-do list was damaged. Notes that are committed already change nothing."""
    paths: dict[str, list[str]] = {}
    for session in owner.everyone():
        if session.is_recorded and session.is_at_rest and vaults.exists(Path(session.vault), session.note):
            paths.setdefault(session.vault, []).append(session.note)
    for vault, notes in paths.items():
        todo.commit(vault, [note for note in notes if note])
    todo.set_damaged(False)


def _is_touched(session: Session) -> bool:
    vault = Path(session.vault)
    if not session.note:
        return session.deleted and any((vault / path).exists() for path in session.former)
    file = vault / layout.current_path(vault, session.note)
    if icloud.is_evicted(file):
        return False
    try:
        data = files.read(file, documents.MAX_BYTES + 1)
    except OSError:
        return True  # so that it is named
    return notefile.version_of(data) not in list(session.versions)[-1:]


def _take_in(own: Owner) -> None:
    if own.session.shared and not observing.team_place(own.session):
        return
    try:
        data = own.find_note()
    except notefile.HiddenError:
        return  # nothing of the session waits for it
    if own.session.dirty:
        worker.update_note(own, is_due=True)
    elif own.session.uncommitted or notefile.version_of(data) not in list(own.session.versions)[-1:]:
        writing.hand_on(own)
        own.note_changed()
