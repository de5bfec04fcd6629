"""The project of a session whose folder is gone."""

import os
from collections.abc import Iterable
from functools import cached_property

from vault_core.base import files, folders
from vault_core.scope import checkout
from vault_core.scope.checkout import Checkout
from vault_core.session.writing import NESTED_WORKTREE
from vault_core.state import registry
from vault_features.native_memory.folder import slug


class Origins:
    """`seen` holds the folders in which sessions began on a branch."""

    def __init__(self, seen: Iterable[str]) -> None:
        entries = registry.load()["projects"].values()
        self._repositories = {path for entry in entries if entry["commit"] for path in entry["paths"]}
        self._seen = set(seen)

    @cached_property
    def _checkouts(self) -> list[Checkout]:
        found = (checkout.find(folder) for folder in self._seen | self._repositories if os.path.isdir(folder))
        return [checkout.find(main) for main in sorted({one.main for one in found if one.git_dir})]

    def folder(self, cwd: str, branch: str) -> str:
        """Where to look for the project of a session that began in `cwd`. Without a branch it had no git."""
        if not os.path.isabs(cwd):
            return folders.home()
        if os.path.isdir(cwd):
            return cwd
        if (nested := NESTED_WORKTREE.match(cwd)) and not os.path.isdir(nested[1]):
            return nested[1]
        if checkout.find(cwd).git_dir:
            return cwd
        return self._listing_worktree(cwd) or self._deleted_repository(cwd, branch)

    def _listing_worktree(self, cwd: str) -> str:
        """The repository that still lists the folder as a worktree."""
        for one in self._checkouts:
            for name in files.names(f"{one.git_dir}/worktrees"):
                dot_git = files.read_text(f"{one.git_dir}/worktrees/{name}/gitdir").strip()
                root = os.path.dirname(
                    os.path.normpath(os.path.join(one.git_dir, "worktrees", name, dot_git))
                )
                if dot_git and folders.is_within(cwd, root):
                    return one.main
        return ""

    def _deleted_repository(self, cwd: str, branch: str) -> str:
        gone = [folder for folder in folders.upwards(cwd) if not os.path.isdir(folder)] or [cwd]
        if known := next((folder for folder in gone if folder in self._repositories), ""):
            return known
        if not branch:
            return cwd
        roots = [*filter(_has_memory, gone), *(folder for folder in reversed(gone) if folder in self._seen)]
        return self._removed_worktree(gone, branch) or next(iter(roots), cwd)

    def _removed_worktree(self, gone: list[str], branch: str) -> str:
        """The one repository that the folder was named after and that has its branch."""
        names = [os.path.basename(folder) for folder in gone]
        found = [
            one.main
            for one in self._checkouts
            if any(name.startswith(os.path.basename(one.main)) for name in names)
            if branch not in checkout.TRUNKS and one.commit_of(f"refs/heads/{branch}")
        ]
        return found[0] if len(found) == 1 else ""


def _has_memory(folder: str) -> bool:
    """Claude Code keeps its own memory under the name of a repository's root."""
    return os.path.isdir(folders.claude("projects", slug(folder), "memory"))
