"""Which edited files belong to the project, and what they are called there."""

import os
import re
from collections.abc import Iterable

_WORKTREE = re.compile(r"/\.claude/worktrees/[^/]+(?=/|$)")
_NOT_THE_PROJECT = re.compile(
    r"(?:^|/)(?:\.git|node_modules|\.claude/(?:plans|projects|todos|tasks|agent-memory[\w-]*))/|^\.?(?:tmp|scratch)/"
)
_SOURCE_FOLDERS = (
    "src",
    "lib",
    "app",
    "apps",
    "packages",
    "crates",
    "cmd",
    "tests",
    "docs",
    "frontend",
    "backend",
)


def in_project(edits: dict[str, int], root: str) -> dict[str, int]:
    """Counts of edits by relative path. Scratch, plan and memory files are left out."""
    found: dict[str, int] = {}
    main = _WORKTREE.sub("", root).rstrip("/") + "/"
    for path, count in edits.items():
        path = _WORKTREE.sub("", os.path.normpath(path))
        relative = path.removeprefix(main)
        if root and relative != path and relative.isprintable() and not _NOT_THE_PROJECT.search(relative):
            found[relative] = found.get(relative, 0) + count
    return found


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
        if parts[depth] in _SOURCE_FOLDERS and any(path.startswith(f"{above}/") for path in outside):
            return above
    return cwd
