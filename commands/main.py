"""Finds the command, runs it, and turns errors into a message."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from contextlib import suppress

from vault_commands import console
from vault_core import __version__
from vault_core.base.errors import VaultlineError, explain
from vault_core.notes import database
from vault_core.state import sandbox

# Each is a module here, with a docstring for `--help`, `add_arguments(parser)` and `run(args) -> int`.
COMMANDS = (
    "install", "uninstall", "doctor", "status", "scope", "init", "save", "resume", "info", "list",
    "search", "show", "why", "remember", "lessons", "off", "on", "forget", "sync",
    "import", "migrate", "merge", "draft", "completion",
)  # fmt: skip

_EPILOG = """examples:
  vaultline install                   set up; notes are then automatic
  vaultline resume                    see where this project stands
  vaultline search why not redis      find an earlier decision
  vaultline scope shared ../vault     share this project's notes with a team
  vaultline search --help             a command's flags, examples and JSON

In scripts:
  With no terminal, the answer to every question is no, and the output names the
  flag that says yes. The exit status is 0 for success, 1 for a refusal or
  unfinished work, and 2 for wrong usage. Later releases may add keys to the
  output of --json. Commands find their session by CLAUDE_CODE_SESSION_ID, which
  Claude Code sets."""

_ROWS_WORTH_KEEPING = 2000  # a cache that is less far behind is brought up to date in a moment


def build_parser(names: tuple[str, ...] = COMMANDS) -> argparse.ArgumentParser:
    raw = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="vaultline", description="Memory for Claude Code.", epilog=_EPILOG, formatter_class=raw
    )
    parser.add_argument("--version", action="version", version=f"vaultline {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in names:
        module = importlib.import_module(f"vault_commands.{'import_' if name == 'import' else name}")
        about, heading, examples = (module.__doc__ or "").partition("examples:\n")
        summary = about.partition("\n")[0]
        command = commands.add_parser(
            name, help=summary, description=about, epilog=heading + examples, formatter_class=raw
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _run(argv: list[str]) -> int:
    # Only the chosen command is imported: read commands have no time for pydantic or dulwich.
    parser = build_parser((argv[0],) if argv and argv[0] in COMMANDS else COMMANDS)
    args = parser.parse_args(argv or ["-h"])
    try:
        code: int = args.run(args)
    except (VaultlineError, OSError) as error:
        with suppress(BrokenPipeError):
            sys.stdout.flush()  # or in a pipe, a question would come before the preview that it is about
        if not sandbox.is_on():
            raise
        from vault_commands import sandboxed

        return sandboxed.hand_over(error, parser, argv)
    sys.stdout.flush()
    if database.rows_not_kept > _ROWS_WORTH_KEEPING and sandbox.is_on():
        print(sandbox.CACHES_ARE_OLD, file=sys.stderr)
    return code


def execute(argv: list[str]) -> int:
    try:
        return _run(argv)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (VaultlineError, OSError) as error:
        console.print_error(explain(error))
        return 1
    except Exception as error:
        from vault_core.session import reports

        console.print_error(reports.cause_of(error))
        return 1
    except KeyboardInterrupt:
        return 130


def main() -> int:
    # Most objects come from imports and never become garbage, so looking for it only costs time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    return execute(sys.argv[1:])
