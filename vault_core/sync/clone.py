"""An open vault repository: its settings, objects and refs.

dulwich's `Repo` is not used, as it fails on settings that git accepts. Nor is its porcelain, which can
lose uncommitted changes.
"""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, cast

from dulwich.diff_tree import tree_changes
from dulwich.object_store import DiskObjectStore
from dulwich.objects import ZERO_SHA, Blob, Commit, ObjectID, Tree, TreeEntry
from dulwich.reflog import format_reflog_line
from dulwich.refs import DiskRefsContainer, Ref

from vault_core.base import files, git, icloud
from vault_core.base.errors import VaultlineError
from vault_core.sync import failures, gitlocks, repository
from vault_core.sync.record import SEEN, Record

MAX_PATHS = 200_000
REFLOG_MESSAGE = b"vaultline"


class Entry(NamedTuple):
    mode: int
    id: str


class Change(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None


def id_of(entry: Entry | None) -> str | None:
    return entry.id if entry else None


def object_id(id: str | None) -> ObjectID:
    return ObjectID(id.encode()) if id else ZERO_SHA


class Clone:
    def __init__(self, vault: Path, git_folder: Path) -> None:
        self.vault, self.git_folder, self.git = vault, git_folder, partial(git.run, vault)
        self.scratch = git_folder / "vaultline" / "scratch"
        self.settings = git.parse_settings(os.fsdecode(self.git("config", "--list", "-z")))
        self.config = dict(self.settings)
        self.record = Record(git_folder)
        self.store = DiskObjectStore(git_folder / "objects")
        self.branch = repository.own_branch(vault, git_folder)
        self.head = self.ref(self.branch_ref)
        self.until = 0.0  # When the job must end, on the monotonic clock.
        self.folder = lru_cache(64)(lambda id: cast(Tree, self.store[object_id(id)]))
        self.merge_base = cache(self._merge_base)

    def person(self, role: Literal["author", "committer"]) -> bytes:
        return os.fsencode("{} <{}>".format(*repository.person(self.config, role)))

    def require_idle(self) -> None:
        if reason := repository.in_use(self.vault, self.git_folder, self.branch):
            raise reason
        self.record.update(branch=self.branch)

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
        return [file.parent.name + file.name for file in self.scratch.glob("??/[!.]*")]

    def keep_new_objects(self, tip: str = "") -> None:
        """The tip, or a pack's index, goes last: once it is there, all that it needs is too."""
        found = [*self.scratch.glob("??/[!.]*"), *self.scratch.glob("pack/[!.]*")]
        if not found:
            return
        for file in sorted(found, key=lambda file: file.suffix == ".idx" or file.name == tip[2:]):
            os.renames(file, self.git_folder / "objects" / file.parent.name / file.name)
        self.drop_new_objects()

    def add_file(self, blob: Blob | None, replacing: Entry | None = None) -> Entry | None:
        if blob is None:
            return None
        self.store.add_object(blob)
        mode = replacing.mode if replacing and stat.S_ISREG(replacing.mode) else 0o100644
        return Entry(mode, blob.id.decode())

    def content(self, id: str) -> bytes:
        return self.store[object_id(id)].as_raw_string()

    def commit(self, id: str) -> Commit:
        return cast(Commit, self.store[object_id(id)])

    def tree(self, commit: str | None) -> ObjectID | None:
        return self.commit(commit).tree if commit else None

    def parent(self, commit: str) -> str | None:
        return next((id.decode() for id in self.commit(commit).parents), None)

    def entry(self, commit: str | None, path: str) -> Entry | None:
        tree = self.tree(commit)
        found = Entry(stat.S_IFDIR, tree.decode()) if tree else None
        for name in os.fsencode(path).split(b"/"):
            if not found or not stat.S_ISDIR(found.mode) or name not in self.folder(found.id):
                return None
            mode, id = self.folder(found.id)[name]
            found = Entry(mode, id.decode())
        return found

    def diff(self, old: str | None, new: str | None, *, folders: bool = False) -> list[Change]:
        """What differs between two commits: the files, and on request the folders too."""

        def entry(side: TreeEntry | None) -> Entry | None:
            is_wanted = side and (folders or not stat.S_ISDIR(side.mode))
            return Entry(side.mode, side.sha.decode()) if side and is_wanted else None

        trees = self.tree(old), self.tree(new)
        found = tree_changes(self.store, *trees, include_trees=True, change_type_same=True)
        # A few small trees that name each other many times can stand for billions of paths.
        if len(changes := list(islice(found, MAX_PATHS + 1))) > MAX_PATHS:
            hint = "check that origin is the vault's remote"
            raise VaultlineError(f"more than {MAX_PATHS:,} paths have changed", hint)
        return [
            Change(os.fsdecode(side.path), entry(change.old), entry(change.new))
            for change in changes
            if (side := change.new or change.old) and entry(change.old) != entry(change.new)
        ]

    def _merge_base(self, first: str | None, second: str | None) -> str | None:
        """Git's answer holds whatever the commits' dates say, and in a shallow clone."""
        if not first or not second or first == second:
            return second and first
        try:
            return self.git("merge-base", first, second).decode().strip()
        except git.GitError as error:
            if error.said:
                raise
            return None

    def contains(self, tip: str | None, commit: str | None) -> bool:
        return self.merge_base(commit, tip) == commit

    def commits(self, *args: str) -> list[str]:
        """What `git rev-list` selects, children first."""
        return self.git("rev-list", "--topo-order", *args).decode().split()

    def ref(self, name: str) -> str | None:
        # A new container each time, as it caches packed refs.
        value = DiskRefsContainer(self.git_folder).read_ref(Ref(os.fsencode(name)))
        return value.decode() if value else None

    def set_ref(self, name: str, id: str | None, only_from: ObjectID | None = None) -> bool:
        if self.ref(name) == id:
            return True
        refs, ref = DiskRefsContainer(self.git_folder), Ref(os.fsencode(name))
        with gitlocks.noted(self.git_folder, name):
            if id:
                return refs.set_if_equals(ref, only_from, object_id(id))
            with gitlocks.noted(self.git_folder, "packed-refs"):
                return refs.remove_if_equals(ref, only_from)

    def move_branch(self, new: str | None) -> None:
        """None leaves the branch without commits."""
        if not self.set_ref(self.branch_ref, new, object_id(self.head)):
            self.require_unmoved()
        self.head = new

    def log_move(self, new: str | None) -> None:
        before, after = object_id(self.head), object_id(new)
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
    """Only this folder's own repository: never one above it. Every failure comes out with its remedy."""
    vault = vault.absolute()
    git_folder = repository.git_folder(vault) or vault / ".git"
    with failures.of_vault(vault):
        # Git takes an evicted index or branch for an empty one, and the next commit would drop every file.
        for stub in (*git_folder.glob(".*.icloud"), *git_folder.glob("refs/**/.*.icloud")):
            icloud.refuse_stub(stub.with_name(icloud.name_behind(stub.name)))
        git.run(vault, "rev-parse", env={"GIT_CEILING_DIRECTORIES": str(vault.resolve().parent)})
        if (git_folder / "commondir").exists():
            raise VaultlineError("the vault is a linked git worktree", "use a plain clone")
        clone = Clone(vault, git_folder)
        for key, supported in {"extensions.objectformat": "sha1", "extensions.refstorage": "files"}.items():
            if (found := clone.config.get(key, supported)) != supported:
                hint = "use a clone with SHA-1 objects and the `files` ref format"
                raise VaultlineError(f"the vault uses git's {found} format, which we do not write", hint)
        try:
            yield clone
        finally:
            clone.store.close()
