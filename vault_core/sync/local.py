"""The part of a run that needs no remote: recovering, erasing, committing, and taking commits back."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import layout
from vault_core.sync import (
    checkout,
    commits,
    erasing,
    gitlocks,
    history,
    index,
    program,
    repository,
    unpublished,
    worktree,
)
from vault_core.sync.batch import Batch, Outcome
from vault_core.sync.clone import Clone, opened
from vault_core.sync.filters import Filters
from vault_core.sync.record import blob_id

# Without these, gc takes ref locks, and a kill would leave them behind.
_GC_OPTIONS = {
    "gc.autoDetach": "false",
    "gc.packRefs": "false",
    "gc.reflogExpire": "never",
    "gc.reflogExpireUnreachable": "never",
    "gc.writeCommitGraph": "false",
}


@contextmanager
def working_on(vault: Path, seconds: float = 30) -> Iterator[Clone]:
    """The repository, open for writing. The lock also keeps out the child of a run that was just killed."""
    with locks.held(f"git-{folders.name_for(os.path.realpath(vault))}", seconds), opened(vault) as clone:
        gitlocks.clear_stale(clone.git_folder)
        repository.prepare(vault)
        clone.drop_new_objects()
        try:
            yield clone
        finally:
            shutil.rmtree(clone.scratch, ignore_errors=True)


def begin(clone: Clone, batch: Batch, outcome: Outcome) -> None:
    """Finish what a kill interrupted, and erase. Comes before any commit or push."""
    erasing.purge(clone)
    checkout.finish_interrupted(clone)
    outcome.notices += erasing.erase(clone, {*batch.erase, *clone.record.withdrawing})
    if clone.record.withdrawing:
        clone.record.withdrawing = []
        clone.save()


def commit(clone: Clone, batch: Batch, outcome: Outcome) -> bool:
    """Commit exactly the batch, whatever else is staged. False if it was cancelled."""
    clone.require_idle()
    blobs = commits.blobs(clone, batch, outcome, to_publish=False)
    entries = {
        path: commits.stored(clone, blob, clone.entry(clone.head, path)) for path, blob in blobs.items()
    }
    new = commits.write_sealed(clone, clone.head, entries)
    if new is None or new == clone.head:
        return True
    with index.locked(clone):
        if batch.is_cancelled():
            return False
        # Until the reflog names the commit, a later erase could not find what a kill left of it.
        clone.record.to_purge = clone.new_objects()
        clone.save()
        clone.keep_new_objects(new)
        clone.log_move(new)
        clone.record.to_purge = []
        clone.save()
        # Index first: a kill in between leaves a staged note, where the other order stages its deletion.
        index.update(clone, entries)
        clone.move_branch(new)
    return True


def take_commits_off(clone: Clone) -> None:
    """Turn our unpushed commits back into waiting files, so that no `git push` can carry them."""
    ours, below = commits.ours_on_top(clone, set(history.ahead_of_origin(clone)))
    if not ours:
        return
    changes = clone.diff(below, clone.head)
    paths = [change.path for change in changes]
    filters = Filters(clone, paths)
    with index.locked(clone):
        for path, old, new in changes:
            if new and layout.unpublished_path(path) != path:
                _set_aside(clone, path, filters.to_file(path, old.id) if old else None)
        staged = index.read(clone, paths)[0]
        index.update(clone, {path: old for path, old, new in changes if staged.get(path) == new})
        clone.log_move(below)
        clone.move_branch(below)


def _set_aside(clone: Clone, path: str, earlier: bytes | None) -> None:
    """Move a note to its waiting place and put its earlier version back. Safe to repeat."""
    vault = clone.vault
    # Turns write the same files under this lock.
    with locks.held("queue", 30):
        file, waiting = layout.inside(vault, path), layout.inside(vault, layout.unpublished_path(path))
        content, delivery = worktree.content(file), clone.record.delivered.get(path)
        if content == earlier or (delivery and blob_id(content) == delivery.versions[-1]):
            return
        if origin := unpublished.origin(vault, path):
            if content is not None and blob_id(content) != origin.on_disk:
                return  # Edited since the copy was made.
            files.remove(file)
        elif content is None:
            return
        else:
            unpublished.prepare(vault, path)
            waiting.parent.mkdir(exist_ok=True, parents=True)
            file.rename(waiting)
        if earlier is not None:
            layout.write(vault, path, earlier)


def collect_garbage(clone: Clone) -> None:
    """dulwich's own gc deletes staged files and stashes."""
    # Each commit stores a project's whole folder listing again, so git's 6,700 loose objects is too late.
    options = _GC_OPTIONS | {"gc.cruftPacks": "true", "gc.auto": clone.config.get("gc.auto", "1000")}
    with suppress(VaultlineError):
        program.git(clone.vault, "gc", "--auto", "-q", config=options, seconds=30)
