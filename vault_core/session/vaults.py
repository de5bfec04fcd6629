"""Writing in a vault: whether it is there and fit for notes, and where a file goes."""

import functools
from pathlib import Path

from vault_core.base import files, folders, icloud
from vault_core.base.errors import VaultlineError
from vault_core.notes import authors, layout, page
from vault_core.notes import document as documents
from vault_core.notes.layout import Project
from vault_core.scope import audience, checkout, enrol, resolve
from vault_core.scope.resolve import Scope
from vault_core.session import scaffold
from vault_core.state import registry, todo
from vault_core.sync import repository, unpublished


def is_pushed(vault: Path) -> bool:
    """Such a vault gets no local commit, and its notes wait out of git's reach."""
    return audience.is_for_pushing(str(vault)) and repository.is_vault_repository(vault)


def require_present(vault: Path) -> None:
    if resolve.is_away(str(vault), registry.load()):
        raise VaultlineError(
            f"{folders.with_tilde(str(vault))} is missing or empty",
            "connect its disk, or if it is gone for good, run `vaultline scope private PATH` in the project",
        )


def why_not_private(vault: Path) -> str:
    """A team's clone is never used as a private vault: the user's own push would carry the notes."""
    if any(folders.overlap(str(vault), team) for team in audience.team_vaults()):
        return "is a team's vault too"
    if not (remote := checkout.vault_remote(str(vault))):
        return ""
    if audience.is_team_remote(remote):
        return "is a clone of a team's vault"
    if not audience.is_said_to_be_own(str(vault)) and (others := repository.other_authors(vault)):
        return f"seems to be a clone of a team's vault, as {others[0][:60]} writes to it"
    return ""


def require_fit(vault: Path, *, shared: bool) -> None:
    require_present(vault)
    if not shared and (reason := why_not_private(vault)):
        place = folders.with_tilde(str(vault))
        raise VaultlineError(
            f"{place} {reason}, so it gets no private notes",
            "move it elsewhere, or if only you can read its remote, "
            f"run `vaultline scope private {place} --own-remote`",
        )


def prepare(scope: Scope, vault: str, *, shared: bool) -> Project:
    """Make the vault and the project's page if they are new, to be committed with the first note."""
    require_fit(Path(vault), shared=shared)
    scaffold.make(Path(vault))
    scope = scope if scope.key else enrol.enrol(scope.folder)  # the registry may have been reset
    project = Project(Path(vault), enrol.claim_name(scope, vault))
    if icloud.is_evicted(project.vault / project.page):
        return project  # no note has to wait for the page
    if not (project.vault / project.page).exists():  # listed ahead, so that no kill leaves it uncommitted
        todo.commit_with_first_note(vault, [project.page])
    for remote in scope.remotes or [""]:
        if page.update(project, remote):
            todo.commit_with_first_note(vault, [project.page])
    return project


def read(vault: Path, path: str, limit: int = documents.MAX_BYTES) -> bytes | None:
    """The file's latest version, whether or not it is published."""
    return layout.read(vault, layout.current_path(vault, path), limit)


def write(vault: Path, path: str, data: bytes) -> None:
    if layout.unpublished_path(path) == path or not is_pushed(vault):
        put_in_place(vault, path, data)
        return
    is_taken_over = layout.current_path(vault, path) == path and (vault / path).exists()
    unpublished.write(vault, path, data)
    if is_taken_over and checkout.find(str(vault)).git("ls-files", "--", path) == "":
        files.remove(vault / path)  # git does not hold it, so the waiting copy is all that is needed


def put_in_place(vault: Path, path: str, data: bytes | None) -> None:
    """Write or remove the file under its path in git, and drop any copy that waits to be published."""
    if data is None:
        layout.remove(vault, path)
    elif data != files.read(layout.inside(vault, path)):
        layout.write(vault, path, data)
    if layout.current_path(vault, path) != path:
        unpublished.remove(vault, path)


def exists(vault: Path, path: str) -> bool:
    return icloud.exists(vault / layout.current_path(vault, path))


@functools.cache
def user_of(vault: Path) -> authors.Author:
    """Git is asked once, however many notes an import writes."""
    return authors.author(*repository.identity(vault))
