"""Register the hooks and the slash commands with Claude Code.

It is safe to run again. It ends by playing a sample session through the hooks, in a temporary folder."""

import argparse
import glob
import os
import textwrap

from vault_commands import console
from vault_core.system import files, folders, locks
from vault_installer import client, entries, launchers, predecessors, rehearsal, settings, slash_commands


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_yes(parser)
    parser.add_argument("--no-backfill", action="store_true", help="draft no notes from past sessions")


def _remove_unfinished_writes() -> None:
    """What a killed install left, perhaps in a dotfiles repository."""
    settings_folder = os.path.dirname(os.path.realpath(settings.path()))
    for folder in (folders.claude(), settings_folder, slash_commands.folder()):
        for name in glob.glob(".vaultline-*.tmp", root_dir=folder):
            files.remove(os.path.join(folder, name))


def _register() -> None:
    settings.load()  # Settings that we cannot edit are refused before anything is written.
    lines = entries.commands(client.version())
    with locks.held("install", 30):
        _remove_unfinished_writes()
        launchers.compile_packages()
        launchers.write()
        slash_commands.write()
        settings.register(lines)
    print(f"Hooks:          {folders.with_tilde(settings.path())}")
    print(f"Slash commands: {folders.with_tilde(slash_commands.folder())}")


def _show_rehearsal() -> None:
    outcome = rehearsal.run(entries.registered(settings.load()))
    print(f"\nA sample session, played through the hooks in a temporary home, left {outcome.note_path}:\n")
    print(textwrap.indent(outcome.note.strip(), "    "))
    print("\nThe next session opened with this brief:\n")
    print(textwrap.indent(outcome.brief.strip(), "    ") + "\n")


def _show_obstacles() -> None:
    current = settings.load()
    if current.get("disableAllHooks"):
        print("No hook will run until you remove disableAllHooks from the settings.")
    for name in slash_commands.users_own():
        print(
            f"Kept your own /vault:{name.removesuffix('.md')}. Delete {name} and install again to get ours."
        )
    for message, hint in predecessors.leftovers(current):
        print(f"{message}\n  hint: {hint}")


def run(args: argparse.Namespace) -> int:
    _register()
    _show_rehearsal()
    _show_obstacles()
    print(
        f"Installed. Start Claude Code as usual; notes go to {folders.with_tilde(folders.private_vault())}."
    )
    return 0
