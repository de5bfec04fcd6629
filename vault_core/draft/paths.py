"""Which edited files belong to the project, and what they are called there."""

import os
import re
from collections.abc import Iterable

_WORKTREE = re.compile(r"/\.claude/worktrees/[^/]+(?=/|$)")
_NOT_THE_PROJECT = re.compile(
    r"(?:^|/)(?:\.git|node_modules|\.claude/(?:plans|projects|todos|tasks|agent-memory[\w-]*))/|^\.?(?:tmp|scratch)/"
)
_SOURCE_FOLDER = re.compile("src|lib|apps?|packages|crates|cmd|tests|docs|frontend|backend")


def in_project(path: str, root: str) -> str:
    """The path relative to the project. Nothing for a file outside it, or a scratch, plan or memory file."""
    path = _WORKTREE.sub("", os.path.normpath(path))
    relative = path.removeprefix(_WORKTREE.sub("", root).rstrip("/") + "/")
    is_inside = root and relative != path
    return relative if is_inside and relative.isprintable() and not _NOT_THE_PROJECT.search(relative) else ""


def is_scratch(path: str) -> bool:
    """Of a file outside the project."""
    return (
        path.startswith(("/tmp/", "/private/", "/var/"))
        or "/.claude/" in path
        or bool(_NOT_THE_PROJECT.search(path))
    )


def likely_root(cwd: str, edited: Iterable[str]) -> str:
    """For a folder that is gone: a session in `shop/src` that edited `shop/README.md` was in `shop`."""
    parts = cwd.split("/")
    outside = [path for path in edited if not path.startswith(f"{cwd}/")]
    for depth in range(len(parts) - 1, max(len(parts) - 4, 3), -1):
        above = "/".join(parts[:depth])
        if _SOURCE_FOLDER.fullmatch(parts[depth]) and any(path.startswith(f"{above}/") for path in outside):
            return above
    return cwd
