"""Remove Vaultline's hooks and slash commands from Claude Code.

Every note is kept, and `vaultline install` brings the rest back. It prints the
command that deletes the program's own files. If you installed with uv or pipx,
also run `uv tool uninstall vaultline` or `pipx uninstall vaultline`.

examples:
  vaultline uninstall
"""

import argparse
import os
from collections.abc import Callable
from typing import Literal

from vault_commands import console
from vault_core import locks
from vault_core.base import folders
from vault_core.base.errors import VaultlineError, explain
from vault_features import daily_import
from vault_features.conversations import store
from vault_installer import cron, hook_plugin, launchers, settings, slash_commands


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_unused_yes(parser)


def _own_paths() -> list[str]:
    link = os.path.join(folders.home(), ".local/bin/vaultline")
    linked = os.path.realpath(link) == os.path.realpath(launchers.program())
    return [path for path in (folders.data(), link if linked else "") if os.path.lexists(path)]


def _remove(what: str, where: str, remove: Callable[[], bool]) -> Literal["removed", "absent", "failed"]:
    """One part that is read-only or broken must not keep the others in place."""
    try:
        if not remove():
            return "absent"
    except (VaultlineError, OSError) as error:
        cause = explain(error)
        console.print_error(VaultlineError(f"the {what} were not removed: {cause}", cause.hint))
        return "failed"
    print(f"Removed the {what} from {where}.")
    return "removed"


def run(args: argparse.Namespace) -> int:
    claude = folders.with_tilde(folders.claude())
    with locks.held("install", 30):
        outcomes = [
            _remove("hooks", folders.with_tilde(settings.path()), settings.unregister),
            _remove("hooks", folders.with_tilde(hook_plugin.folder()), hook_plugin.remove),
            _remove("slash commands", claude, slash_commands.remove),
            _remove("lines for the daily import", "your crontab", cron.migrate),
        ]
    daily_import.forget_answer()
    if "failed" in outcomes:
        return 1
    if "removed" not in outcomes:
        print(f"Vaultline is not registered in {claude}.")
    print("Your notes are untouched.")
    if kept := store.everything():
        print(f"So are the conversations that were kept for search ({len(kept)}).")
        print(f"To delete them: rm -r {launchers.shell_word(str(store.root()))}", end=" ")
        print(launchers.shell_word(str(store.index_folder())))
    # Left in place, as an open session or another CLAUDE_CONFIG_DIR may still use them.
    if paths := _own_paths():
        print(f"To delete the program's own files too: rm -r {' '.join(map(launchers.shell_word, paths))}")
    return 0
