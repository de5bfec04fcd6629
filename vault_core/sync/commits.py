"""Making commits, and telling ours from the user's."""

import hashlib
import os
import re
import stat
import time
from collections.abc import Mapping

from dulwich.object_store import commit_tree_changes
from dulwich.objects import Blob, Commit, Tree

from vault_core.base import files, git
from vault_core.base.errors import VaultlineError
from vault_core.notes import full_transcripts, layout
from vault_core.sync import fast_forward, index, worktree
from vault_core.sync.batch import Batch, Outcome
from vault_core.sync.clone import Clone, Entry, id_of, object_id
from vault_core.sync.filters import Filters

SIGNING_SECONDS = 15
SEAL = "Vaultline-Seal"
_SEAL = re.compile(rf"^{SEAL}: (?:\w+ )?(\w+)$".encode(), re.MULTILINE)
_MARKERS = re.compile(rb"^(<{7}|={7}|>{7})(?: |\r?$)", re.MULTILINE)

Changes = Mapping[str, Entry | None]


def blobs(clone: Clone, batch: Batch, outcome: Outcome, *, to_publish: bool) -> dict[str, Blob | None]:
    """The batch as git would store it. A file that git would not take goes into `outcome.refused`."""
    safe = list(filter(worktree.is_safe, batch.changes))
    filters, staged = Filters(clone, safe), index.read(clone, safe)[0]
    result = {}
    for path, content in batch.changes.items():
        try:
            if not worktree.is_safe(path) or not worktree.fits(path):
                raise VaultlineError("it is not a path that a vault can hold", "rename the file")
            if staged.get(path) == index.UNMERGED:
                raise VaultlineError(
                    "git holds it as unmerged", "resolve the conflict and `git add` the file"
                )
            if content and _has_conflict_markers(content):
                raise VaultlineError(
                    "it has git's conflict markers",
                    "resolve the conflict, or indent the markers if they belong",
                )
            if content is not None and to_publish:
                if len(content) > fast_forward.MAX_FILE_BYTES:
                    raise VaultlineError("it is larger than 50 MB", "shorten it or move it elsewhere")
                filters.require_publishable(path)
            result[path] = None if content is None else Blob.from_string(filters.to_blob(path, content))
        except VaultlineError as error:
            outcome.refused[path] = f"{layout.current_path(clone.vault, path)}, as {error}", error.hint
    clone.drop_new_objects()
    return result


def _has_conflict_markers(content: bytes) -> bool:
    if b"<<<<<<<=======>>>>>>>" not in b"".join(_MARKERS.findall(content)):
        return False
    return not full_transcripts.is_untouched(files.decode(content))  # There they are only quoted.


def summary(changes: Changes) -> str:
    """A commit message that gives away nothing of the notes."""
    return "Update 1 vault file" if len(changes) == 1 else f"Update {len(changes)} vault files"


def _seal(changes: Changes) -> str:
    versions = sorted((path, id_of(entry)) for path, entry in changes.items())
    return hashlib.sha256(ascii(versions).encode()).hexdigest()[:12]


def changes_of(clone: Clone, commit: str) -> dict[str, Entry | None]:
    return {change.path: change.new for change in clone.diff(clone.parent(commit), commit)}


def is_ours(clone: Clone, id: str) -> bool:
    """Our local commits are sealed, so one that the user has amended or squashed becomes theirs."""
    commit = clone.commit(id)
    seal = _SEAL.search(commit.message)
    return bool(seal and len(commit.parents) < 2 and seal[1].decode() == _seal(changes_of(clone, id)))


def ours_on_top(clone: Clone, unpushed: set[str]) -> tuple[list[str], str | None]:
    """Our commits above the last that is the user's or was pushed, newest first; and that commit."""
    ours, below = [], clone.head
    while below and below in unpushed and is_ours(clone, below):
        ours.append(below)
        below = clone.parent(below)
    return ours, below


def write_sealed(clone: Clone, onto: str | None, changes: Changes, when: int = 0) -> str | None:
    """A local commit, or `onto` itself when that would change nothing."""
    changes = {
        path: entry for path, entry in changes.items() if id_of(entry) != id_of(clone.entry(onto, path))
    }
    if not changes:
        return onto
    return write(clone, [onto], changes, f"{summary(changes)}\n\n{SEAL}: {_seal(changes)}", when)


def write(clone: Clone, parents: list[str | None], changes: Changes, message: str, when: int = 0) -> str:
    """Commit the last parent's tree with these changes. Moves no branch."""
    for path in changes:
        _require_room(clone, parents[-1], path)
    edits = [
        (os.fsencode(path), entry.mode, object_id(entry.id)) if entry else (os.fsencode(path), None, None)
        for path, entry in changes.items()
    ]
    commit = Commit()
    commit.tree = commit_tree_changes(clone.store, clone.tree(parents[-1]) or Tree(), edits)
    commit.parents = [object_id(id) for id in parents if id]
    commit.author, commit.committer = clone.person("author"), clone.person("committer")
    # Never before a parent: git's own walks go by date.
    dates = [clone.commit(id).commit_time for id in parents if id]
    commit.author_time = commit.commit_time = max([when or int(time.time()), *dates])
    commit.author_timezone = commit.commit_timezone = time.localtime().tm_gmtoff // 60 * 60
    commit.message = f"{message}\n".encode()
    if git.is_true(clone.config.get("commit.gpgsign", "")):
        return _write_signed(clone, commit)
    clone.store.add_object(commit)
    return commit.id.decode()


def _require_room(clone: Clone, commit: str | None, path: str) -> None:
    for folder in worktree.parents(path):
        if (entry := clone.entry(commit, folder)) and not stat.S_ISDIR(entry.mode):
            raise VaultlineError(
                f"{path} cannot be committed, as git holds {folder} as a file or a link",
                f"replace {folder} with a folder, and commit that",
            )


def _write_signed(clone: Clone, commit: Commit) -> str:
    """Git knows every kind of key and signing program, and can be stopped at a passphrase prompt."""
    date = f"@{commit.commit_time} {time.strftime('%z')}"
    env = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, "GIT_OBJECT_DIRECTORY": str(clone.scratch)}
    args = ["commit-tree", "-S", commit.tree.decode(), *(f"-p{id.decode()}" for id in commit.parents)]
    try:
        id = clone.git(*args, stdin=commit.message, env=env, seconds=SIGNING_SECONDS)
    except git.GitError:
        raise VaultlineError(
            "git could not sign the vault's commit",
            f"unlock your signing key, or run `git config commit.gpgsign false` in {clone.vault}",
        ) from None
    return id.decode().strip()
