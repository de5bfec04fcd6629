"""Copying a project's earlier notes to its new vault, once the user has agreed to the list."""

from dataclasses import dataclass
from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base.errors import VaultlineError
from vault_core.notes import catalog, layout, team_copy
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.scope.resolve import Scope
from vault_core.session import machine, notefile, owner, sending, vaults, writing
from vault_core.session.model import Place
from vault_core.session.owner import Sessions
from vault_core.state import todo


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
        data = vaults.read(note.source.vault, note.path, sending.MAX_FILE_BYTES)
        if data is None or (own and (own.session.is_off or own.session.deleted)):
            continue  # it was taken back while the question was open
        path = destination.notes + note.path.removeprefix(note.source.notes)
        vaults.write(
            destination.vault, path, team_copy.copy_for(destination.name, data, to_team=scope.shared)
        )
        if own and not note.is_transcript:
            own.record(machine.copied(scope.key, place, scope.shared, path))
            writing.hand_on(own)
        paths.append(path)
    todo.commit(destination.vault, paths)
    sessions.changed.add(destination)


def copy_agreed(core: Vaultline, notes: list[Missing], folder: str, destination: Project) -> None:
    with core.changing() as sessions:
        if (scope := Scope(folder)).vault != str(destination.vault):
            raise VaultlineError(
                f"{destination.name} changed its scope while you were being asked", "run this again"
            )
        copy(sessions, notes, scope)
