"""An open vault repository: its settings, its refs and its state."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from dulwich.config import ConfigDict
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.refs import DiskRefsContainer, Ref
from dulwich.repo import Repo, UnsupportedExtension, UnsupportedVersion

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.sync import gitlocks, program, repository
from vault_core.sync.objects import Objects
from vault_core.sync.record import Record

if TYPE_CHECKING:
    from dulwich.filters import FilterBlobNormalizer

# The remote's tip as we last saw it. The user's own `git fetch` moves the tracking ref, but not this.
SEEN = "refs/vaultline/seen"
_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}


class Clone:
    def __init__(self, vault: Path, repo: Repo) -> None:
        self.vault, self.repo = vault, repo
        self.git_folder = Path(repo.controldir())
        self.objects = Objects(repo.object_store)
        self.settings = program.settings(vault)
        self.config = dict(self.settings)
        self.record = Record.load(self.git_folder)
        self._commits: dict[str, Commit] = {}
        self._normalizers: dict[str | None, FilterBlobNormalizer] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the repository against our other processes. Refs and the record change only in here."""
        with repository.lock(self.vault, "repository", 30):
            gitlocks.clear_stale(self.git_folder)
            self.record = Record.load(self.git_folder)
            yield

    def save(self) -> None:
        self.record.save(self.git_folder)

    def commit(self, id: str) -> Commit:
        if id not in self._commits:
            commit = self.repo.object_store[ObjectID(id.encode())]
            assert isinstance(commit, Commit)
            self._commits[id] = commit
        return self._commits[id]

    def tree(self, commit: str | None) -> str | None:
        return self.commit(commit).tree.decode() if commit else None

    def parents(self, commit: str) -> list[str]:
        return [] if commit in self._shallow else [parent.decode() for parent in self.commit(commit).parents]

    @cached_property
    def _shallow(self) -> set[str]:
        return {id.decode() for id in self.repo.get_shallow()}

    def ref(self, name: str) -> str | None:
        # A new container each time, as dulwich caches packed refs.
        value = DiskRefsContainer(self.git_folder).read_ref(Ref(os.fsencode(name)))
        return os.fsdecode(value) if value else None

    @property
    def branch(self) -> str:
        """The branch that we commit on: at first use the remote's default, else the one checked out."""
        default = (self.ref("refs/remotes/origin/HEAD") or "").removeprefix("ref: refs/remotes/origin/")
        known = (name for name in (self.record.branch, default) if name and self.ref(f"refs/heads/{name}"))
        return next(known, None) or self.checked_out() or "main"

    def checked_out(self) -> str:
        return (self.ref("HEAD") or "").partition("ref: refs/heads/")[2]

    @property
    def upstream(self) -> str:
        configured = self.configured_upstream
        if configured and self.ref(f"refs/remotes/origin/{configured}"):
            return configured
        # A clone of an empty remote is configured with a guess, and a teammate may have pushed another name.
        return self.record.upstream or configured or self.branch

    @property
    def configured_upstream(self) -> str:
        if self.config.get(f"branch.{self.branch}.remote") != "origin":
            return ""
        return self.config.get(f"branch.{self.branch}.merge", "").removeprefix("refs/heads/")

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/origin/{self.upstream}"

    def known_tips(self) -> list[str]:
        """Where the remote's branch stood when we, and when the user, last looked."""
        return [tip for tip in dict.fromkeys(map(self.ref, (SEEN, self.tracking_ref))) if tip]

    def head(self) -> str | None:
        return self.ref(f"refs/heads/{self.branch}")

    def require_idle(self) -> None:
        """Refuse while the user is in the middle of something."""
        for name, operation in _OPERATIONS.items():
            if (self.git_folder / name).exists():
                raise VaultlineError(
                    f"a git {operation} is in progress in the vault", f"finish or abort it in {self.vault}"
                )
        if self.checked_out() != (branch := self.branch):
            state = f"on branch {self.checked_out()}" if self.checked_out() else "on a detached HEAD"
            raise VaultlineError(f"the vault is {state}", f"run `git switch {branch}` in {self.vault}")
        if self.record.branch != branch:
            self.record.branch = branch
            self.save()

    def set_ref(self, name: str, id: str) -> None:
        if self.ref(name) != id:
            with gitlocks.locked(self.git_folder, name) as replace:
                replace(f"{id}\n".encode())

    @contextmanager
    def branch_at(self, old: str | None) -> Iterator[Callable[[str | None], None]]:
        """Lock the branch where it stands. Yields a function that moves it; None makes it unborn."""
        name = f"refs/heads/{self.branch}"

        def move(new: str | None) -> None:
            if new is None:
                self._unpack_ref(name)
                files.remove(self.git_folder / name)
                return
            replace(f"{new}\n".encode())
            line = f"{old or '0' * 40} {new} {self.person('committer')} {int(time.time())} +0000\tvaultline\n"
            for log in (self.git_folder / "logs" / name, self.git_folder / "logs" / "HEAD"):
                log.parent.mkdir(parents=True, exist_ok=True)
                with log.open("ab") as file:
                    file.write(os.fsencode(line))

        with gitlocks.locked(self.git_folder, name) as replace:
            if self.ref(name) != old or self.ref("HEAD") != f"ref: {name}":
                raise VaultlineError("the vault's branch moved while we were working", "run `vaultline sync`")
            yield move

    def _unpack_ref(self, name: str) -> None:
        with gitlocks.locked(self.git_folder, "packed-refs") as replace:
            lines = (files.read(self.git_folder / "packed-refs") or b"").splitlines(keepends=True)
            kept = [line for line in lines if not line.endswith(os.fsencode(f" {name}\n"))]
            if kept != lines:
                replace(b"".join(kept))

    def person(self, role: Literal["author", "committer"]) -> str:
        return "{} <{}>".format(*repository.person(self.config, role))

    def _filters(self, tree: str | None) -> "FilterBlobNormalizer":
        if tree not in self._normalizers:
            normalizer = self.repo.get_blob_normalizer(
                as_config(self.settings), tree.encode() if tree else None
            )
            # Like git, run only filters that the user has configured. dulwich has an LFS client of its own.
            normalizer.filter_registry._factories.pop("lfs", None)
            self._normalizers[tree] = normalizer
        return self._normalizers[tree]

    def to_blob(self, path: str, content: bytes) -> bytes:
        """A file's content as `git add` would store it: line ends and clean filters applied."""
        return self._filters(None).checkin_normalize(Blob.from_string(content), os.fsencode(path)).data

    def to_file(self, path: str, id: str, tree: str | None = None) -> bytes:
        """A blob as `git checkout` would write it, by the attributes in `tree` or else in the work tree."""
        blob = Blob.from_string(self.objects.read(id))
        return self._filters(tree).checkout_normalize(blob, os.fsencode(path)).data


def as_config(settings: program.Settings) -> ConfigDict:
    config = ConfigDict()
    for key, value in settings:
        section, _, name = os.fsencode(key).rpartition(b".")
        config.add(tuple(section.split(b".", 1)), name, os.fsencode(value))
    return config


@contextmanager
def opened(vault: Path) -> Iterator[Clone]:
    """Only this folder's own repository: never one above it."""
    unsupported = VaultlineError(
        "the vault is a linked worktree, or uses a git format that Vaultline does not write",
        "use a plain clone, with SHA-1 objects and the `files` ref format",
    )
    try:
        repo = Repo(vault.absolute())
    except (UnsupportedExtension, UnsupportedVersion):
        raise unsupported from None
    with repo:
        is_plain = repo.object_format.name == "sha1" and isinstance(repo.refs, DiskRefsContainer)
        if not is_plain or repo.commondir() != repo.controldir():
            raise unsupported
        clone = Clone(vault.absolute(), repo)
        if not clone.settings:
            raise VaultlineError(
                "git is missing, or cannot read the vault's configuration",
                f"install git, and check that `git status` works in {vault}",
            )
        yield clone
