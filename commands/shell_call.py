"""Reads a Bash call that is one of our commands and nothing else, without running a shell.

Only literal text counts. With a variable, `$(...)`, a file or a second command, what the shell passed to
the command cannot be told from the call.
"""

import re
import shlex
from dataclasses import dataclass

from vault_core.transcript import present
from vault_features import who_asked

_WORD = r"""(?:'[^']*+'|"[^"$`\\]*+"|\\'|[\w@%+=:,./~-]|[^\x00-\x7f])++"""
_MERGED = r"(?: ++2>&1)?"
_COMMAND = rf"(?P<command>{_WORD}(?: ++(?!2>){_WORD})++){_MERGED}"
_OPENING = r"""<< *+(?P<quote>['"]?)(?P<end>[\w-]++)(?P=quote)"""
_FORMS = [
    re.compile(form, re.DOTALL)
    for form in (
        _COMMAND,
        rf"{_COMMAND} *+{_OPENING}{_MERGED} *+\n(?P<lines>.*)",
        rf"cat *+{_OPENING} *+\| *+{_COMMAND} *+\n(?P<lines>.*)",
        rf"echo ++(?P<word>{_WORD}) *+\| *+{_COMMAND}",
    )
]


@dataclass(frozen=True)
class ShellCall:
    argv: list[str]  # without the program
    stdin: str = ""


def parse(line: str) -> ShellCall | None:
    found = next(filter(None, (form.fullmatch(line.strip()) for form in _FORMS)), None)
    if not found:
        return None
    parts = found.groupdict()
    program, *argv = shlex.split(parts["command"])
    if program.rpartition("/")[2] != "vaultline":
        return None
    if "lines" in parts:
        *lines, last = parts["lines"].split("\n")
        is_expanded = not parts["quote"] and re.search(r"[$`\\]", parts["lines"])
        if last != parts["end"] or last in lines or is_expanded:
            return None
        return ShellCall(argv, "".join(f"{one}\n" for one in lines))
    return ShellCall(argv, shlex.split(parts["word"])[0] if "word" in parts else "")


def running(session_id: str) -> list[ShellCall | None]:
    """The session's tool calls that are running now, with None for each that is not simply our command."""
    return [
        parse(call.input.command) if call.tool == "Bash" and not call.input.run_in_background else None
        for call in present.open_calls(who_asked.transcript(session_id))
    ]
