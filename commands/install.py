"""Add Vaultline's hooks and slash commands to Claude Code.

It then tests the hooks with a sample session in a temporary folder, and makes
private notes from your past sessions. It is safe to run again. Run it once for
each CLAUDE_CONFIG_DIR that you use.

If settings.json is read-only, the hooks go into ~/.claude/skills as a plugin.
If that is read-only too, you are given the entries to add yourself.

examples:
  vaultline install
  vaultline install --yes --no-polish --no-backfill
  vaultline install --daily-import
"""

import argparse
import os
import textwrap
from contextlib import suppress

from vault_commands import console, import_
from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.notes import document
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
    console.add_yes(
        parser,
        "skip the question about the daily import; when run in a team vault, agree to list the repositories "
        "beside it in ../CLAUDE.md",
    )
    parser.add_argument(
        "--polish",
        action=argparse.BooleanOptionalAction,
        help="have a model write your notes, which spends tokens, or decline; --yes does not answer this",
    )
    parser.add_argument("--no-backfill", action="store_true", help="do not make notes from past sessions")
    parser.add_argument(
        "--daily-import",
        action=argparse.BooleanOptionalAction,
        help="run `import --transcripts` in the background, once on each day that you use Claude Code, "
        "or stop that; --yes does not answer this",
    )
    # The first release's name for it.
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
        print(
            f"To let Claude search your notes without asking, add {entries.RECALL_RULE} to permissions.allow."
        )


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
    print(textwrap.indent(document.split_front(outcome.note)[1].strip(), "    "))
    print("\nThe next session opened with this brief:\n")
    print(textwrap.indent(outcome.brief.strip(), "    ") + "\n")


def _show_conflicts() -> None:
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


def _import_past_sessions() -> None:
    try:
        import_.import_privately(Options(), Shelf(core))
    except (VaultlineError, OSError) as error:
        print(f"Past sessions were not all imported: {explain(error)}\n  hint: run `vaultline import`")


def _describe_conversations() -> None:
    with suppress(VaultlineError):  # a broken config file has been named already
        if (days := keeping.days_kept()) != 0:
            period = f"for {days:g} days (your cleanupPeriodDays)" if days else "until you forget it"
            print(
                f"Each conversation is kept for search, redacted and on this machine only, {period}.\n"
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
        print(f"{path} is left as it is: {explain(error)}")


def run(args: argparse.Namespace) -> int:
    _register()
    _show_rehearsal()
    polish_error = None
    try:
        _offer_polish(args.polish)
    except (VaultlineError, OSError) as error:
        polish_error = explain(error)
        print(f"The polish setting is left as it is: {polish_error}")
        if isinstance(error, OSError):
            print("  hint: put `polish = true` or `polish = false` in config.toml, wherever you manage it")
    if not args.no_backfill:
        _import_past_sessions()
    _describe_conversations()
    _offer_daily_import(args.daily_import, may_ask=console.has_terminal() and not args.yes)
    _describe_team_layout(args)
    _show_conflicts()
    if faults := hook_faults.find(os.getcwd()):
        console.print_all(f"Installed, but there is a problem: {fault}" for fault in faults)
    else:
        vault = folders.with_tilde(folders.private_vault())
        print(f"Installed. Start Claude Code as usual; notes go to {vault}.")
    if polish_error and args.polish is not None:
        raise polish_error
    return 0
