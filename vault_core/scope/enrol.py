"""Changes to the registry: new projects, their names, and the user's choices. Callers hold the queue lock."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

from vault_core.scope import checkout as checkouts
from vault_core.scope.resolve import Scope
from vault_core.state import registry as registries

if TYPE_CHECKING:
    from vault_core.state.registry import Entry

MAX_PATHS = 20


def enrol(folder: str, *, as_marked: bool = False) -> Scope:
    """The folder's scope, with its project in the registry."""
    scope = Scope(folder, as_marked=as_marked)
    if (entry := scope.entry) is None:
        entry = _earlier_self(scope) or _new_entry(scope)
    if os.path.isdir(scope.folder):
        last, head = entry["commit"], scope.checkout.head()[1]
        if not scope.origin and last not in ("", head) and not scope.checkout.has_commit(last):
            _drop_consent(entry)  # with no remote to go by, this may be another repository in its place
        entry["origin"], entry["commit"] = scope.origin, head or last
    if scope.main not in entry["paths"]:
        entry["paths"] = [*filter(os.path.isdir, entry["paths"]), scope.main][-MAX_PATHS:]
    registries.save(scope.registry)
    scope = Scope(folder, scope.registry, as_marked=as_marked)
    if scope.shared and not entry["choice"]:  # by the shortcut
        choose(scope, scope.vault, scope.name, shared=True)
    return scope


def _new_entry(scope: Scope) -> Entry:
    entry: Entry = {
        "origin": scope.origin, "paths": [], "subfolder": scope.subfolder, "commit": "",
        "names": {}, "choice": None, "off": [],
    }  # fmt: skip
    scope.registry["projects"][os.urandom(6).hex()] = entry
    return entry


def _drop_consent(entry: Entry) -> None:
    if entry["choice"] and entry["choice"]["shared"]:
        entry["choice"] = None


def _earlier_self(scope: Scope) -> Entry | None:
    """The entry that this repository had before it was moved, or before its remote changed."""
    entries = scope.registry["projects"].values()
    candidates = [entry for entry in entries if entry["subfolder"] == scope.subfolder and entry["commit"]]
    shared_commits = scope.checkout.known_commits([entry["commit"] for entry in candidates])
    for entry in candidates:
        others = [path for path in entry["paths"] if path != scope.main and os.path.isdir(path)]
        origins = {checkouts.find(path).origin() for path in others}
        if scope.origin and not entry["origin"] and scope.origin in origins:
            return entry
        # A fork shares commits too, so a known remote may change only in place.
        has_moved = not (entry["origin"] or others)
        if not (has_moved or scope.main in entry["paths"]) or entry["commit"] not in shared_commits:
            continue
        if entry["origin"] in origins:  # its other clones stay as they were, and this one goes its own way
            entry["paths"].remove(scope.main)
            own = _new_entry(scope)
            own["off"] = [list(period) for period in entry["off"]]
            return own
        if entry["origin"]:
            _drop_consent(entry)
        return entry
    return None


def _entry(scope: Scope) -> Entry:
    return scope.registry["projects"][scope.key]


def claim_name(scope: Scope, vault: str) -> str:
    """Call it once the vault is there."""
    name = _entry(scope)["names"].setdefault(vault, scope.name_in(vault))
    scope.registry["used"] = sorted({*scope.registry["used"], vault})
    registries.save(scope.registry)
    return name


def choose(scope: Scope, vault: str, name: str, *, shared: bool) -> None:
    entry = _entry(scope)
    entry["names"][vault] = name
    entry["choice"] = {
        "shared": shared,
        "vault": vault,
        "remote": checkouts.vault_remote(vault),
        "since": time.time(),
        "markers": [scope.marker.vault_text] if scope.marker else [],
    }
    registries.save(scope.registry)


def set_off(scope: Scope, off: bool, when: float) -> bool:
    """False if it was so already, or if the user has said otherwise since `when`."""
    entry = _entry(scope)
    if off == registries.is_off(entry) or (entry["off"] and when < entry["off"][-1][-1] <= time.time()):
        return False
    if off:
        entry["off"].append([when])
    else:
        entry["off"][-1].append(when)
    registries.save(scope.registry)
    return True
