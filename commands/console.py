"""Flags, questions and output that all commands share."""

import argparse
import json
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, redirect_stdout
from typing import TypeVar

from vault_core.base.errors import VaultlineError
from vault_core.state import problems

T = TypeVar("T")
NO_LIMIT = 1_000_000


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_yes(parser: argparse.ArgumentParser, effect: str = "go ahead without asking") -> None:
    parser.add_argument("-y", "--yes", action="store_true", help=effect)


def add_unused_yes(parser: argparse.ArgumentParser) -> None:
    """So that a script can pass --yes to every command that changes something."""
    add_yes(parser, "has no effect, as this command asks nothing")


def checked_limit(limit: int) -> int:
    """The value of --limit, cut to what SQLite can take."""
    if limit < 1:
        raise VaultlineError("--limit must be 1 or more")
    return min(limit, NO_LIMIT)


def add_project(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "project",
        nargs="?",
        metavar="PROJECT",
        help="a name, part of a name, or a number from `vaultline list` (default: this folder's project)",
    )


def add_import_flags(parser: argparse.ArgumentParser) -> None:
    """For `import` and `migrate`."""
    parser.add_argument(
        "--dry-run", action="store_true", help="show what would be written, and write nothing"
    )
    parser.add_argument(
        "--share", action="store_true", help="for shared projects, also copy the result to the team's vault"
    )


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def print_some(lines: list[str], most: int = 20) -> None:
    for line in lines[:most]:
        print(f"  {line}")
    if len(lines) > most:
        print(f"  and {len(lines) - most} more")


def print_all(messages: Iterable[object]) -> None:
    for message in messages:
        print(message)


def print_error(error: VaultlineError) -> None:
    print(f"vaultline: {error}" + (error.hint and f"\nhint: {error.hint}"), file=sys.stderr)


def print_notices() -> None:
    """What the work that was just done has to tell, such as where withdrawn words were kept."""
    print_all(problems.take_notices())


def with_progress(items: list[T], label: str, least: int = 1) -> Iterable[T]:
    """With a progress bar on a terminal, once there are `least` items."""
    if len(items) < least or not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, console=Console(stderr=True), transient=True)


def quiet_if(wants_json: bool) -> AbstractContextManager[object]:
    """Messages go to standard error while standard output is kept for JSON."""
    return redirect_stdout(sys.stderr if wants_json else sys.stdout)


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str, flag: str) -> bool:
    """An optional step. With no terminal the answer is no, and the flag that says yes is named."""
    if not has_terminal():
        print(f"{question} This was not done. To say yes, run it again and pass {flag}.")
        return False
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def confirm(question: str, answered: bool, flag: str = "--yes") -> None:
    """A step that the command cannot go on without."""
    if answered:
        return
    if not has_terminal():
        raise VaultlineError(
            f"nothing changed, as this needs an answer: {question}",
            f"to say yes, run it again and pass {flag}",
        )
    if not ask(question, flag):
        raise VaultlineError("nothing changed")
