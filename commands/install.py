"""Register the hooks and the slash commands with Claude Code.

It is safe to run again. It plays a sample session through the hooks, in a temporary folder, and then
drafts private notes from your past sessions."""

import argparse
import os
import textwrap
from contextlib import suppress

from vault_commands import console, import_
from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.session import intake
from vault_features import config, daily_import
from vault_features.conversations import keeping
from vault_features.importing.run import Options
from vault_features.importing.shelf import Shelf
from vault_features.polish import consent, notice
from vault_features.wiring import core
from vault_installer import (
    checks,
    claude_md,
    client,
    cron,
    entries,
    hook_faults,
    launchers,
    predecessors,
    registration,
    rehearsal,
    settings,
    slash_commands,
    team_layout,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False  # only --polish, in full, agrees to spend tokens
    console.add_yes(parser)
    parser.add_argument(
        "--polish",
        action=argparse.BooleanOptionalAction,
        help="have a model write your notes, which spends tokens; --yes does not answer this",
    )
    parser.add_argument("--no-backfill", action="store_true", help="draft no notes from past sessions")
    parser.add_argument(
        "--daily-import",
        action=argparse.BooleanOptionalAction,
        help="import full transcripts once a day; --yes does not answer this",
    )
    parser.add_argument("--cron", dest="daily_import", action="store_true", help=argparse.SUPPRESS)


def _remove_unfinished_writes() -> None:
    """What a killed install left, perhaps in a dotfiles repository."""
    settings_folder = os.path.dirname(os.path.realpath(settings.path()))
    for folder in (folders.claude(), settings_folder, slash_commands.folder()):
        files.remove_unfinished(folder)


def _register() -> None:
    settings.load()  # Settings that we cannot edit are refused before anything is written.
    checks.require_sqlite()
    lines = entries.commands(client.version())
    with locks.held("install", 30):
        _remove_unfinished_writes()
        launchers.compile_packages()
        launchers.write()
        commands = _write_slash_commands()
        hooks = registration.add(lines)
        intake.watch_from_now()
    print(f"Hooks:          {hooks}")
    print(f"Slash commands: {commands}")
    if entries.RECALL_RULE not in settings.load().get("permissions", {}).get("allow", []):
        print(f"To let Claude search your notes unasked, allow {entries.RECALL_RULE} in the settings.")


def _write_slash_commands() -> str:
    """Notes are made without them, so a read-only folder does not stop the install."""
    try:
        slash_commands.write()
    except OSError as error:
        return f"not written, as {explain(error)}. Make that folder writable, and install again."
    return folders.with_tilde(slash_commands.folder())


def _show_rehearsal() -> None:
    outcome = rehearsal.run(registration.lines())
    print(f"\nA sample session, played through the hooks in a temporary home, left {outcome.note_path}:\n")
    print(textwrap.indent(outcome.note.strip(), "    "))
    print("\nThe next session opened with this brief:\n")
    print(textwrap.indent(outcome.brief.strip(), "    ") + "\n")


def _show_obstacles() -> None:
    for name in slash_commands.users_own():
        print(
            f"Kept your own /vault:{name.removesuffix('.md')}. Delete {name} and install again to get ours."
        )
    for message, hint in predecessors.leftovers(settings.load()):
        print(f"{message}\n  hint: {hint}")


def _ask_about_polish() -> bool | None:
    """None when there is no answer."""
    while console.has_terminal():
        try:
            reply = input("Turn polish on? [Y/n] ").strip().lower()
        except EOFError:
            break
        if reply in ("", "y", "yes", "n", "no"):
            return not reply.startswith("n")
    print("Polish stays off until you answer: run install again with --polish or --no-polish.")
    return None


def _offer_polish(agreed: bool | None) -> None:
    current = config.load()
    if agreed is None and current.has_answered_polish:
        if line := notice.pending():
            print(line)
            if console.has_terminal():
                notice.mark_told()
        return
    if agreed is not False:
        print(consent.terms(current))
    if agreed is None:
        agreed = _ask_about_polish()
    if agreed is not None:
        consent.answer(current, agreed=agreed)
        print(f"Polish is {'on' if agreed else 'off'}, in {folders.with_tilde(config.path())}.\n")


def _backfill() -> None:
    try:
        import_.import_privately(Options(), Shelf(core))
    except (VaultlineError, OSError) as error:
        print(f"Past sessions were not all imported: {error}\n  hint: run `vaultline import`")


def _describe_conversations() -> None:
    with suppress(VaultlineError):  # a broken config file has been named already
        if (days := keeping.days_kept()) != 0:
            period = f"for {days:g} days (your cleanupPeriodDays)" if days else "until you forget it"
            print(
                f"Each session's conversation is kept for search, redacted and on this machine only, "
                f"{period}: about 15 KB each, {keeping.room_taken()}.\n"
                f"To keep none, set keep_conversations = false in {folders.with_tilde(config.path())}."
            )


def _offer_daily_import(agreed: bool | None, *, may_ask: bool) -> None:
    try:
        if cron.migrate():
            print("The daily import no longer needs cron, so its line was removed from your crontab.")
    except VaultlineError as error:
        print(f"The daily import is still in your crontab: {error}")
    if agreed is None and daily_import.answer() is None:
        if may_ask:
            agreed = console.ask(
                "Import full transcripts into your private vault every day?", "--daily-import"
            )
        else:
            print("To import full transcripts every day, run `vaultline install --daily-import`.")
    if agreed is not None:
        daily_import.set_answer(agreed)
        print(f"The daily import is {'on' if agreed else 'off'}.")


def _describe_team_layout(args: argparse.Namespace) -> None:
    if not (layout := team_layout.find(os.getcwd())):
        return
    path = folders.with_tilde(layout.path)
    question = f"Tell Claude about this vault and the repositories beside it, in {path}?"
    try:
        agreed = args.yes or claude_md.has_section(layout.path) or console.ask(question, "--yes")
        if agreed and claude_md.put_section(layout.path, layout.section):
            print(f"Described the vault and the repositories beside it in {path}.")
    except (VaultlineError, OSError) as error:
        print(f"{path} is left as it is: {error}")


def run(args: argparse.Namespace) -> int:
    _register()
    _show_rehearsal()
    try:
        _offer_polish(args.polish)
    except (VaultlineError, OSError) as error:
        if args.polish is not None:
            raise
        print(f"The polish setting is left as it is: {error}")
    if not args.no_backfill:
        _backfill()
    _describe_conversations()
    _offer_daily_import(args.daily_import, may_ask=console.has_terminal() and not args.yes)
    _describe_team_layout(args)
    _show_obstacles()
    if faults := hook_faults.find(os.getcwd()):
        console.print_all(f"Installed, but there is a problem: {fault}" for fault in faults)
    else:
        vault = folders.with_tilde(folders.private_vault())
        print(f"Installed. Start Claude Code as usual; notes go to {vault}.")
    return 0
