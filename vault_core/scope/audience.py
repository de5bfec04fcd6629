"""Who can read a vault, and what the user has allowed to be sent from it."""

from vault_core.base import folders
from vault_core.scope import checkout, remotes
from vault_core.state import registry as registries


def team_vaults() -> dict[str, list[str]]:
    """Each with the remotes that it was accepted with."""
    return registries.chosen_vaults(registries.load(), shared=True)


def private_vaults() -> list[str]:
    return list(registries.chosen_vaults(registries.load(), shared=False))


def is_for_pushing(vault: str) -> bool:
    """Whether the user meant this vault to be pushed, even if its remote has changed since."""
    is_chosen = vault in registries.load()["personal"] or vault in team_vaults()
    return is_chosen and bool(checkout.vault_remote(vault))


def may_push(vault: str) -> bool:
    """Whether the user accepted this vault with the remote that it has now. Having a remote is not enough."""
    remote = checkout.vault_remote(vault)
    if (accepted := team_vaults().get(vault)) is None:
        return bool(remote) and remote == registries.load()["personal"].get(vault)
    return bool(remote) and remote in accepted and not folders.overlap(vault, folders.private_vault())


def unaccepted_projects(vault: str) -> list[str]:
    """The projects for which the vault was accepted with another remote than it has now."""
    remote = checkout.vault_remote(vault)
    return [
        entry["names"][vault]
        for entry in registries.load()["projects"].values()
        if (choice := entry["choice"]) and choice["shared"] and choice["vault"] == vault
        if choice["remote"] != remote
    ]


def is_team_remote(remote: str) -> bool:
    return any(remotes.overlap(remote, known) for accepted in team_vaults().values() for known in accepted)


def is_said_to_be_own(vault: str) -> bool:
    """Whether the user has said that only they can read the remote that this vault has now."""
    registry = registries.load()
    return checkout.vault_remote(vault) in (
        registry["personal"].get(vault),
        registry["own_remotes"].get(vault),
    )
