"""A file's other names and its commits, according to git."""

import os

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
