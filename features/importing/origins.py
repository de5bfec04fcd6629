"""The projects of sessions whose folders are gone: removed worktrees, containers and deleted clones.

A session whose folder exists goes to the repository that is there now. Otherwise git's list of worktrees
decides, then remotes, commits and branches. With no sign at all, the project is named after the folder.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from vault_core.base import files, folders
from vault_core.scope import checkout, clues, recognise, remotes
from vault_core.scope.resolve import Scope
from vault_core.session.writing import NESTED_WORKTREE
from vault_core.state import registry
from vault_core.transcript.cursor import Cursor
from vault_features.importing import evidence
from vault_features.importing.evidence import Evidence
from vault_features.native_memory.folder import slug

if TYPE_CHECKING:
    from vault_core.state.registry import Clues

_RARE_BRANCH_CHARS = 16
_MOST_COMMITS = 200  # commits for each project, in a file that every start reads


@dataclass(eq=False)
class _Gone:
    """A checkout that is gone, or several that were one repository."""

    folder: str
    name: str
    is_worktree: bool = False
    is_project: bool = False  # since an earlier import
    sessions: dict[Path, Evidence] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)
    branches: set[str] = field(default_factory=set)
    latest: float = 0  # when its last session began

    @property
    def topic_branches(self) -> set[str]:
        return self.branches - {*checkout.TRUNKS, "HEAD", ""}

    def clues(self, said: Evidence) -> Clues:
        is_copy = evidence.is_in_container(self.folder) and not said.commits
        return {
            "name": self.name.lower(),
            "name_is_enough": self.is_worktree or is_copy,
            "commits": sorted(said.commits)[:_MOST_COMMITS],
            "remotes": sorted(said.remotes),
        }

    def is_same_as(self, other: _Gone) -> bool:
        ours, theirs = self.evidence, other.evidence
        if ours.remotes & theirs.remotes:
            return True
        has_name = self.name.lower() == other.name.lower()
        if ours.commits & theirs.commits:  # which a fork and its source have too
            return has_name or not (ours.remotes and theirs.remotes)
        return has_name and bool(self.topic_branches & other.topic_branches)

    def take_in(self, other: _Gone) -> None:
        self.sessions |= other.sessions
        self.evidence.add(other.evidence)
        self.branches |= other.branches


class Origins:
    """`openings` has the start of each transcript that is to be imported."""

    def __init__(self, openings: Mapping[Path, Cursor]) -> None:
        self._registry = registry.load()
        entries = self._registry["projects"].values()
        self._repositories = {path for entry in entries if entry["commit"] for path in entry["paths"]}
        self._seen = {cursor.cwd for cursor in openings.values() if cursor.branch}
        self.folders: dict[Path, str] = {}  # where to look for each transcript's project
        self.clues: dict[str, Clues] = {}  # for those of the folders that stand for an unknown repository
        gone: dict[str, _Gone] = {}
        for path, cursor in openings.items():
            self.folders[path] = self._known_folder(cursor.cwd, cursor.branch)
            if not self.folders[path]:
                new = self._gone_checkout(cursor.cwd)
                own = gone.setdefault(new.folder, new)
                own.sessions[path] = evidence.read(path)
                own.branches.add(cursor.branch)
                own.latest = max(own.latest, cursor.began.timestamp() if cursor.began else 0)
        if gone:
            self._place(list(gone.values()))

    @cached_property
    def _scopes(self) -> list[Scope]:
        """Of the repositories that are here."""
        found = (checkout.find(folder) for folder in self._seen | self._repositories if os.path.isdir(folder))
        roots = {one.main: one.root for one in found if one.git_dir}
        return [recognise.scope_of(roots[main], self._registry) for main in sorted(roots)]

    def _known_folder(self, cwd: str, branch: str) -> str:
        """Empty if only evidence can tell. A session without a branch had no git."""
        if not os.path.isabs(cwd):
            return folders.home()
        if os.path.isdir(cwd) or checkout.find(cwd).git_dir:
            return cwd
        known = (folder for folder in _gone_folders(cwd) if folder in self._repositories)
        return self._listing_worktree(cwd) or next(known, "" if branch else cwd)

    def _listing_worktree(self, cwd: str) -> str:
        """The repository that still lists the folder as a worktree, or a bare one that it was beside."""
        for scope in self._scopes:
            if scope.main == os.path.dirname(cwd) and scope.main != os.path.realpath(folders.home()):
                return scope.checkout.root
            listed = f"{scope.checkout.common}/worktrees"
            for name in files.names(listed):
                dot_git = files.read_text(f"{listed}/{name}/gitdir").strip()
                root = os.path.dirname(os.path.normpath(os.path.join(listed, name, dot_git)))
                if dot_git and folders.is_within(cwd, root):
                    return scope.checkout.root
        return ""

    def _gone_checkout(self, cwd: str) -> _Gone:
        if (nested := NESTED_WORKTREE.match(cwd)) and not os.path.isdir(nested[1]):
            return _Gone(nested[1], os.path.basename(nested[1]))
        worktree, name = evidence.worktree_of(cwd)
        if worktree:  # the worktrees of one repository stand together, under its name
            return _Gone(os.path.join(os.path.dirname(worktree), name), name, is_worktree=True)
        gone = _gone_folders(cwd)
        roots = [*filter(_has_memory, gone), *(folder for folder in reversed(gone) if folder in self._seen)]
        root = next(iter(roots), cwd)
        return _Gone(root, os.path.basename(root))

    def _place(self, gone: list[_Gone]) -> None:
        commits = {commit for one in gone for said in one.sessions.values() for commit in said.commits}
        self._commits_in = {
            scope.main: {found[: clues.SHORT_HASH] for found in scope.checkout.known_commits(sorted(commits))}
            for scope in self._scopes
        }
        for one in gone:
            # Containers put one repository after another at the same path, so each session counts by itself.
            for path, said in one.sessions.items():
                self.folders[path] = self._best_fit(one.clues(said) | {"name_is_enough": False})
                one.evidence.add(said)
        for group in _grouped([*self._imported_before(), *gone]):
            known = group.clues(group.evidence)
            found = self._best_fit(known) or self._with_branch(group) or self._deleted_clone(group)
            if not found:
                self.clues[group.folder] = known
            for path in group.sessions:
                self.folders[path] = self.folders[path] or found or group.folder

    def _imported_before(self) -> list[_Gone]:
        return [
            _Gone(
                entry["paths"][-1],
                known["name"],
                is_worktree=bool(known["name_is_enough"]),
                is_project=True,
                evidence=Evidence(set(known["commits"]), set(known["remotes"])),
            )
            for entry in self._registry["projects"].values()
            if (known := entry.get("clues"))
        ]

    def _best_fit(self, known: Clues) -> str:
        fits = {scope: clues.fit(known, scope, self._commits_in[scope.main]) for scope in self._scopes}
        best = max(fits.values(), default=0)
        return _folder_if_one_project([scope for scope, fit in fits.items() if fit and fit == best])

    def _deleted_clone(self, gone: _Gone) -> str:
        """Where a project with that remote was. Its notes and its `off` outlast its last clone."""
        entries = [
            entry
            for entry in self._registry["projects"].values()
            if entry["paths"] and not (entry["subfolder"] or os.path.isdir(entry["paths"][-1]))
            if gone.evidence.remotes.intersection(map(remotes.key, registry.remotes_of(entry)))
        ]
        found = registry.strictest(entries)
        return found["paths"][-1] if found else ""

    def _with_branch(self, gone: _Gone) -> str:
        """Many repositories have a `fix` or a `staging`, so a branch counts only with a second sign."""
        names = [os.path.basename(folder) for folder in _gone_folders(gone.folder)]
        # A worktree has a branch of its own, where a clone would have been on the trunk too.
        could_be_worktree = gone.branches == gone.topic_branches and not gone.evidence.remotes

        def fits(scope: Scope, branch: str) -> bool:
            is_named = any(
                name.startswith(os.path.basename(scope.main).removesuffix(".git")) for name in names
            )
            is_rare = len(branch) >= _RARE_BRANCH_CHARS or os.path.basename(branch) in names
            return (is_named or (could_be_worktree and is_rare)) and _has_had_branch(scope.checkout, branch)

        found = [scope for scope in self._scopes if any(fits(scope, name) for name in gone.topic_branches)]
        return _folder_if_one_project(found)


def _has_had_branch(repository: checkout.Checkout, branch: str) -> bool:
    """Here, on its remote, or merged and deleted since."""
    if any(repository.commit_of(f"refs/{kind}/{branch}") for kind in ("heads", "remotes/origin")):
        return True
    return f"\tmerge {branch}: " in files.read_text(f"{repository.common}/logs/HEAD", 1 << 20)


def _folder_if_one_project(scopes: list[Scope]) -> str:
    projects = {scope.key or scope.remote or scope.main for scope in scopes}
    return scopes[0].checkout.root if len(projects) == 1 else ""


def _grouped(gone: list[_Gone]) -> list[_Gone]:
    """One for each repository, under the folder that is likeliest to have been its main clone."""
    with_worktrees = {one.name for one in gone if one.is_worktree}

    def rank(one: _Gone) -> tuple[bool, bool, bool, bool, float]:
        was_on_trunk = one.branches != one.topic_branches
        return one.is_project, not one.is_worktree, one.name in with_worktrees, was_on_trunk, one.latest

    groups: list[_Gone] = []
    for one in sorted(gone, key=rank, reverse=True):
        same = [group for group in groups if group.folder == one.folder or group.is_same_as(one)]
        namesakes = [group for group in groups if group.name.lower() == one.name.lower()]
        if not same and one.is_worktree and len(namesakes) == 1:
            same = namesakes
        if not same:
            groups.append(one)
            continue
        for other in [*same[1:], one]:
            same[0].take_in(other)
        groups = [group for group in groups if group not in same[1:]]
    return groups


def _gone_folders(cwd: str) -> list[str]:
    return [folder for folder in folders.upwards(cwd) if not os.path.isdir(folder)] or [cwd]


def _has_memory(folder: str) -> bool:
    """Claude Code keeps its own memory under the name of a repository's root."""
    return os.path.isdir(folders.claude("projects", slug(folder), "memory"))
