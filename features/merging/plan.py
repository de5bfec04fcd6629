"""What a merge will do: the settings that survive, and the files that move. It writes nothing."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes.layout import Project
from vault_core.scope import audience, checkout
from vault_core.scope.resolve import scope_of_project
from vault_core.session import sending, vaults
from vault_core.state import registry
from vault_features.merging import moving

if TYPE_CHECKING:
    from vault_core.state.registry import Entry


class Side(Struct):
    """One of the two projects. Notes from another machine or made by hand have no key in the registry."""

    name: str
    key: str
    names: dict[str, str]  # by vault
    vault: str
    shared: bool
    off: bool = False


class Plan(Struct):
    source: Side
    into: Side
    vault: str  # where sessions go afterwards
    shared: bool
    off: bool
    names: dict[str, str]  # the joined project's, by vault

    @property
    def project(self) -> Project:
        return Project(Path(self.vault), self.names[self.vault])

    def moves(self) -> list[tuple[Project, Project]]:
        return [
            (Project(Path(vault), name), Project(Path(vault), self.names[vault]))
            for vault, name in self.source.names.items()
            if name != self.names[vault] and os.path.isdir(vault) and self._may_change(vault)
        ]

    def _may_change(self, vault: str) -> bool:
        """A team's vault is changed only if both projects publish to it now."""
        if vault == self.vault:
            return True
        for side in (self.source, self.into):
            if side.vault == vault:
                return not side.shared
        may_be_a_teams = vault in audience.team_vaults() or checkout.vault_remote(vault)
        return vault in audience.private_vaults() or not may_be_a_teams

    def left_behind(self) -> list[Project]:
        """The vaults that either project stops using. Their notes are copied to the one that it now uses."""
        sides = (side for side in (self.source, self.into) if side.vault != self.vault)
        return [Project(Path(side.vault), side.names[side.vault]) for side in sides]


def side(project: Project, key: str = "") -> Side:
    vault, entries = str(project.vault), registry.load()["projects"]
    named = [key for key, entry in entries.items() if entry["names"].get(vault) == project.name]
    if not (key := key or next(iter(named), "")):
        return Side(project.name, "", {vault: project.name}, vault, vault in audience.team_vaults())
    scope, entry = scope_of_project(key), entries[key]
    vault = registry.vault_of(entry)
    names = entry["names"] | {vault: scope.name_in(vault)}
    return Side(project.name, key, names, vault, registry.is_shared(entry), registry.is_off(entry))


def make(source: Side, into: Side) -> Plan:
    entries = registry.load()["projects"]
    both = [entries[one.key] for one in (source, into) if one.key]
    if (source.key, source.names) == (into.key, into.names):
        raise VaultlineError(
            f"both names mean the same project, {into.name}", "`vaultline list` shows the projects"
        )
    if len({entry["subfolder"] for entry in both}) > 1:
        raise VaultlineError(
            "these projects are different folders of their repositories, so they cannot be joined",
            "move the notes by hand, and remove the subfolder's .claude/vault-scope.json",
        )
    shared = source.shared and into.shared and source.vault == into.vault and _same_remote(both)
    private = [one.vault for one in (into, source) if not one.shared] or [folders.private_vault()]
    # Of two private vaults, one that is pushed nowhere is the stricter.
    vault = into.vault if shared else min(private, key=audience.is_for_pushing)
    names = source.names | into.names
    if vault not in into.names and into.key:
        own = scope_of_project(into.key).name_in(vault)
        names[vault] = own if own == into.name else names.get(vault, own)
    names.setdefault(vault, into.name)
    plan = Plan(source, into, vault, shared, source.off or into.off, names)
    for needed in {vault, source.vault, into.vault}:
        vaults.require_present(Path(needed))
    for file in moving_files(plan):
        if files.size(file) > sending.MAX_FILE_BYTES:
            raise VaultlineError(
                f"{file} is larger than {sending.MAX_FILE_BYTES >> 20} MB", "move it by hand first"
            )
    return plan


def _same_remote(entries: list[Entry]) -> bool:
    return len({entry["choice"]["remote"] for entry in entries if entry["choice"]}) <= 1


def moving_files(plan: Plan) -> list[Path]:
    found = []
    for old, _ in plan.moves():
        own = [path for path in moving.paths(old) if not path.endswith("/.gitignore")]
        found += [old.vault / path for path in (*own, old.page) if vaults.exists(old.vault, path)]
    return found
