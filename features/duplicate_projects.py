"""Follows a project that has got another name in a vault that other machines write to."""

from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base import icloud
from vault_core.notes.layout import Project
from vault_core.scope import naming
from vault_core.scope.resolve import scope_of_project
from vault_core.state import registry


def _new_names(vault: Path) -> dict[str, str]:
    """By project key. Two of the user's machines named it differently, or a teammate has merged it."""
    known, found = registry.load(), {}
    for key, entry in known["projects"].items():
        if not (name := entry["names"].get(str(vault))) or entry["subfolder"]:
            continue
        if str(vault) in known["personal"] or not icloud.exists(vault / Project(vault, name).page):
            listed = naming.listed_name(str(vault), *scope_of_project(key).remotes)
            # Two projects of this machine may differ in their settings, so only the user joins those.
            if listed and all(
                other["names"].get(str(vault)) != listed for other in known["projects"].values()
            ):
                found[key] = listed
    return found


def merge(core: Vaultline, vault: Path) -> None:
    """Move this machine's notes under that name."""
    for key, name in _new_names(vault).items():
        from vault_features.merging import joining

        with core.locked() as sessions:
            old = Project(vault, registry.load()["projects"][key]["names"][str(vault)])
            joining.rename(sessions, [key], old, Project(vault, name))
            known = registry.load()
            known["projects"][key]["names"][str(vault)] = name
            registry.save(known)
