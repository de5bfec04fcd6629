"""A private vault's remote, which only the user reads."""

from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.scope import aliases, audience, checkout
from vault_core.session import scaffold, vaults
from vault_core.state import registry as registries
from vault_core.state import todo


def declare(core: Vaultline, vault: str) -> None:
    """The user says that only they can read this private vault's remote."""
    with core.locked():
        registry = registries.load()
        registry["own_remotes"][vault] = checkout.vault_remote(vault)
        registries.save(registry)


def push_to(core: Vaultline, url: str) -> None:
    """Push the private vault there from now on, or with no `url`, stop."""
    vault = Path(folders.private_vault())
    if url:
        remote = checkout.normalise_remote(url)
        if audience.is_team_remote(remote) or aliases.leads_to(url, audience.team_vaults()):
            raise VaultlineError("that remote is a team vault's", "use a repository that only you can read")
        with core.changing():
            vaults.require_present(vault)
            scaffold.make(vault)
            todo.commit(vault, [])
        core.connect(vault, url)
    with core.locked():
        declare(core, str(vault))
        registry = registries.load()
        registry["personal"].pop(str(vault), None)
        if url:
            registry["personal"][str(vault)] = checkout.vault_remote(str(vault))
        registries.save(registry)
