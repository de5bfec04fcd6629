"""Remove Vaultline's hooks and slash commands from Claude Code.

Every note is kept, and `vaultline install` brings the rest back. It prints the
command that deletes the program's own files. If you installed with uv or pipx,
also run `uv tool uninstall vaultline` or `pipx uninstall vaultline`.

examples:
  vaultline uninstall
"""

import argparse
import os

from vault_commands import console
from vault_core import locks
from vault_core.base import folders
from vault_features import daily_import
from vault_features.conversations import keeping, store
from vault_installer import cron, hook_plugin, launchers, settings, slash_commands


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_unused_yes(parser)


def _own_paths() -> list[str]:
    link = os.path.join(folders.home(), ".local/bin/vaultline")
    linked = os.path.realpath(link) == os.path.realpath(launchers.program())
    return [path for path in (folders.data(), link if linked else "") if os.path.lexists(path)]


def run(args: argparse.Namespace) -> int:
    with locks.held("install", 30):
        removed = [hook_plugin.remove(), slash_commands.remove(), settings.unregister()]
    if any(removed):
        print(f"Removed the hooks and slash commands from {folders.with_tilde(folders.claude())}.")
    else:
        print(f"Vaultline is not registered in {folders.with_tilde(folders.claude())}.")
    if cron.migrate():
        print("Removed the daily import from your crontab.")
    daily_import.forget_answer()
    print("Your notes are untouched.")
    if store.everything():
        print(f"So are the conversations that were kept for search: {keeping.room_taken()}.")
        print(f"To delete them: rm -r {launchers.shell_word(str(store.root()))}", end=" ")
        print(launchers.shell_word(str(store.index_folder())))
    # Left in place, as an open session or another CLAUDE_CONFIG_DIR may still use them.
    if paths := _own_paths():
        print(f"To delete the program's own files too: rm -r {' '.join(map(launchers.shell_word, paths))}")
    return 0
