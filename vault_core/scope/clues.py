"""Whether a repository is the one that past sessions worked in, going by what they said of it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from vault_core.scope import remotes
from vault_core.scope.resolve import Scope

if TYPE_CHECKING:
    from vault_core.state.registry import Clues

SHORT_HASH = 7
_NO_FIT, _BY_NAME, _BY_COMMITS, _BY_NAME_AND_COMMIT, _BY_REMOTE = range(5)


def fit(clues: Clues, scope: Scope, commits: set[str]) -> int:
    """Higher is surer, and 0 means another repository. `commits` are the short hashes that it has."""
    own_remotes = {remotes.key(address) for address in scope.addresses}
    if own_remotes.intersection(clues["remotes"]):
        return _BY_REMOTE
    names = {os.path.basename(path).lower().removesuffix(".git") for path in (scope.main, *own_remotes)}
    has_name = clues["name"] in names
    found = len(commits.intersection(clues["commits"]))
    if found and has_name:
        return _BY_NAME_AND_COMMIT
    if found and 2 * found >= len(clues["commits"]):  # a template has only the first few of them
        return _BY_COMMITS
    has_other_remote = bool(own_remotes and clues["remotes"])
    return _BY_NAME if has_name and clues["name_is_enough"] and not has_other_remote else _NO_FIT
