"""Changing a project's vault, and releasing held sessions. Under the queue lock."""

from pathlib import Path

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes.layout import Project
from vault_core.scope import enrol, naming
from vault_core.scope.resolve import Scope
from vault_core.session import machine, observing, recording, vaults, worker
from vault_core.session.owner import Owner, Sessions
from vault_core.state import todo
from vault_core.sync import repository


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
    worker.read_all_turns(sessions)  # sessions that have begun are bound under the scope that they began in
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
            own.record(observing.announced(session.folder))  # it has had no turn, and no brief
    worker.read_all_turns(sessions)
    worker.review_holds(sessions)
    sessions.changed.add(project)
    return project


def release(own: Owner) -> None:
    """Send a held session back to its team vault."""
    worker.update_note(own)  # so that no turn that is still unread holds it back again
    if not (team := observing.team_place(own.session)):
        message = f"{own.session.name} no longer shares to {folders.with_tilde(own.session.held_from)}"
        raise VaultlineError(message, "run `vaultline scope shared` there, or pass --keep-private")
    own.find_note()
    own.apply(machine.released(team))
    worker.update_note(own, is_due=True)
