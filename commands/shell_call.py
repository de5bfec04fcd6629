"""Reads a Bash call that is one of our commands and nothing else, without running a shell.

Only literal text counts. With a variable, `$(...)`, a file or a second command, the call does not show what
the shell passed to the command. A `cd` before a save and an `echo` after it change nothing, so they may stay.
"""

import re
import shlex
from dataclasses import dataclass

from vault_core.transcript import present
from vault_features import who_asked

_WORD = r"""(?:'[^']*+'|"[^"$`\\]*+"|\\'|[\w@%+=:,./~-]|[^\x00-\x7f])++"""
_SPACE = r" ++(?:\\\n *+)?"  # a backslash continues the line
_STDERR_TOO = r"(?: ++2>&1)?"
_COMMAND = rf"(?P<command>{_WORD}(?:{_SPACE}(?!2>){_WORD})++){_STDERR_TOO}"
_HERE_DOCUMENT = r"""<< *+(?P<end>'[\w.-]++'|"[\w.-]++"|\\?[\w.-]++)"""
_CD = rf"(?P<cd>cd ++{_WORD} *+(?:&&|;|\n)\s*+)?"
_FORMS = [
    re.compile(_CD + form, re.DOTALL)
    for form in (
        _COMMAND,
        rf"{_COMMAND} *+{_HERE_DOCUMENT}{_STDERR_TOO} *+\n(?P<lines>.*)",
        rf"cat *+{_HERE_DOCUMENT} *+\| *+{_COMMAND} *+\n(?P<lines>.*)",
        rf"echo ++(?P<word>{_WORD}) *+\| *+{_COMMAND}",
    )
]
_ONLY_AN_ECHO = re.compile(r"(?:echo\b[^\n;&|`(<>]*)?")


@dataclass(frozen=True)
class ShellCall:
    argv: list[str]  # without the program
    stdin: str = ""


def parse(line: str) -> ShellCall | None:
    found = next(filter(None, (form.fullmatch(line.strip()) for form in _FORMS)), None)
    if not found:
        return None
    parts = found.groupdict()
    program, *argv = (_unquoted(word) for word in re.findall(_WORD, parts["command"]))
    # The hook cannot tell which folder a `cd` led to. Only a save does the same in every folder.
    if program.rpartition("/")[2] != "vaultline" or (parts["cd"] and argv[0] != "save"):
        return None
    if "lines" in parts:
        text = _here_document(parts["lines"].split("\n"), parts["end"])
        return None if text is None else ShellCall(argv, text)
    return ShellCall(argv, _unquoted(parts["word"]) if "word" in parts else "")


def _unquoted(word: str) -> str:
    return shlex.split(word)[0]


def _here_document(lines: list[str], delimiter: str) -> str | None:
    """None if the shell would change the text, or if a real command follows it."""
    last_line = _unquoted(delimiter)
    if last_line not in lines:
        return None
    end = lines.index(last_line)
    text, rest = "".join(f"{line}\n" for line in lines[:end]), "\n".join(lines[end + 1 :])
    is_expanded = delimiter == last_line and re.search(r"[$`\\]", text)
    return text if _ONLY_AN_ECHO.fullmatch(rest.strip()) and not is_expanded else None


def running(session_id: str) -> list[ShellCall | None]:
    """The session's tool calls that are running now, with None for each that is not simply our command."""
    return [
        parse(call.input.command) if call.tool == "Bash" and not call.input.run_in_background else None
        for call in present.open_calls(who_asked.transcript(session_id))
    ]
