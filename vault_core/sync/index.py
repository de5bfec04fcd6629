"""The vault's index. Git edits a copy of it, as dulwich cannot read split, sparse or some version 4 ones."""

import os
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from vault_core.sync import gitlocks
from vault_core.sync.clone import Clone, Entry

UNMERGED = Entry(0, "unmerged")
_MAX_ARGUMENTS = 100


@contextmanager
def locked(clone: Clone) -> Iterator[None]:
    """Keep the user's git from staging, committing or switching, once it is sure that it has not."""
    with gitlocks.held(clone.git_folder, "index"):
        gitlocks.wait_for(clone.git_folder, clone.branch_ref)
        clone.require_idle()
        clone.require_unmoved()
        yield


def read(clone: Clone, paths: Collection[str]) -> tuple[dict[str, Entry], set[str]]:
    """The entries of at least these paths, and which of them are marked as left out of the work tree."""
    wanted = [f":(literal){path}" for path in paths] if len(paths) <= _MAX_ARGUMENTS else []
    listing = clone.git("ls-files", "--stage", "-t", "-z", "--", *wanted)
    entries, left_out = {}, set()
    for row in os.fsdecode(listing).split("\0")[:-1]:
        facts, _, path = row.partition("\t")
        tag, mode, id, stage = facts.split()
        entries[path] = Entry(int(mode, 8), id) if stage == "0" else UNMERGED
        if tag == "S":
            left_out.add(path)
    return entries, left_out


def update(clone: Clone, entries: Mapping[str, Entry | None], left_out: Collection[str] = ()) -> None:
    """Call under `locked`."""
    if not entries:
        return
    real, copy = clone.git_folder / "index", clone.scratch / "index"
    if real.exists():
        shutil.copy2(real, copy)  # With its date, which tells git whose stat data it can trust.

    def edit(*args: str, rows: list[str]) -> None:
        stdin = os.fsencode("".join(f"{row}\0" for row in rows))
        env = {"GIT_INDEX_FILE": str(copy)}
        clone.git("update-index", "-z", *args, stdin=stdin, env=env)

    rows = [
        f"{entry.mode:o} {entry.id}\t{path}" if entry else f"0 {'0' * 40}\t{path}"
        for path, entry in entries.items()
    ]
    edit("--index-info", rows=rows)
    if left_out:
        edit("--skip-worktree", "--stdin", rows=list(left_out))
    if copy.exists():
        copy.replace(real)
