"""Changes to the registry: new projects, their names, and the user's choices. Callers hold the queue lock."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from vault_core.scope import checkout as checkouts
from vault_core.scope.resolve import Scope
from vault_core.state import registry as registries

if TYPE_CHECKING:
    from vault_core.state.registry import Clues, Entry

_ROOT_SECONDS = 0.5  # a start may be waiting


def enrol(folder: str, *, as_marked: bool = False) -> Scope:
    """The folder's scope, with its project in the registry."""
    from vault_core.scope import recognise

    scope = recognise.scope_of(folder, as_marked=as_marked)
    entry = scope.entry or _new_entry(scope)
    recognise.add_clone(entry, scope)
    if scope.checkout.git_dir:
        _note_history(entry, scope.checkout)
    registries.save(scope.registry)
    scope = Scope(folder, scope.registry, as_marked=as_marked)
    if scope.shared and not entry["choice"]:  # an accepted vault lists the repository
        choose(scope, scope.vault, scope.name, shared=True)
    return scope


def _new_entry(scope: Scope) -> Entry:
    """A marked subfolder is in all the clones that its repository is known in."""
    from vault_core.scope import recognise

    whole = next(filter(scope.is_known_clone, scope.registry["projects"].values()), None)
    entry = recognise.new_entry(scope, scope.subfolder)
    if whole and scope.checkout.git_dir:
        entry["origin"], entry["remotes"] = whole["origin"], list(whole.get("remotes", []))
    return entry


def _note_history(entry: Entry, checkout: checkouts.Checkout) -> None:
    """The latest commit and the first. In a shallow clone, that is the first one that it has."""
    head = checkout.git("rev-list", "-1", "--all") if checkout.is_jj else checkout.head()[1]
    if not head:
        return
    is_known_by_history = not (entry["origin"] or checkout.main in entry.get("merged", ()))
    is_unsure = registries.is_shared(entry) and is_known_by_history and entry["commit"] not in ("", head)
    if is_unsure and not checkout.has_commit(entry["commit"]):
        entry["choice"] = None  # this may be another repository in its place
    entry["commit"] = head
    entry.pop("clues", None)
    if "root" not in entry:
        options = ("--first-parent", "--max-parents=0")
        entry["root"] = checkout.git("rev-list", *options, head, "--", seconds=_ROOT_SECONDS) or ""


def keep_clues(key: str, clues: Clues) -> None:
    """So that the repository finds these imported sessions, once it has a session of its own."""
    registry = registries.load()
    if (entry := registry["projects"].get(key)) and not entry["commit"]:
        entry["clues"] = clues
        registries.save(registry)


def _entry(scope: Scope) -> Entry:
    return scope.registry["projects"][scope.key]


def claim_name(scope: Scope, vault: str) -> str:
    """Call it once the vault is there."""
    name = _entry(scope)["names"].setdefault(vault, scope.name_in(vault))
    scope.registry["used"] = sorted({*scope.registry["used"], vault})
    registries.save(scope.registry)
    return name


def choose(scope: Scope, vault: str, name: str, *, shared: bool) -> None:
    """The choice holds for this project, vault and remote, and beats the marker on every branch."""
    entry = _entry(scope)
    entry["names"][vault] = name
    if shared and not registries.is_shared(entry):
        _drop_likely_copies(entry, scope)
    entry["choice"] = {
        "shared": shared,
        "vault": vault,
        "remote": checkouts.vault_remote(vault),
        "since": time.time(),
        "markers": [scope.marker.vault_text] if scope.marker else [],
    }
    registries.save(scope.registry)


def _drop_likely_copies(entry: Entry, scope: Scope) -> None:
    """A folder with no remote was taken for a copy by its name and history. That is no consent."""
    from vault_core.scope import recognise

    for path, (stamp, remote) in entry.get("clones", {}).items():
        if stamp and not remote and path not in (scope.main, *entry.get("merged", ())):
            recognise.remove_clone(entry, path)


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
