"""An open vault repository: its settings, objects and refs.

dulwich's `Repo` is not used, as it fails on settings that git accepts.
"""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

from dulwich.diff_tree import tree_changes
from dulwich.object_store import DiskObjectStore
from dulwich.objects import ZERO_SHA, Commit, ObjectID, ShaFile, Tree, TreeEntry
from dulwich.reflog import format_reflog_line
from dulwich.refs import DiskRefsContainer, Ref

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.sync import gitlocks, problems, program, repository
from vault_core.sync.record import SEEN, Record

FILE = 0o100644
MAX_PATHS = 200_000
REFLOG_MESSAGE = b"vaultline"

T = TypeVar("T", bound=ShaFile)


class Entry(NamedTuple):
    mode: int
    id: str


class Change(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None


def id_of(entry: Entry | None) -> str | None:
    return entry.id if entry else None


def object_id(id: str) -> ObjectID:
    return ObjectID(id.encode())


class Clone:
    def __init__(self, vault: Path, git_folder: Path) -> None:
        self.vault, self.git_folder = vault, git_folder
        self.scratch = git_folder / "vaultline" / "scratch"
        self.settings = program.settings(vault)
        self.config = dict(self.settings)
        self.record = Record.load(git_folder)
        self.store = DiskObjectStore(git_folder / "objects")
        self.branch = repository.own_branch(vault, git_folder)
        self.head = self.ref(self.branch_ref)
        self._objects: dict[str, ShaFile] = {}
        self._diffs: dict[tuple[str | None, str | None], list[Change]] = {}
        self._bases: dict[tuple[str, str], str | None] = {}

    def save(self) -> None:
        self.record.save(self.git_folder)

    def person(self, role: Literal["author", "committer"]) -> bytes:
        return os.fsencode("{} <{}>".format(*repository.person(self.config, role)))

    def require_idle(self) -> None:
        if reason := repository.in_use(self.vault, self.git_folder, self.branch):
            raise reason
        if self.record.branch != self.branch:
            self.record.branch = self.branch
            self.save()

    def require_unmoved(self) -> None:
        if self.ref(self.branch_ref) != self.head:
            raise VaultlineError("the vault's branch moved while we were working", "run `vaultline sync`")

    # New objects go to a scratch store, so that work that is given up leaves nothing in the repository.

    def drop_new_objects(self) -> None:
        self.store.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.parent.mkdir(exist_ok=True)
        self.store = DiskObjectStore.init(self.scratch)
        self.store.loose_compression_level = 1
        self.store.add_alternate_path("../../objects")

    def new_objects(self) -> list[str]:
        return [file.parent.name + file.name for file in self.scratch.glob("??/*")]

    def keep_new_objects(self, tip: str = "") -> None:
        """The tip, or a pack's index, goes last: once it is there, all that it needs is too."""
        found = [*self.scratch.glob("??/*"), *self.scratch.glob("pack/*")]
        for file in sorted(found, key=lambda file: file.suffix == ".idx" or file.name == tip[2:]):
            folder = self.git_folder / "objects" / file.parent.name
            folder.mkdir(exist_ok=True)
            file.replace(folder / file.name)
        self.drop_new_objects()

    def read(self, id: str, kind: type[T]) -> T:
        try:
            found = self._objects.get(id) or self.store[object_id(id)]
        except (OSError, MemoryError):
            raise
        except Exception:  # dulwich has a different error for each kind of damage.
            found = None
        if not isinstance(found, kind):
            raise VaultlineError(
                f"the vault's git object {id[:12]} is damaged or missing",
                f"run `git fsck` in {self.vault}, and restore what it names from a backup or another clone",
            )
        if isinstance(found, Commit | Tree):
            if len(self._objects) > 64:
                self._objects.clear()
            self._objects[id] = found
        return found

    def tree(self, commit: str | None) -> ObjectID | None:
        return self.read(commit, Commit).tree if commit else None

    def parent(self, commit: str) -> str | None:
        return next((id.decode() for id in self.read(commit, Commit).parents), None)

    def entry(self, commit: str | None, path: str) -> Entry | None:
        tree = self.tree(commit)
        found = Entry(stat.S_IFDIR, tree.decode()) if tree else None
        for name in os.fsencode(path).split(b"/"):
            if not found or not stat.S_ISDIR(found.mode) or name not in self.read(found.id, Tree):
                return None
            mode, id = self.read(found.id, Tree)[name]
            found = Entry(mode, id.decode())
        return found

    def diff(self, old: str | None, new: str | None) -> list[Change]:
        """The files that differ between two commits."""

        def file(entry: Entry | None) -> Entry | None:
            return None if entry and stat.S_ISDIR(entry.mode) else entry

        changes = (
            Change(path, file(before), file(after))
            for path, before, after in self.diff_with_folders(old, new)
        )
        return [change for change in changes if change.old != change.new]

    def diff_with_folders(self, old: str | None, new: str | None) -> list[Change]:
        def entry(side: TreeEntry | None) -> Entry | None:
            return Entry(side.mode, side.sha.decode()) if side else None

        if (old, new) not in self._diffs:
            found = tree_changes(
                self.store, self.tree(old), self.tree(new), include_trees=True, change_type_same=True
            )
            # A few small trees that name each other many times can stand for billions of paths.
            if len(changes := list(islice(found, MAX_PATHS + 1))) > MAX_PATHS:
                raise VaultlineError(
                    f"more than {MAX_PATHS:,} paths have changed", "check that origin is the vault's remote"
                )
            self._diffs[old, new] = [
                Change(os.fsdecode(side.path), entry(change.old), entry(change.new))
                for change in changes
                if (side := change.new or change.old)
            ]
        return self._diffs[old, new]

    def merge_base(self, first: str | None, second: str | None) -> str | None:
        """Git's answer holds whatever the commits' dates say, and in a shallow clone."""
        if not first or not second or first == second:
            return second and first
        if (first, second) not in self._bases:
            try:
                found = program.git(self.vault, "merge-base", first, second).decode().strip()
            except program.GitError as error:
                if error.said:
                    raise
                found = None
            self._bases[first, second] = found
        return self._bases[first, second]

    def contains(self, tip: str | None, commit: str | None) -> bool:
        return self.merge_base(commit, tip) == commit

    def commits(self, *args: str) -> list[str]:
        """What `git rev-list` selects, children first."""
        return program.git(self.vault, "rev-list", "--topo-order", *args).decode().split()

    @property
    def refs(self) -> DiskRefsContainer:
        return DiskRefsContainer(self.git_folder)  # A new one each time, as it caches packed refs.

    def ref(self, name: str) -> str | None:
        value = self.refs.read_ref(Ref(os.fsencode(name)))
        return value.decode() if value else None

    def set_ref(self, name: str, id: str | None, only_from: ObjectID | None = None) -> bool:
        if self.ref(name) == id:
            return True
        with gitlocks.noted(self.git_folder, name):
            if id:
                return self.refs.set_if_equals(Ref(os.fsencode(name)), only_from, object_id(id))
            with gitlocks.noted(self.git_folder, "packed-refs"):
                return self.refs.remove_if_equals(Ref(os.fsencode(name)), only_from)

    def move_branch(self, new: str | None) -> None:
        """None leaves the branch without commits."""
        if not self.set_ref(self.branch_ref, new, object_id(self.head) if self.head else ZERO_SHA):
            self.require_unmoved()
        self.head = new

    def log_move(self, new: str | None) -> None:
        before, after = (object_id(id) if id else ZERO_SHA for id in (self.head, new))
        line = format_reflog_line(before, after, self.person("committer"), time.time(), 0, REFLOG_MESSAGE)
        for name in (self.branch_ref, "HEAD"):
            log = self.git_folder / "logs" / name
            files.make_folder(log.parent, 0o777)
            with log.open("ab") as file:
                file.write(line + b"\n")

    @property
    def branch_ref(self) -> str:
        return f"refs/heads/{self.branch}"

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


@contextmanager
def opened(vault: Path) -> Iterator[Clone]:
    """For reading. Only this folder's own repository: never one above it."""
    vault = vault.absolute()
    git_folder = repository.git_folder(vault) or vault / ".git"
    try:
        program.git(vault, "rev-parse", env={"GIT_CEILING_DIRECTORIES": str(vault.resolve().parent)})
    except program.GitError as error:
        if "safe.directory" not in error.said:
            raise
        raise VaultlineError(
            "git does not trust the vault, as another user owns it",
            f"if you trust it, add {vault} to safe.directory with `git config --global --add`",
        ) from None
    if (git_folder / "commondir").exists():
        raise VaultlineError("the vault is a linked git worktree", "use a plain clone")
    clone = Clone(vault, git_folder)
    for key, supported in {"extensions.objectformat": "sha1", "extensions.refstorage": "files"}.items():
        if (found := clone.config.get(key, supported)) != supported:
            raise VaultlineError(
                f"the vault uses git's {found} format, which Vaultline does not write",
                "use a clone with SHA-1 objects and the `files` ref format",
            )
    try:
        yield clone
    except Exception as error:
        raise problems.explained(error, vault) from error
    finally:
        clone.store.close()
