"""Which known project a repository belongs to, when a hook could not tell at a glance.

This runs git and ssh. `enrol` saves what it finds, so that happens once for each clone.
"""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from vault_core.scope import aliases, clues
from vault_core.scope import checkout as checkouts
from vault_core.scope.resolve import Scope
from vault_core.state import registry as registries

if TYPE_CHECKING:
    from vault_core.state.registry import Entry, Registry

MAX_PATHS = 20


def scope_of(folder: str, registry: Registry | None = None, *, as_marked: bool = False) -> Scope:
    """The folder's scope. What is found out goes into its `registry`, which is not saved."""
    scope = Scope(folder, registry, as_marked=as_marked)
    if not scope.checkout.git_dir or (scope.entry and scope.is_known_clone(scope.entry)):
        return scope
    _look_up_addresses(scope)
    clone = _Clone(Scope(folder, scope.registry, as_marked=as_marked))
    # Marked subfolders are projects of their own, and go wherever their repository goes.
    for subfolder in {entry["subfolder"] for entry in scope.registry["projects"].values()}:
        if entry := clone.project(subfolder):
            add_clone(entry, scope)
    return Scope(folder, scope.registry, as_marked=as_marked)


def new_entry(scope: Scope, subfolder: str) -> Entry:
    entry: Entry = {
        "origin": scope.origin, "paths": [], "subfolder": subfolder, "commit": "",
        "names": {}, "choice": None, "off": [],
    }  # fmt: skip
    scope.registry["projects"][os.urandom(6).hex()] = entry
    return entry


def add_clone(entry: Entry, scope: Scope) -> None:
    """From now on, hooks know this folder as part of that project."""
    if scope.main not in entry["paths"]:
        entry["paths"] = [*filter(os.path.isdir, entry["paths"]), scope.main][-MAX_PATHS:]
    if not os.path.isdir(scope.main):
        return
    clones = entry.get("clones", {}) | {scope.main: [scope.stamp, scope.origin]}
    entry["clones"] = {path: clone for path, clone in clones.items() if path in entry["paths"]}
    if scope.origin.startswith("/"):
        return  # one day another repository may be at that path
    if not entry["origin"]:
        entry["origin"] = scope.origin
    elif scope.origin and scope.origin not in registries.remotes_of(entry):
        entry["remotes"] = [*entry.get("remotes", []), scope.origin]


def remove_clone(entry: Entry, path: str) -> None:
    """The entry keeps its last path, which says where the project was."""
    entry["paths"] = [other for other in entry["paths"] if other != path] or entry["paths"]
    entry["clones"] = {other: clone for other, clone in entry.get("clones", {}).items() if other != path}


def _look_up_addresses(scope: Scope) -> None:
    """Of this clone, and of the first release's projects of the same name, which have none stored."""
    if not scope.origin:
        return
    addresses, name = scope.registry["addresses"], os.path.basename(scope.origin)
    addresses[scope.origin] = aliases.real_address(scope.checkout)
    for entry in scope.registry["projects"].values():
        if entry["origin"] not in addresses and os.path.basename(entry["origin"]) == name:
            for checkout in map(checkouts.find, entry["paths"]):
                if checkout.origin() == entry["origin"]:
                    addresses[entry["origin"]] = aliases.real_address(checkout)


def _is_unused(entry: Entry) -> bool:
    return not (entry["names"] or entry["choice"] or entry["off"])


def _settings(entry: Entry) -> tuple[str, bool]:
    return registries.vault_of(entry), registries.is_off(entry)


def _identifying_commits(entry: Entry) -> list[str]:
    named = entry["clues"]["commits"] if "clues" in entry else []
    return [commit for commit in (entry["commit"], entry.get("root", ""), *named) if commit]


class _Clone:
    """A clone that is new, or that has moved or changed its remote. `project` tries the rules in order."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def project(self, subfolder: str) -> Entry | None:
        scope = self.scope
        entries = [entry for entry in scope.registry["projects"].values() if entry["subfolder"] == subfolder]
        if known := next(filter(scope.is_known_clone, entries), None):
            return known
        same_remote = scope.with_same_remote(entries)
        if own := next(filter(self._was_in, entries), None):
            return self._after_change(own, same_remote)
        return (
            registries.strictest(same_remote)
            or next(filter(self._has_gained_this_remote, entries), None)
            or self._cloned_from(subfolder)
            or self._original(entries)
            or self._imported_before(entries)
            or self._still_off(entries)
        )

    @cached_property
    def _commits(self) -> set[str]:
        """Those of all projects that this repository has, as short hashes."""
        entries = self.scope.registry["projects"].values()
        asked = [commit for entry in entries for commit in _identifying_commits(entry)]
        return {commit[: clues.SHORT_HASH] for commit in self.scope.checkout.known_commits(asked)}

    def _has(self, commit: str) -> bool:
        return bool(commit) and commit[: clues.SHORT_HASH] in self._commits

    def _shares_history(self, entry: Entry) -> bool:
        return self._has(entry["commit"]) or self._has(entry.get("root", ""))

    def _other_clones(self, entry: Entry) -> list[str]:
        paths = (path for path in entry["paths"] if path != self.scope.main and os.path.isdir(path))
        return [path for path in paths if checkouts.find(path).git_dir]

    def _was_in(self, entry: Entry) -> bool:
        """Whether this very clone was in that project, before it moved or its remote changed.

        It keeps its consent, so the first commit is not enough: all products of a template have that.
        """
        scope, clones = self.scope, entry.get("clones", {})
        if paths := [path for path, (stamp, _) in clones.items() if stamp == scope.stamp]:
            return scope.main in paths or not entry["commit"] or self._shares_history(entry)
        if scope.is_at(entry) and not registries.stamp_at(entry, scope.main):
            if scope.origin in registries.remotes_of(entry):
                return True
            is_plain_folder = not (entry["commit"] or entry["origin"] or "clues" in entry)
            return is_plain_folder or self._has(entry["commit"])
        if scope.main in clones:  # cloned again, or restored from a backup
            return clones[scope.main][1] == scope.origin and self._has(entry["commit"])
        has_moved = not (entry["origin"] or any(map(os.path.isdir, entry["paths"])))
        return has_moved and not scope.origin and self._has(entry["commit"])

    def _after_change(self, own: Entry, same_remote: list[Entry]) -> Entry:
        """A new remote may be a new name, a fork or a new product, so it gets no consent to publish."""
        scope = self.scope
        earlier = [remote for stamp, remote in own.get("clones", {}).values() if stamp == scope.stamp]
        if any(entry is own for entry in same_remote) or scope.origin in (own["origin"], *earlier):
            return own
        other = registries.strictest(same_remote)
        if other and (_is_unused(own) or _settings(own) == _settings(other)):
            remove_clone(own, scope.main)
            return other
        if not (own["origin"] or any(earlier)):  # its first remote
            return own
        if self._other_clones(own):  # they stay as they were
            remove_clone(own, scope.main)
            return self._new_as_strict_as(own)
        return self._with_new_remote(own)

    def _with_new_remote(self, entry: Entry) -> Entry:
        """The notes follow. The old remote may live on as a repository of its own, so that stays off."""
        if registries.is_off(entry):
            old = self._new_as_strict_as(entry)
            old["origin"], old["remotes"] = entry["origin"], entry.get("remotes", [])
        entry["origin"], entry["remotes"] = self.scope.origin, []
        if registries.is_shared(entry):
            entry["choice"] = None
        return entry

    def _has_gained_this_remote(self, entry: Entry) -> bool:
        if entry["origin"] or not self.scope.origin:
            return False
        return any(checkouts.find(path).origin() == self.scope.origin for path in self._other_clones(entry))

    def _cloned_from(self, subfolder: str) -> Entry | None:
        """The project of the folder that its remote names."""
        scope = self.scope
        if not (scope.origin.startswith("/") and os.path.isdir(scope.origin)):
            return None
        source = Scope(os.path.join(scope.origin, subfolder), scope.registry).entry
        if source and source["subfolder"] == subfolder and self._shares_history(source):
            return source
        return None

    def _original(self, entries: list[Entry]) -> Entry | None:
        """The project that it is a copy of."""
        found = registries.strictest([entry for entry in entries if self._is_copy_of(entry)])
        return self._with_new_remote(found) if found and found["origin"] and self.scope.origin else found

    def _is_copy_of(self, entry: Entry) -> bool:
        """Forks and templates share history too, so the name must agree and nothing may be published."""
        scope = self.scope
        if registries.is_shared(entry) or not self._shares_history(entry):
            return False
        if scope.origin and entry["origin"]:  # it was transferred, and cloned again
            is_named = os.path.basename(scope.origin) == os.path.basename(entry["origin"])
            return is_named and not self._other_clones(entry)
        names = [os.path.basename(path) for path in entry["paths"] if path != scope.main]
        return os.path.basename(scope.main) in names

    def _imported_before(self, entries: list[Entry]) -> Entry | None:
        """The project that an import made for sessions in a container or a removed worktree."""

        def fit(entry: Entry) -> int:
            is_waiting = not (entry["commit"] or entry["origin"] or registries.is_shared(entry))
            return clues.fit(entry["clues"], self.scope, self._commits) if is_waiting else 0

        best = max((entry for entry in entries if "clues" in entry), key=fit, default=None)
        return best if best and fit(best) else None

    def _still_off(self, entries: list[Entry]) -> Entry | None:
        """What replaces a project that is off, and may be the same work, is off too."""
        scope = self.scope
        for entry in filter(scope.is_at, filter(registries.is_off, entries)):
            stamp = registries.stamp_at(entry, scope.main) or scope.stamp
            is_same_folder = stamp.split(":")[0] == scope.stamp.split(":")[0]  # by its inode
            has_new_git_folder = is_same_folder and not scope.origin
            if has_new_git_folder or self._shares_history(entry):
                return self._new_as_strict_as(entry)
        return None

    def _new_as_strict_as(self, other: Entry) -> Entry:
        """A new project that has the other's `off` and its private vault, but no consent to share."""
        entry = new_entry(self.scope, other["subfolder"])
        entry["choice"] = None if registries.is_shared(other) else other["choice"]
        entry["off"] = [list(period) for period in other["off"]]
        return entry
