"""Between a file and its blob: line ends, and clean and smudge filters. Git does any converting."""

import os
from collections import defaultdict
from collections.abc import Collection

from vault_core.base import git
from vault_core.base.errors import VaultlineError
from vault_core.sync.clone import Clone

FILTER_SECONDS = 20
_CONVERTING = {"filter", "ident", "working-tree-encoding", "eol"}


class Filters:
    """For these paths, by the attributes that are in force now."""

    def __init__(self, clone: Clone, paths: Collection[str]) -> None:
        self._clone = clone
        self._attributes: dict[str, dict[str, str]] = defaultdict(dict)
        stdin = os.fsencode("".join(f"{path}\0" for path in paths))
        listing = clone.git("check-attr", "--all", "--stdin", "-z", stdin=stdin) if paths else b""
        words = os.fsdecode(listing).split("\0")
        for path, name, value in zip(words[::3], words[1::3], words[2::3], strict=False):
            if name in _CONVERTING and value not in ("unset", "lf"):
                self._attributes[path][name] = value

    def to_blob(self, path: str, content: bytes) -> bytes:
        """As `git add` would store it."""
        if not self._attributes[path] and b"\r" not in content:
            return content
        id = self._convert(path, "hash-object", "-w", "--stdin", f"--path={path}", stdin=content)
        return self._clone.content(id.decode().strip())

    def to_file(self, path: str, id: str) -> bytes:
        """As `git checkout` would write it."""
        config = self._clone.config
        autocrlf = config.get("core.autocrlf", "").lower()
        wants_crlf = config.get("core.eol") == "crlf" or (autocrlf != "input" and git.is_true(autocrlf))
        if not self._attributes[path] and not wants_crlf:
            return self._clone.content(id)
        return self._convert(path, "cat-file", "--filters", f"--path={path}", id)

    def require_publishable(self, path: str) -> None:
        name = self._attributes[path].get("filter")
        if name == "lfs" and self._can_clean(name):
            raise VaultlineError(
                "it belongs in Git LFS, to which Vaultline cannot upload",
                "take it out of LFS in .gitattributes",
            )
        # Git would skip the filter, and so publish as plain text what the team may mean to encrypt.
        if name and name != "lfs" and not self._can_clean(name):
            raise VaultlineError(
                f"its git filter {name} is not set up on this machine",
                f"set filter.{name}.clean, or take the filter out of .gitattributes",
            )

    def _can_clean(self, name: str) -> bool:
        return any(self._clone.config.get(f"filter.{name}.{key}") for key in ("clean", "process"))

    def _convert(self, path: str, *args: str, stdin: bytes = b"") -> bytes:
        clone, name = self._clone, self._attributes[path].get("filter", "")
        # Git goes on without a filter that fails, unless it is required.
        is_cleaning = args[0] == "hash-object" and self._can_clean(name)
        config = {f"filter.{name}.required": "true"} if is_cleaning else {}
        env = {"GIT_OBJECT_DIRECTORY": str(clone.scratch)}
        try:
            return clone.git(*args, stdin=stdin, config=config, env=env, seconds=FILTER_SECONDS)
        except git.GitError as error:
            raise VaultlineError(
                f"git could not put {path} through its filter ({error.said})",
                f"mend the filter or line-end setting that `git check-attr -a` shows for it in {clone.vault}",
            ) from None
