"""Work on a repository that was done from a folder above it.

Such a note stays in that folder's project. The repository only reads it, and only if both use one vault, so
no note reaches anyone who could not read it before. A note counts if it lists a file there, or a commit
that the repository's reflog still has.
"""

from typing import NamedTuple

from vault_core.base import folders
from vault_core.notes.layout import Project
from vault_core.state import registry


class Parent(NamedTuple):
    project: Project
    prefix: str  # what its notes put before the path of a file in the repository, such as `api/`
    folder: str  # the repository's


def _as_parent(project: Project, own_folders: list[str], repositories: list[str]) -> list[Parent]:
    """The project, once for each of the repositories that lies in one of its folders."""
    pairs = ((above.rstrip("/") + "/", below) for above in own_folders for below in repositories)
    return [
        Parent(project, below.removeprefix(above) + "/", below)
        for above, below in pairs
        if below.startswith(above)
    ]


def parents(project: Project, folder: str = "") -> list[Parent]:
    """`folder` is the repository's, for one that has had no session of its own."""
    vault, entries = str(project.vault), registry.load()["projects"].values()
    own = [entry for entry in entries if entry["names"].get(vault) == project.name and not entry["subfolder"]]
    paths = [*(path for entry in own for path in entry["paths"]), *filter(None, [folder])]
    found = (
        parent
        for entry in entries
        if entry["names"].get(vault, project.name) != project.name
        for parent in _as_parent(Project(project.vault, entry["names"][vault]), entry["paths"], paths)
    )
    return list(dict.fromkeys(found))


def children(project: Project) -> list[tuple[str, Parent]]:
    """The key of each repository in the project's folder that uses its vault, and how it sees the project."""
    vault, entries = str(project.vault), registry.load()["projects"]
    own = (entry for entry in entries.values() if entry["names"].get(vault) == project.name)
    paths = [path for entry in own for path in entry["paths"]]
    return [
        (key, parent)
        for key, entry in entries.items()
        if entry["commit"] and not entry["subfolder"] and entry["names"].get(vault) != project.name
        for parent in _as_parent(project, paths, entry["paths"])
        if registry.vault_of(entry) == vault and not folders.is_same(entry["paths"][-1], vault)
    ]
