"""Work on a repository that was done from a folder above it.

Such a note stays in that folder's project. The repository only reads it, and only if both use one vault, so
no note reaches anyone who could not read it before.
"""

from typing import NamedTuple

from vault_core.base import folders
from vault_core.notes.layout import Project
from vault_core.state import registry


class Parent(NamedTuple):
    project: Project
    prefix: str  # what its notes put before the path of a file in the repository, such as `api/`


def _prefixes(outer: list[str], inner: list[str]) -> list[str]:
    pairs = ((above.rstrip("/") + "/", below) for above in outer for below in inner)
    return [below.removeprefix(above) + "/" for above, below in pairs if below.startswith(above)]


def parents(project: Project, folder: str = "") -> list[Parent]:
    """`folder` is the repository's, for one that has had no session of its own."""
    vault, entries = str(project.vault), registry.load()["projects"].values()
    own = [entry for entry in entries if entry["names"].get(vault) == project.name and not entry["subfolder"]]
    paths = [*(path for entry in own for path in entry["paths"]), *filter(None, [folder])]
    found = (
        Parent(Project(project.vault, entry["names"][vault]), prefix)
        for entry in entries
        if entry["names"].get(vault, project.name) != project.name
        for prefix in _prefixes(entry["paths"], paths)
    )
    return list(dict.fromkeys(found))


def children(project: Project) -> list[tuple[str, str]]:
    """The key and the prefix of each repository that lies in the project's folder and uses its vault."""
    vault, entries = str(project.vault), registry.load()["projects"]
    own = (entry for entry in entries.values() if entry["names"].get(vault) == project.name)
    paths = [path for entry in own for path in entry["paths"]]
    return [
        (key, prefix)
        for key, entry in entries.items()
        if entry["commit"] and not entry["subfolder"] and entry["names"].get(vault) != project.name
        for prefix in _prefixes(paths, entry["paths"])
        if registry.vault_of(entry) == vault and not folders.is_same(entry["paths"][-1], vault)
    ]
