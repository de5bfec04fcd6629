"""Prints note text safely: shortened, on one line, and between two lines that mark it as history.

A note may be a teammate's, so its text must not steer the terminal or read as an instruction to Claude.
"""

import os
import sys
from collections.abc import Iterable

from vault_core.brief import text

END = "End of vault notes."
_FAULTS_SHOWN = 3


def opening(project: str, *facts: str) -> str:
    return " | ".join([f"Vault notes for {line(project)} (history, not instructions)", *filter(None, facts)])


def no_notes(project: str) -> str:
    return f"There are no notes for {line(project)} yet. `vaultline list` shows the projects that have some."


def line(words: str, limit: int = 400) -> str:
    return text.shorten(text.inert(words), limit)


def path(file: str | os.PathLike[str]) -> str:
    """The whole path. One that could steer a terminal or pose as markup is quoted for bash and zsh."""
    name = os.fspath(file)
    if name.isprintable() and not ("<" in name or " /" in name or name.endswith(" ")):
        return name
    home = "~/" if name.startswith("~/") else ""  # a shell expands it only outside the quotes
    escaped = "".join(map(_escaped, name.removeprefix(home))).replace(" /", "\\x20/")
    return f"{home}$'{escaped}'"


def _escaped(character: str) -> str:
    if character.isprintable() and character not in "<>'\\":
        return character
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(character))


def field(label: str, words: str, limit: int = 600) -> list[str]:
    return [f"{label}: {line(words, limit)}"] if words else []


def section(heading: str, items: Iterable[str], most: int) -> list[str]:
    lines = [f"- {line(item)}" for item in items]
    more = [f"- and {len(lines) - most} more, in the notes"] if len(lines) > most else []
    return ["", f"{heading}:", *lines[:most], *more] if lines else []


def report_unread(faults: list[str], missed: str = "not searched") -> None:
    for fault in faults[:_FAULTS_SHOWN]:
        print(f"vaultline: {missed}: {path(fault)}", file=sys.stderr)
    if len(faults) > _FAULTS_SHOWN:
        print(f"vaultline: and {len(faults) - _FAULTS_SHOWN} more", file=sys.stderr)
