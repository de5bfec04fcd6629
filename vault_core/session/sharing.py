"""Changing a project's vault, copying its notes there, and releasing held sessions. Under the queue lock."""

from dataclasses import dataclass
from pathlib import Path

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import catalog, colleagues, layout
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.scope import enrol, naming
from vault_core.scope.resolve import Scope
from vault_core.session import (
    machine,
    notefile,
    observing,
    owner,
    publishing,
    recording,
    vaults,
    worker,
    writing,
)
from vault_core.session.model import Place
from vault_core.session.owner import Owner, Sessions
from vault_core.state import todo
from vault_core.sync import repository


@dataclass(frozen=True)
class Missing:
    """A note or imported transcript that the project has in another vault."""

    source: Project
    path: str
    session_id: str = ""

    @property
    def file(self) -> Path:
        return self.source.vault / layout.current_path(self.source.vault, self.path)

    @property
    def is_transcript(self) -> bool:
        return self.path.startswith(f"{self.source.notes}/{layout.IMPORTED}/")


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


def switch(sessions: Sessions, folder: str, vault: str, *, shared: bool) -> Project:
    worker.catch_up_all(sessions)  # sessions that have begun are bound under the scope that they began in
    scope = enrol.enrol(folder, as_marked=True)
    project = Project(Path(vault), name_for(scope, vault, shared=shared))
    if scope.shared and scope.vault != vault:
        recording.keep_unpublished(sessions, Project(Path(scope.vault), scope.name))
    files.make_folder(vault)
    if shared and not only_gets_files(scope, vault):
        repository.adopt(project.vault)
    enrol.choose(scope, vault, project.name, shared=shared)
    if shared:  # published at once, so that teammates find the project listed
        todo.commit(vaults.prepare(scope, vault, shared=True).vault, [])
    for own in sessions.live():
        session = own.session
        if session.folder and not (session.bound or (Path(session.vault) / "chats" / session.name).is_dir()):
            own.record(
                observing.announced(session.folder)
            )  # it has had no turn, and no brief from its old vault
    worker.catch_up_all(sessions)
    worker.take_up_held(sessions)
    sessions.changed.add(project)
    return project


def missing(sources: list[Project], destination: Project) -> list[Missing]:
    """What could be copied. Nothing of a session that is off the record, deleted or forgotten is."""
    there = set(_files(destination))
    noted = {note.session_id for note in catalog.query(destination, Catalog.newest)} - {""}
    found: dict[str, Missing] = {}
    for source in sources:
        for name in _files(source):
            path = source.notes + name
            note = Missing(source, path, notefile.session_of(source.vault, path))
            session = owner.load(note.session_id)
            is_withheld = session and (session.is_off or session.deleted)
            if name not in there and not is_withheld and (note.is_transcript or note.session_id not in noted):
                found.setdefault(name, note)
    return list(found.values())


def _files(project: Project) -> list[str]:
    found = layout.markdown_files(project.vault, project.notes)
    return sorted({layout.final_path(path).removeprefix(project.notes) for path, _ in found})


def copy(sessions: Sessions, notes: list[Missing], scope: Scope) -> None:
    """Copy them to the scope's vault, where their sessions then carry on. The source is not changed."""
    destination = vaults.prepare(scope, scope.vault, shared=scope.shared)
    place, paths = Place(scope.vault, destination.name), []
    for note in notes:
        own = sessions.get(note.session_id)
        data = vaults.read(note.source.vault, note.path, publishing.MAX_FILE_BYTES)
        if data is None or (own and (own.session.is_off or own.session.deleted)):
            continue  # it was taken back while the question was open
        path = destination.notes + note.path.removeprefix(note.source.notes)
        vaults.write(
            destination.vault, path, colleagues.copy_for(destination.name, data, to_team=scope.shared)
        )
        if own and not note.is_transcript:
            own.record(machine.copied(scope.key, place, scope.shared, path))
            writing.settle(own)
        paths.append(path)
    todo.commit(destination.vault, paths)
    sessions.changed.add(destination)


def release(sessions: Sessions, own: Owner) -> None:
    """Send a held session back to its team vault."""
    worker.refresh(sessions, own)  # so that no turn that is still unread holds it back again
    if not (team := observing.team_place(own.session)):
        message = f"{own.session.name} no longer shares to {folders.with_tilde(own.session.held_from)}"
        raise VaultlineError(message, "run `vaultline scope shared` there, or pass --keep-private")
    own.find_note()
    own.apply(machine.released(team))
    worker.refresh(sessions, own, is_due=True)
