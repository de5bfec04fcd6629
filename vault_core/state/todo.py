"""The to-do list: what waits to be done outside the queue lock. It is changed only under that lock."""

import time
from typing import Any

from vault_core.base import files, folders
from vault_core.state import store

_MOST_TRIES = 3  # by workers, after which only `vaultline sync` tries again


def _load(path: str) -> "dict[str, Any]":
    try:
        return store.load(path) or {}
    except store.DamagedError:
        set_damaged(True)
        files.remove(path)
        return {}


def set_damaged(is_damaged: bool) -> None:
    """Until the list has been made again from the sessions."""
    store.mark(folders.state("todo", "damaged"), is_damaged)


def is_damaged() -> bool:
    vaults()
    return bool(files.stamp(folders.state("todo", "damaged")))


class VaultWork:
    """What waits for one vault. Each path has the time when it was added, so that a repeat shows."""

    def __init__(self, vault: files.StrPath) -> None:
        self.vault = str(vault)
        stored = _load(self._path())
        self.to_commit: dict[str, int] = stored.get("to_commit", {})
        self.to_erase: dict[str, int] = stored.get("to_erase", {})  # from our unpublished commits
        self.with_first_note: list[str] = stored.get("with_first_note", [])  # a new page or vault
        self.asked_at: int = stored.get("asked_at", 0)  # 0 once a worker has tried

    def _path(self) -> str:
        return folders.state("todo", "vaults", folders.name_for(self.vault))

    def save(self) -> None:
        if self.to_commit or self.to_erase or self.with_first_note or self.asked_at:
            store.save(self._path(), vars(self))
        else:
            files.remove(self._path())


def commit(vault: files.StrPath, paths: "list[str]") -> None:
    """Have these files committed as they then are, or published if the vault is pushed."""
    work = VaultWork(vault)
    work.asked_at = time.time_ns()
    work.to_commit |= dict.fromkeys([*work.with_first_note, *paths], work.asked_at)
    work.with_first_note = []
    work.save()


def commit_with_first_note(vault: files.StrPath, paths: "list[str]") -> None:
    work = VaultWork(vault)
    work.with_first_note = sorted({*work.with_first_note, *paths})
    work.save()


def erase(vault: files.StrPath, paths: "list[str]") -> None:
    """Have these files taken out of all that has not left the machine."""
    work = VaultWork(vault)
    work.asked_at = time.time_ns()
    work.to_commit = {path: added for path, added in work.to_commit.items() if path not in paths}
    work.to_erase |= dict.fromkeys(paths, work.asked_at)
    work.save()


def ask_for_sync(vault: files.StrPath) -> None:
    work = VaultWork(vault)
    work.asked_at = time.time_ns()
    work.save()


def ask_again() -> None:
    """For all that was tried and left undone."""
    for work in vaults():
        if work.to_commit or work.to_erase:
            ask_for_sync(work.vault)


def tick_off(asked: VaultWork, committed: set[str], *, has_erased: bool, has_more: bool) -> None:
    """Drop what has been done of the work as it was `asked`, unless it has been asked for again since."""
    work = VaultWork(asked.vault)
    for path in committed:
        if work.to_commit.get(path) == asked.to_commit[path]:
            del work.to_commit[path]
    if has_erased:
        work.to_erase = {path: at for path, at in work.to_erase.items() if asked.to_erase.get(path) != at}
    if work.asked_at == asked.asked_at and not has_more:
        work.asked_at = 0
    work.save()


def give_up_for_now(vault: files.StrPath) -> None:
    """The files stay on the list, and the next start, `import` or `sync` asks again."""
    work = VaultWork(vault)
    work.asked_at = 0
    work.save()


def vaults() -> list[VaultWork]:
    names = files.names(folders.state("todo", "vaults"))
    stored = (_load(folders.state("todo", "vaults", name)) for name in names)
    return [VaultWork(work["vault"]) for work in stored if work]


def recorded_path(session_id: str = "") -> str:
    """A file for each session of which the features have still to hear, with a dot for each try."""
    return folders.state("todo", "recorded", session_id)


def set_recorded(session_id: str, tries: int | None) -> None:
    if tries is None:
        files.remove(recorded_path(session_id))
    else:
        files.write(recorded_path(session_id), b"." * tries, durable=False)


def tries_of_recorded(session_id: str) -> int:
    return files.size(recorded_path(session_id))


def recorded(*, retry: bool = False) -> list[str]:
    names = files.names(recorded_path())
    return [name for name in names if retry or tries_of_recorded(name) < _MOST_TRIES]


def is_waiting() -> bool:
    return bool(recorded()) or any(work.asked_at for work in vaults())
