"""The paths that a shell command names, and whether it runs or writes there. It is read, never run."""

import os
import shlex
from collections.abc import Iterator
from typing import Literal

from vault_core.transcript import shell

Use = Literal["works", "may change", "reads"]

_LONGEST = 4000
_READERS = frozenset(
    (
        "cat",
        "less",
        "head",
        "tail",
        "ls",
        "grep",
        "rg",
        "wc",
        "diff",
        "find",
        "echo",
        "printf",
        "stat",
        "file",
    )
)
_WRITERS = frozenset(("rm", "touch", "mkdir", "tee", "mv", "truncate"))
_COPIERS = frozenset(("cp", "rsync", "ln", "install"))  # they write to their last argument
_IN_PLACE = frozenset(("sed", "perl"))
_BEFORE_A_FOLDER = frozenset(("-C", "--prefix", "--cwd", "--directory", "--work-tree"))
_BEFORE_A_COMMAND = frozenset(
    ("sudo", "env", "time", "nohup", "then", "do", "else", "{", "builtin", "command")
)


def commands(line: str) -> Iterator[list[str]]:
    """The words of each simple command. A redirection's sign is a word of its own."""
    lexer = shlex.shlex(shell.without_heredocs(line)[:_LONGEST], posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        for word in lexer:
            if word and not word.strip("();|&\n"):
                yield words
                words = []
            elif words or not (word in _BEFORE_A_COMMAND or word.partition("=")[0].isupper()):
                words.append(word)
    except ValueError:
        pass  # a quote that never closes; what came before it still counts
    yield words


def named(line: str, folder: str) -> Iterator[tuple[Use, str]]:
    """Each path, made absolute by following `cd` from the folder that the command starts in."""
    for program, *arguments in filter(None, commands(line)):
        name = os.path.basename(program)
        if name in ("cd", "pushd"):
            folder = _resolved(next((word for word in arguments if not word.startswith("-")), "~"), folder)
            yield "works", folder
        elif name in ("sh", "bash", "zsh") and arguments[:1] in (["-c"], ["-lc"]) and arguments[1:]:
            yield from named(arguments[1], folder)
        else:
            yield from ((use, _resolved(word, folder)) for use, word in _uses(name, arguments))


def _uses(program: str, arguments: list[str]) -> Iterator[tuple[Use, str]]:
    edits_in_place = program in _IN_PLACE and any(
        word.startswith(("-i", "-pi", "--in-")) for word in arguments
    )
    before = ""
    for number, argument in enumerate(arguments, 1):
        option, _, word = argument.rpartition("=") if argument.startswith("--") else (before, "", argument)
        before = argument
        if "/" not in word and word not in ("..", "~"):
            continue
        is_target = (
            program in _WRITERS or edits_in_place or (program in _COPIERS and number == len(arguments))
        )
        if is_target or option in _BEFORE_A_FOLDER or option.endswith(">"):
            yield "works", word
        else:
            yield ("reads" if program in _READERS else "may change"), word


def _resolved(word: str, folder: str) -> str:
    word = word.replace("${HOME}", "~").replace("$HOME", "~").replace("\0", "")
    return os.path.normpath(
        os.path.join(folder, os.path.expanduser(word) if word[:2] in ("~", "~/") else word)
    )
