"""A session's one note on disk: finding it, wherever it was renamed to, and replacing it."""

from datetime import datetime
from pathlib import Path

from vault_core.base import files
from vault_core.notes import catalog, layout, page, properties
from vault_core.notes import document as documents
from vault_core.notes.document import Document
from vault_core.notes.layout import Project
from vault_core.scope import enrol
from vault_core.scope.resolve import Scope
from vault_core.session import outbox
from vault_core.session.record import Record


def read(project: Project, path: str) -> bytes | None:
    return layout.read(project.vault, path, documents.MAX_BYTES)


def find(record: Record) -> bytes | None:
    """The note's content, or None. Follows the user's renaming, deleting and restoring of the note."""
    if record.note and (data := read(record.place, record.note)) is not None:
        return data
    if record.note:
        record.former = [*record.former, record.note][-10:]
        record.deleted = (record.place.vault / "chats").is_dir()
        outbox.add(record.place.vault, [record.note])
        record.note, record.uncommitted = "", True
    if record.forgotten or not (
        found := catalog.query(record.place, lambda notes: notes.of_session(record.id))
    ):
        return None
    record.note, record.deleted, record.uncommitted = found.path, False, bool(record.former)
    return read(record.place, record.note)


def parse(record: Record, data: bytes) -> Document:
    return documents.parse(layout.text_to_rewrite(record.place.vault, record.note, data))


def free_path(project: Project, session_id: str, started: datetime | None) -> str:
    minute = (started or datetime.now()).astimezone().strftime("%Y-%m-%d-%H-%M")
    path = f"{project.notes}/{minute}-{session_id[:8]}.md"
    there = documents.parse(files.decode(read(project, path) or b""))
    is_taken = there.front and properties.read(there.front).session_id != session_id
    return f"{project.notes}/{minute}-{session_id}.md" if is_taken else path


def prepare(scope: Scope, vault: str) -> Project:
    """Make the vault and the project's page if they are new, to be committed with the first note."""
    project = Project(Path(vault), enrol.claim_name(scope, vault))
    outbox.make_vault(project.vault)
    if not (project.vault / project.page).exists():  # queued ahead, so that no kill leaves it uncommitted
        outbox.add(project.vault, [project.page])
    if page.update(project, scope.remote):
        outbox.add(project.vault, [project.page])
    return project


def scope_of(record: Record) -> Scope:
    scope = Scope(record.folder)
    if scope.key != record.project and record.project in scope.registry["projects"]:
        scope.become(record.project)
    return scope


def make_room(record: Record, started: datetime | None) -> str:
    """The path for a session's first note."""
    if not (scope := scope_of(record)).key:
        scope = enrol.enrol(record.folder)
    record.name = prepare(scope, record.vault).name
    return free_path(record.place, record.id, started)


def replace(record: Record, path: str, before: bytes | None, note: Document) -> bool:
    """Write the note unless someone has changed it since it was read, which gives False."""
    data = documents.render(note).encode(errors="replace")
    if data != before:
        if read(record.place, path) != before:
            return False
        layout.write(record.place.vault, path, data)
    # Also when it is unchanged: a worker may have been killed between the write and the record.
    record.uncommitted |= data != before or not record.versions
    record.note = path
    return True
