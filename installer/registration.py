"""Puts our hooks into Claude Code's settings, or into a plugin folder when those are read-only."""

import json
from contextlib import suppress

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError, explain
from vault_installer import entries, hook_plugin, settings


def lines() -> dict[str, str]:
    """The command that is registered for each event, in either place."""
    return hook_plugin.lines() | entries.registered(settings.load())


def add(wanted: dict[str, str]) -> str:
    """Returns where the hooks now are, for the user."""
    where = folders.with_tilde(settings.path())
    with suppress(settings.ReadOnlyError):  # the plugin then gets whatever the settings lack
        settings.register(wanted)
    try:
        if needed := hook_plugin.needed(wanted):
            hook_plugin.write(needed)
            where = f"{folders.with_tilde(hook_plugin.folder())}, as {where} is read-only"
        else:
            hook_plugin.remove()
    except OSError as error:
        raise _by_hand(wanted, f"{where} is read-only, and {explain(error)}") from None
    if any(lines().get(event) != wanted[event] for event in entries.EVENTS):
        raise _by_hand(wanted, f"{folders.with_tilde(settings.path())} is read-only, and has outdated hooks")
    return where


def _by_hand(wanted: dict[str, str], reason: str) -> VaultlineError:
    path = folders.data("settings-to-add.json")
    files.write(path, json.dumps(entries.added({}, wanted), indent=2).encode() + b"\n", 0o644)
    hint = f"copy the entries in {folders.with_tilde(path)} to wherever you manage the settings"
    return VaultlineError(f"the hooks are not registered: {reason}", f"{hint}, then install again")
