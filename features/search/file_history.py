"""A file's other names, its commits and the commit behind a line, according to git."""

import os
from typing import NamedTuple

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.scope.checkout import Checkout

_RENAMES = ("--name-status", "--find-renames", "--diff-filter=R", "-z")
_MAX_NAMES = 50


def _renames(checkout: Checkout, command: str, *args: str) -> list[tuple[str, str]]:
    """Old and new names."""
    fields = (checkout.git(command, *_RENAMES, *args) or "").split("\0")
    return list(zip(fields[1::3], fields[2::3], strict=False))


def names(checkout: Checkout, path: str) -> list[str]:
    """The path, what it was called before, and if it is gone, what it became."""
    staged = _renames(checkout, "diff", "--cached")
    found = [path, *(old for old, new in staged if new == path)]
    for old, new in _renames(checkout, "log", "--follow", "--format=", "--", found[-1]):
        if new == found[-1]:  # git also follows a copy to its source, which is another file
            found.append(old)
    while len(found) < _MAX_NAMES and not os.path.lexists(os.path.join(checkout.root, path)):
        moves = dict(staged)
        if path not in moves and (commit := checkout.git("rev-list", "-1", "HEAD", "--", path)):
            moves = dict(_renames(checkout, "show", "--format=", commit))
        if (path := moves.get(path, path)) in found:
            break
        found.append(path)
    return list(dict.fromkeys(found))[:_MAX_NAMES]


def commits(checkout: Checkout, paths: list[str]) -> list[str]:
    """The short hashes of the commits that changed it, which also tell of edits made through the shell."""
    return [commit[:7] for commit in (checkout.git("rev-list", "-2000", "HEAD", "--", *paths) or "").split()]


class Blamed(NamedTuple):
    short: str
    time: int
    subject: str
    message: str


def blame(checkout: Checkout, path: str, line: int) -> Blamed | None:
    """The commit that last changed more than the line's white space. None if it is not committed."""
    output = checkout.git("blame", "--porcelain", "-w", "-M", f"-L{line},{line}", "--", path, seconds=20)
    if not output:
        if len(files.read_text(os.path.join(checkout.root, path)).splitlines()) >= line:
            return None  # git does not track the file
        raise VaultlineError(f"git knows no line {line} in {path!r}", "leave the line out for the whole file")
    facts = checkout.git("log", "-1", "--no-show-signature", "--format=%at%n%s%n%B", output.split()[0], "--")
    if not facts:
        return None
    time, subject, message = f"{facts}\n\n".split("\n", 2)
    return Blamed(output[:7], int(time), subject, message)
