"""The projects that this machine knows, and what the user chose for each. Hooks import this."""

from vault_core.base import files, folders, quickjson
from vault_core.base.errors import VaultlineError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Choice(TypedDict):
        shared: bool
        vault: str
        remote: str
        since: float
        markers: list[str]  # the marker's `vault` texts that the user has answered

    class Entry(TypedDict):
        origin: str
        paths: list[str]  # main checkouts
        subfolder: str
        commit: str  # the last one seen, by which a moved repository is recognised
        names: dict[str, str]  # by vault
        choice: Choice | None
        off: list[list[float]]  # periods; an open one has no end

    class Registry(TypedDict):
        format: int
        projects: dict[str, Entry]
        personal: dict[str, str]  # private vaults that may be pushed, and where


def path() -> str:
    return folders.state("projects.json")


def load() -> "Registry":
    """With a damaged file nothing is accepted, so everything is private."""
    stored = quickjson.load(path())
    return {"format": 1, "projects": stored.get("projects", {}), "personal": stored.get("personal", {})}


def save(registry: "Registry") -> None:
    """The caller holds the queue lock."""
    import json

    if registry == load():
        return
    if quickjson.load(path()).get("format", 1) != 1:
        raise VaultlineError(f"{path()} is from a newer Vaultline", "upgrade Vaultline")
    files.write(path(), json.dumps(registry, indent=1).encode())


def chosen_vaults(registry: "Registry", *, shared: bool) -> dict[str, list[str]]:
    """The vaults accepted as shared, or as private, each with the remotes that it was accepted with."""
    vaults: dict[str, list[str]] = {} if shared else {folders.private_vault(): []}
    for entry in registry["projects"].values():
        if (choice := entry["choice"]) and choice["shared"] == shared:
            vaults.setdefault(choice["vault"], []).append(choice["remote"])
    return vaults


def is_off(entry: "Entry | None") -> bool:
    return bool(entry and entry["off"] and len(entry["off"][-1]) == 1)
