"""Which vault the user means by `scope shared` or `scope private`."""

import os
from dataclasses import dataclass

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.scope import aliases, checkout, naming
from vault_core.scope.resolve import Scope
from vault_core.state import registry


@dataclass(frozen=True)
class Target:
    vault: str
    url: str = ""  # to clone from


def _is_url(text: str) -> bool:
    is_bare_repository = os.path.isfile(f"{text}/HEAD") and os.path.isdir(f"{text}/objects")
    return is_bare_repository or (":" in text.partition("/")[0] and not os.path.exists(text))


def as_url(text: str) -> str:
    path = os.path.expanduser(text)
    return os.path.abspath(path) if os.path.exists(path) else text


def shared(scope: Scope, given: str) -> Target | None:
    """None when nothing is given and no team vault is to be found."""
    if scope.is_no_project():
        raise VaultlineError(
            "this folder is not a project, so it cannot be shared", "run this in the project's own folder"
        )
    if given and _is_url(url := as_url(given)):
        target = _clone_of(scope, url)
    elif given:
        target = Target(os.path.realpath(os.path.expanduser(given)))
    elif found := _nearby(scope):
        target = Target(found)
    else:
        return None
    if _overlaps(target.vault, scope, shared=False):
        raise VaultlineError(
            f"{folders.with_tilde(target.vault)} is or holds your private notes, which are never shared",
            "name another folder or a URL: `vaultline scope shared PATH`",
        )
    url = target.url or (checkout.vault_remote(target.vault) and checkout.find(target.vault).remote_url())
    if url and aliases.leads_to(url, scope.registry["personal"]):
        raise VaultlineError("that remote holds your private notes", "give the team a repository of its own")
    return Target(_as_known(target.vault, scope, shared=True), target.url)


def private(scope: Scope, given: str) -> Target:
    marker = scope.marker
    if given:
        vault = os.path.realpath(os.path.expanduser(given))
    elif marker and not marker.fault and not marker.shared:
        vault = marker.vault
    else:
        vault = folders.private_vault() if scope.shared else scope.vault
    if _overlaps(vault, scope, shared=True):
        raise VaultlineError(
            f"{folders.with_tilde(vault)} is a team vault", "run `vaultline scope private ~/vault`"
        )
    return Target(_as_known(vault, scope, shared=False))


def _as_known(vault: str, scope: Scope, *, shared: bool) -> str:
    """One folder is one vault, so it keeps the spelling that it was first given."""
    known = registry.chosen_vaults(scope.registry, shared=shared)
    return next((other for other in known if folders.is_same(other, vault)), vault)


def _overlaps(vault: str, scope: Scope, *, shared: bool) -> bool:
    others = registry.chosen_vaults(scope.registry, shared=shared)
    return any(folders.overlap(vault, other) for other in others)


def _nearby(scope: Scope) -> str:
    """The vault in use, else the marker's, the last one chosen, or a repository called `vault` above."""
    marker, choice = scope.marker, scope.entry and scope.entry["choice"]
    if scope.shared:
        return scope.vault
    if marker and marker.shared and not marker.fault:
        if not os.path.isdir(marker.vault):
            raise VaultlineError(
                f"the marker's vault, {folders.with_tilde(marker.vault)}, is not on this machine",
                "clone it with `vaultline scope shared URL`, or name its folder",
            )
        return marker.vault
    if choice and choice["shared"] and os.path.isdir(choice["vault"]):
        return choice["vault"]
    beside = (os.path.realpath(os.path.join(parent, "vault")) for parent in folders.upwards(scope.main))
    repositories = (vault for vault in beside if os.path.isdir(f"{vault}/.git"))
    return next((vault for vault in repositories if not _overlaps(vault, scope, shared=False)), "")


def _clone_of(scope: Scope, url: str) -> Target:
    """A clone that we already have, else a free place beside the project: the marker's, if it is one."""
    remote = checkout.normalise_remote(url)
    parent = os.path.dirname(scope.main)
    name = naming.clean(os.path.basename(remote))
    marker = scope.marker
    marked = [marker.vault] if marker and marker.shared and os.path.dirname(marker.vault) == parent else []
    places = [*marked, *(os.path.join(parent, name + suffix) for suffix in ("", "-team", "-team-2"))]
    places = [p for p in places if not _overlaps(p, scope, shared=False) and os.path.basename(p)[0] != "."]
    for vault in (*places, *registry.chosen_vaults(scope.registry, shared=True)):
        if checkout.vault_remote(vault).partition(" ")[0] == remote and vault != scope.main:
            return Target(vault)
    for vault in places:
        if not os.path.lexists(vault) or (os.path.isdir(vault) and files.is_empty(vault)):
            return Target(vault, url)
    raise VaultlineError("there is no free place for the clone", "clone it yourself, and name its folder")
