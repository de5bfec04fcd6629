"""Every project in every vault that the user has."""

from pathlib import Path

from vault_core.base import copies, files, folders
from vault_core.notes.layout import Project
from vault_core.state import registry


def vaults() -> list[Path]:
    """The private vault, and each one that the user has accepted or that holds notes of theirs."""
    entries = registry.load()["projects"].values()
    known = [folders.private_vault(), *(vault for entry in entries for vault in entry["names"])]
    return [Path(vault) for vault in dict.fromkeys(known) if Path(vault).is_dir()]


def projects_in(vault: Path) -> list[Project]:
    names = {name for name in files.names(vault / "chats") if (vault / "chats" / name).is_dir()}
    names = {name for name in names if not copies.is_conflict_copy(name)}
    names.update(copies.project_pages(str(vault), files.names(vault / "projects")))
    return [Project(vault, name) for name in sorted(names) if name.isprintable()]


def projects() -> list[Project]:
    """In the order in which `list` numbers them."""
    return sorted((p for vault in vaults() for p in projects_in(vault)), key=lambda p: p.name.casefold())


def folder_of(project: Project) -> str:
    """Where the project's code is, if this is the vault that its sessions now use."""
    for entry in registry.load()["projects"].values():
        current = registry.vault_of(entry)
        if current == str(project.vault) and entry["names"].get(current) == project.name:
            return str(Path(entry["paths"][-1], entry["subfolder"]))
    return ""
