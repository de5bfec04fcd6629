"""What a past session says about its repository: its commits, its remote and its name."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base import folders
from vault_core.scope import checkout, remotes
from vault_core.scope.clues import SHORT_HASH
from vault_core.transcript import events, stream
from vault_core.transcript.cursor import Cursor

_MOST_BYTES, _MOST_COMMITS = 4 << 20, 40  # of each session
_GIT = re.compile(r"\bgit (?:log|commit|show|push|pull|remote)\b")
_ELSEWHERE = re.compile(r"""(?:\bcd|\bpushd|\bgit -C) +("[^"]*"|'[^']*'|[^\s;&|]+)""")
# As `git log` and `git commit` print a hash, and as `git push` and `git remote -v` print an address.
_COMMIT = re.compile(
    r"^(?:commit |\* |\[\S+ (?:\(root-commit\) )?)?([0-9a-f]{7,40})(?:[ \]]|$)", re.MULTILINE
)
_REMOTE = re.compile(r"^(?:To |origin\t)(\S+:\S+)(?: \(fetch\))?$", re.MULTILINE)
# Where tools and people keep worktrees. The first group is the repository's name.
_WORKTREE_LAYOUTS = (
    re.compile(r".*/(?:\.codex|vibe-kanban)/worktrees/[^/]+/([^/]+)"),
    re.compile(r".*/([^/.][^/]*?)(?:\.|-|__?)(?:worktrees|trees|wt)/[^/]+"),
    re.compile(r".*/(?:conductor/workspaces|\.[\w-]+/worktrees|\.?[\w-]*worktrees)/([^/]+)/[^/]+"),
)


@dataclass
class Evidence:
    commits: set[str] = field(default_factory=set)
    remotes: set[str] = field(default_factory=set)

    def add(self, other: "Evidence") -> None:
        self.commits |= other.commits
        self.remotes |= other.remotes


def read(transcript: Path) -> Evidence:
    found, cursor = Evidence(), Cursor()
    with suppress(OSError):  # it is named when it is read in full
        for event in stream.advance(transcript, cursor):
            if cursor.offset > _MOST_BYTES:
                break
            if isinstance(event, events.Ran | events.UserRan) and _runs_git_in(event.command, cursor.cwd):
                room = max(0, _MOST_COMMITS - len(found.commits))
                found.commits.update(commit[:SHORT_HASH] for commit in _COMMIT.findall(event.output)[:room])
                urls = _REMOTE.findall(event.output)
                found.remotes.update(remotes.key(checkout.normalise_remote(url)) for url in urls)
    return found


def _runs_git_in(command: str, cwd: str) -> bool:
    targets = {target.strip("\"'").rstrip("/") for target in _ELSEWHERE.findall(command)}
    return bool(_GIT.search(command)) and targets <= {cwd}


def worktree_of(folder: str) -> tuple[str, str]:
    """The worktree that holds the folder, and its repository's name. Both are empty for another folder."""
    found = next(filter(None, (layout.match(folder) for layout in _WORKTREE_LAYOUTS)), None)
    return (found[0], found[1]) if found else ("", "")


def is_in_container(folder: str) -> bool:
    """Or on another machine. Either way, the repository is probably here too, under the same name."""
    is_workspace = os.path.basename(os.path.dirname(folder)) in ("workspace", "workspaces")
    return is_workspace or not (
        folders.is_inside(folder, folders.home()) or os.path.isdir(os.path.dirname(folder))
    )
