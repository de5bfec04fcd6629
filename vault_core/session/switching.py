"""Changing a project's vault, and copying its notes there. Callers hold the queue lock."""

from dataclasses import dataclass
from pathlib import Path

from vault_core.base import files
from vault_core.notes import catalog, drafted, layout, properties
from vault_core.notes import document as documents
from vault_core.notes.layout import Project
from vault_core.scope import enrol, naming
from vault_core.scope.resolve import Scope
from vault_core.session import binding, holding, notefile, outbox, privacy, publishing
from vault_core.session import briefs as build
from vault_core.session import record as records
from vault_core.state import session_files as marks
from vault_core.sync import repository
from vault_features.native_memory import topic


@dataclass(frozen=True)
class Missing:
    """A note or imported transcript that the project has in another vault."""

    source: Project
    path: str
    session_id: str = ""


def name_for(scope: Scope, vault: str, *, shared: bool) -> str:
    """A marker that is being accepted may pin the name."""
    marker = scope.marker
    if marker and not marker.fault and marker.project and marker.shared == shared:
        return naming.clean(marker.project)
    return scope.name_in(vault)


def only_gets_files(scope: Scope, vault: str) -> bool:
    """Whether the vault is a code repository, or part of another repository, where we never commit."""
    root = repository.enclosing_repository(Path(vault))
    if root is None or repository.is_vault_repository(Path(vault)):
        return False
    is_own_code = vault == scope.checkout.main and not (scope.marker and scope.marker.vault_text == ".")
    return root != Path(vault) or is_own_code or repository.holds_code(root)


def switch(folder: str, vault: str, *, shared: bool) -> Project:
    scope = enrol.enrol(folder, as_marked=True)
    project = Project(Path(vault), name_for(scope, vault, shared=shared))
    files.make_folder(vault)
    if shared and not only_gets_files(scope, vault):
        repository.adopt(project.vault)
    enrol.choose(scope, vault, project.name, shared=shared)
    if shared:
        # Published at once, so that teammates find the project listed.
        outbox.add(notefile.prepare(scope, vault).vault, [], due=True)
        publishing.request(project.vault)
    for record in records.live():
        if record.bound:
            privacy.review(record)
        elif record.folder and not (record.place.vault / record.place.notes).is_dir():
            binding.announce(record)  # it has had no turn, and no brief from its old vault
        records.save(record)
    for record in holding.held():
        if not holding.can_be_released(record):
            holding.end(record)
    build.refresh(project)
    topic.refresh(project, folder)
    return project


def missing(sources: list[Project], destination: Project) -> list[Missing]:
    there = {
        path[len(destination.notes) :]
        for path, _ in layout.markdown_files(destination.vault, destination.notes)
    }
    sessions = {note.session_id for note in catalog.query(destination, lambda notes: notes.newest())} - {""}
    found: dict[str, Missing] = {}
    for source in sources:
        ids = {note.path: note.session_id for note in catalog.query(source, lambda notes: notes.newest())}
        for path, _ in sorted(layout.markdown_files(source.vault, source.notes)):
            name = path[len(source.notes) :]
            is_forgotten = marks.peek(ids.get(path, "")).get("deleted")
            if name not in there and ids.get(path) not in sessions and not is_forgotten:
                found.setdefault(name, Missing(source, path, ids.get(path, "")))
    return list(found.values())


def copy(notes: list[Missing], scope: Scope) -> None:
    """Copy them to the scope's vault, where their sessions then carry on. The source is not changed."""
    destination = notefile.prepare(scope, scope.vault)
    paths = []
    for note in notes:
        data = layout.read(note.source.vault, note.path, outbox.MAX_FILE_BYTES) or b""
        path = destination.notes + note.path[len(note.source.notes) :]
        if note.source.name != destination.name:
            document = documents.parse(files.decode(data))
            if properties.read(document.front).project and files.is_utf8(data):
                drafted.set_project(document, destination.name)
                data = documents.render(document).encode()
        layout.write(destination.vault, path, data)
        paths.append(path)
        record = records.load(note.session_id)
        if record and record.place == note.source and not record.is_off:
            _move(record, scope, path)
    outbox.add(destination.vault, paths, due=True)
    build.refresh(destination)


def _move(record: records.Record, scope: Scope, path: str) -> None:
    record.project, record.vault, record.name, record.shared = (
        scope.key,
        scope.vault,
        scope.name,
        scope.shared,
    )
    record.note, record.former = path, []
    holding.end(record)
