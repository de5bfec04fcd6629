"""Finding a session's files, wherever they were moved or renamed to."""

import hashlib
import os
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from vault_core.base import files, icloud
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import layout, properties
from vault_core.notes.document import Document
from vault_core.notes.layout import Project
from vault_core.scope.resolve import Scope
from vault_core.session import machine, vaults
from vault_core.session.model import Session
from vault_core.sync import repository

_HEAD_BYTES = 4096
_SESSION_ID = re.compile(r"""^session_id: *["']?([\w-]+)""", re.MULTILINE | re.IGNORECASE)
_TRANSCRIPT = re.compile(r"^type: chat$", re.MULTILINE)


class HiddenError(VaultlineError):
    pass


def version_of(data: bytes | None) -> str:
    return hashlib.sha256(data).hexdigest()[:12] if data else ""


def parse(vault: Path, path: str, data: bytes) -> Document:
    return documents.parse(layout.text_to_rewrite(vault, layout.current_path(vault, path), data))


def session_id_in(vault: Path, path: str) -> str:
    try:
        found = _SESSION_ID.search(files.read_text(vault / path, _HEAD_BYTES))
    except OSError:
        return ""  # the catalog names files that cannot be read
    return found[1] if found else ""


def session_of(vault: Path, path: str) -> str:
    return session_id_in(vault, layout.current_path(vault, path))


def belongs_to(vault: Path, path: str, session_id: str) -> bool:
    """A file that iCloud has evicted can be told only by its name."""
    if session_id[:8] in os.path.basename(path) and icloud.is_evicted(vault / path):
        return True
    return session_id_in(vault, path) == session_id


def files_of(project: Project, session_id: str) -> list[str]:
    """Its note, its full transcript, and any copies of them."""
    found = (path for path, _ in layout.markdown_files(project.vault, project.notes))
    own = (path for path in found if belongs_to(project.vault, path, session_id))
    return sorted({layout.final_path(path) for path in own})


def find(session: Session) -> tuple[bytes | None, list[machine.Event]]:
    """The note's content, and what has happened to it. Raises if it is only out of sight for a while."""
    project = session.place.project
    vault = project.vault
    vaults.require_present(vault)
    if session.note and (data := vaults.read(vault, session.note)) is not None:
        return data, []
    if session.forgotten:
        return None, []
    from vault_core.notes import catalog

    listed = catalog.query(project, lambda notes: notes.of_session(session.id))
    path = listed.path if listed else _among(vault, session.former, session.id)
    if not path and session.note:
        if reason := repository.why_hidden(vault, session.note):
            raise HiddenError(
                f"{session.note} is out of sight, as {reason}",
                "bring it back and run `vaultline sync`, or remove it for good with `vaultline forget`",
            )
        path = _elsewhere(project, session)
    if path:
        return vaults.read(vault, path), [machine.note_found(layout.final_path(path))]
    return None, [machine.note_missing(deleted=(vault / "chats").is_dir())] if session.note else []


def _among(vault: Path, paths: Iterable[str], session_id: str) -> str:
    own = (path for path in paths if belongs_to(vault, path, session_id))
    return next((p for p in own if not _TRANSCRIPT.search(files.read_text(vault / p, _HEAD_BYTES))), "")


def _elsewhere(project: Project, session: Session) -> str:
    """A note is usually moved under its own name, so those files are opened first."""

    def is_in_catalog(path: str) -> bool:
        return path.startswith(f"{project.notes}/") and not icloud.is_evicted(project.vault / path)

    found = (path for path, _ in layout.markdown_files(project.vault, skip=layout.IMPORTED))
    outside = [path for path in found if not is_in_catalog(path)]
    name = os.path.basename(session.note)
    return _among(project.vault, sorted(outside, key=lambda path: not path.endswith(name)), session.id)


def free_path(project: Project, session_id: str, started: datetime | None) -> str:
    minute = (started or datetime.now()).astimezone().strftime("%Y-%m-%d-%H-%M")
    path = f"{project.notes}/{minute}-{session_id[:8]}.md"
    there = documents.parse(files.decode(vaults.read(project.vault, path) or b""))
    is_taken = there.front and properties.read(there.front).session_id != session_id
    return f"{project.notes}/{minute}-{session_id}.md" if is_taken else path


def scope_of(session: Session) -> Scope:
    """Its project, also when its folder has since moved or gone."""
    scope = Scope(session.folder)
    if scope.key != session.project and session.project in scope.registry["projects"]:
        scope.become(session.project)
    return scope
