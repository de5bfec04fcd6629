"""Why Claude Code would not run our hooks in a folder, for `status`, `doctor` and `install`.

It only reads a few files, and imports no library, as `status` has to be quick."""

import getpass
import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from vault_core.base import files, folders
from vault_core.scope import checkout
from vault_core.state.problems import Problem
from vault_installer import entries, hook_plugin, launchers
from vault_installer.entries import Settings

MANAGED = "/Library/Application Support/ClaudeCode" if folders.IS_MACOS else "/etc/claude-code"
PROFILES = "/Library/Managed Preferences"  # where device management puts settings on macOS
INSTALL = "run `vaultline install`"

Levels = dict[str, Settings]  # by file; a later one overrides those before it


def _own_levels(folder: str) -> Levels:
    """Project settings count where Claude Code is started. Local ones also count at the repository's root."""
    root = checkout.find(folder).root
    start = folder if glob.glob(".claude/settings*.json", root_dir=folder) else root
    paths = [
        folders.claude("settings.json"),
        f"{start}/.claude/settings.json",
        f"{root}/.claude/settings.local.json",
        f"{start}/.claude/settings.local.json",
    ]
    return {path: entries.read_leniently(path) for path in paths}


def _profiles() -> Levels:
    levels = {}
    for folder in (PROFILES, f"{PROFILES}/{getpass.getuser()}") if os.path.isdir(PROFILES) else ():
        import plistlib

        with suppress(OSError, ValueError):
            path = f"{folder}/com.anthropic.claudecode.plist"
            levels[path] = plistlib.loads(files.read(path) or b"")
    return levels


def _managed_levels() -> Levels:
    drop_ins = sorted(glob.glob(f"{glob.escape(MANAGED)}/managed-settings.d/*.json"))
    on_disk = {path: entries.read_leniently(path) for path in (f"{MANAGED}/managed-settings.json", *drop_ins)}
    from_server = folders.claude("remote-settings.json")
    return on_disk | _profiles() | {from_server: entries.read_leniently(from_server)}


def _in_force(levels: Levels, *keys: str) -> tuple[Any, str]:
    """A setting's value, and the file that decides it."""
    for path, settings in reversed(levels.items()):
        value: Any = settings
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            return value, folders.with_tilde(path)
    return None, ""


def _turned_off(own: Levels, managed: Levels) -> Iterator[Problem]:
    ask = "ask your administrator to allow Vaultline's hooks"
    value, file = _in_force(managed, "disableAllHooks")
    if value is True:
        yield Problem(f"No hook runs, as {file} sets disableAllHooks", ask)
        return
    if not any(map(entries.registered, managed.values())):  # Managed hooks run in spite of these.
        value, file = _in_force(own | managed, "disableAllHooks")
        if value is True:
            yield Problem(f"No hook runs here, as {file} sets disableAllHooks", "remove that setting")
        value, file = _in_force(managed, "allowManagedHooksOnly")
        if value is True:
            yield Problem(f"Your hooks do not run, as {file} sets allowManagedHooksOnly", ask)
        value, file = _in_force(managed, "strictPluginOnlyCustomization")
        if value is True or (isinstance(value, list) and "hooks" in value):
            yield Problem(f"Your hooks do not run, as {file} sets strictPluginOnlyCustomization", ask)
    value, file = _in_force(own | managed, "env", "VAULTLINE_DISABLE")
    if value:
        yield Problem(f"The hooks do nothing here, as {file} sets VAULTLINE_DISABLE", "remove that setting")
    elif value is None and os.environ.get("VAULTLINE_DISABLE"):
        yield Problem("The hooks do nothing here, as your environment sets VAULTLINE_DISABLE", "unset it")


def _registration(levels: Levels) -> Iterator[Problem]:
    """The same line in several settings runs once. Another line, or the plugin's, runs as well."""
    in_plugin = hook_plugin.lines()
    is_enabled, file = _in_force(levels, "enabledPlugins", hook_plugin.ID)
    if in_plugin and is_enabled is False:
        yield Problem(f"The hooks do not run, as {file} disables {hook_plugin.ID}", "remove that setting")
        return
    found = {entry for settings in levels.values() for entry in entries.ours(settings)}
    current = {event for event, line in [*found, *in_plugin.items()] if line == entries.command(event)}
    where = folders.with_tilde(folders.claude("settings.json"))
    if not found and not in_plugin:
        if entries.read_if_valid(folders.claude("settings.json")) is None:
            yield Problem(
                f"No session is recorded, as {where} is not valid", "run `vaultline doctor` to see why"
            )
        else:
            yield Problem(f"No session is recorded, as the hooks are missing from {where}", INSTALL)
        return
    if missing := [event for event in entries.EVENTS if event not in current]:
        yield Problem(f"Hooks are missing or outdated in {where}: {', '.join(missing)}", INSTALL)
    events = [*(event for event, _ in found), *in_plugin]
    if twice := sorted({event for event in events if events.count(event) > 1}):
        holders = [folders.with_tilde(path) for path, settings in levels.items() if entries.ours(settings)]
        hint = f"remove Vaultline's hooks from {' and '.join(holders)}, then {INSTALL}"
        yield Problem(f"Hooks run twice: {', '.join(twice)}", hint)
    if path := launchers.missing_file():
        yield Problem(f"The hooks cannot start, as {folders.with_tilde(path)} is gone", INSTALL)


def find(folder: str) -> list[Problem]:
    own, managed = _own_levels(folder), _managed_levels()
    return [*_turned_off(own, managed), *_registration(own | managed)]
