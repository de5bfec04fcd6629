"""The projects that this machine knows, and what the user chose for each. Hooks import this."""

import os

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.state import store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import NotRequired, TypedDict

    class Choice(TypedDict):
        shared: bool
        vault: str
        remote: str
        since: float
        markers: list[str]  # the marker's `vault` texts that the user has answered

    class Clues(TypedDict):
        """What imported sessions said of a repository whose folder is gone."""

        name: str
        name_is_enough: bool
        commits: list[str]
        remotes: list[str]

    class Entry(TypedDict):
        origin: str
        paths: list[str]  # main checkouts
        subfolder: str
        commit: str  # the last one seen, by which a moved repository is recognised
        names: dict[str, str]  # by vault
        choice: Choice | None
        off: list[list[float]]  # periods; an open one has no end
        root: NotRequired[str]  # its first commit
        remotes: NotRequired[list[str]]  # its other spellings of `origin`, and those of merged projects
        clones: NotRequired[dict[str, list[str]]]  # by path: the `Checkout.stamp` and the remote seen there
        merged: NotRequired[list[str]]  # the paths that the user has joined with `merge`
        clues: NotRequired[Clues]

    class Registry(TypedDict):
        format: int
        projects: dict[str, Entry]
        personal: dict[str, str]  # private vaults that may be pushed, and where
        own_remotes: dict[str, str]  # private vaults whose remote the user has said that only they read
        used: list[str]  # vaults that have had notes, and so are away if they are found empty
        addresses: dict[str, str]  # for each remote as it is written, the address that it stands for


_ENTRY = {"origin": str, "paths": list, "subfolder": str, "commit": str, "names": dict, "off": list}
_ADDED_SINCE = {"root": str, "remotes": list, "clones": dict, "merged": list}
_CHOICE = {"shared": bool, "vault": str, "remote": str, "markers": list}


def path() -> str:
    return folders.state("projects.json")


def _has_existed() -> str:
    """An empty file, by which a registry that was lost is told from one that was never made."""
    return folders.state("has-choices")


def _fits(value: object, shape: "Mapping[str, type]") -> bool:
    return isinstance(value, dict) and all(isinstance(value.get(key), kind) for key, kind in shape.items())


def _is_entry(entry: "Entry") -> bool:
    if not _fits(entry, _ENTRY) or "choice" not in entry:
        return False
    if not _fits(entry, {key: kind for key, kind in _ADDED_SINCE.items() if key in entry}):
        return False
    return entry["choice"] is None or _fits(entry["choice"], _CHOICE)


def empty() -> "Registry":
    return {"format": 1, "projects": {}, "personal": {}, "own_remotes": {}, "used": [], "addresses": {}}


def load() -> "Registry":
    """Raises DamagedError if the choices are lost, so that nothing is recorded or published against them."""
    try:
        stored = store.load(path())
    except store.DamagedError:
        stored = {}
    if stored is None and not files.stamp(_has_existed()):
        return empty()
    if stored and stored.get("format", 1) != 1:
        raise VaultlineError(f"{path()} is from a newer Vaultline", "upgrade Vaultline")
    is_sound = _fits(stored, {"projects": dict, "personal": dict})
    if not (stored and is_sound and all(map(_is_entry, stored["projects"].values()))):
        raise store.DamagedError(
            f"the record of your choices, {folders.with_tilde(path())}, is "
            + ("missing" if stored is None else "damaged"),
            "restore it from a backup, or start again with `vaultline scope reset`",
        )
    return empty() | stored  # type: ignore[return-value]


def is_lost() -> bool:
    try:
        load()
    except store.DamagedError:
        return True
    return False


def save(registry: "Registry") -> None:
    """The caller holds the queue lock."""
    store.save(path(), registry, indent=1)
    store.mark(_has_existed(), True)


def reset() -> None:
    """Start again with no choices. The damaged file is kept beside the new one."""
    if os.path.exists(path()):
        os.replace(path(), path() + ".damaged")
    save(empty())


def chosen_vaults(registry: "Registry", *, shared: bool) -> dict[str, list[str]]:
    """The vaults accepted as shared, or as private, each with the remotes that it was accepted with."""
    vaults: dict[str, list[str]] = {} if shared else {folders.private_vault(): []}
    for entry in registry["projects"].values():
        if (choice := entry["choice"]) and choice["shared"] == shared:
            vaults.setdefault(choice["vault"], []).append(choice["remote"])
    return vaults


def vault_of(entry: "Entry") -> str:
    """The vault that the user chose for the project, else the private one."""
    return entry["choice"]["vault"] if entry["choice"] else folders.private_vault()


def remotes_of(entry: "Entry") -> list[str]:
    return [entry["origin"], *entry.get("remotes", ())] if entry["origin"] else []


def stamp_at(entry: "Entry", path: str) -> str:
    """Empty for a folder without git, and for one that was last seen before stamps were kept."""
    return entry.get("clones", {}).get(path, [""])[0]


def strictest(entries: "list[Entry]") -> "Entry | None":
    """Off comes before private, and private before shared."""
    return min(entries, key=lambda entry: (not is_off(entry), is_shared(entry)), default=None)


def is_shared(entry: "Entry") -> bool:
    return bool(entry["choice"] and entry["choice"]["shared"])


def is_off(entry: "Entry | None") -> bool:
    return bool(entry and entry["off"] and len(entry["off"][-1]) == 1)


def was_off(entry: "Entry", first: float, last: float) -> bool:
    """Whether the project was off the record at any moment between these times."""
    return any(period[0] <= last and (len(period) == 1 or first <= period[1]) for period in entry["off"])
