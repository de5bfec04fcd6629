"""The steps of a local commit and of an exchange, in order, and the frame that every job runs in."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress

from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.notes import layout
from vault_core.sync import (
    bounded,
    commits,
    erasing,
    fast_forward,
    gitlocks,
    history,
    incoming,
    index,
    publishing,
    repository,
)
from vault_core.sync.batch import Batch, Outcome
from vault_core.sync.clone import Clone, id_of, opened
from vault_core.sync.record import SEEN

Job = Callable[[Clone, Batch, Outcome], None]

# Without these, gc takes ref locks, and a kill would leave them behind.
_GC_OPTIONS = {
    "gc.autoDetach": "false",
    "gc.packRefs": "false",
    "gc.reflogExpire": "never",
    "gc.reflogExpireUnreachable": "never",
    "gc.writeCommitGraph": "false",
}


def work(job: Job, batch: Batch, seconds: float) -> Outcome:
    """Finish what a kill interrupted, erase, and do the job. Runs in `bounded`'s child."""
    vault, outcome, until = batch.vault, Outcome(), time.monotonic() + seconds - 2 * bounded.GRACE
    # The caller's lock is not enough: when a caller is killed, its child lives a moment longer.
    lock = locks.held(f"git-{folders.name_for(os.path.realpath(vault))}", max(0, until - time.monotonic()))
    try:
        with lock, opened(vault) as clone:
            clone.until, before = until, (clone.head, clone.ref(SEEN))
            gitlocks.clear_stale(clone.git_folder)
            repository.prepare(vault)
            try:
                clone.drop_new_objects()
                erasing.purge(clone)
                fast_forward.finish_interrupted(clone, outcome)
                outcome.notices += erasing.erase(clone, batch.erase)
                job(clone, batch, outcome)
            finally:
                shutil.rmtree(clone.scratch, ignore_errors=True)
            if (clone.head, clone.ref(SEEN)) != before:
                _collect_garbage(clone)
    except (OSError, VaultlineError) as error:
        outcome.note_problem(explain(error))
    except bounded.Stopped:
        problem = f"{'git' if job is commit else 'the remote'} did not answer within {seconds:.0f} s"
        outcome.note_problem(VaultlineError(problem, "check your connection, then run `vaultline sync`"))
    return outcome


def commit(clone: Clone, batch: Batch, outcome: Outcome) -> None:
    """Commit exactly the batch, whatever else is staged."""
    outcome.done = not batch.changes
    if outcome.done:
        return
    clone.require_idle()
    blobs = commits.blobs(clone, batch, outcome, to_publish=False)
    entries = {path: clone.add_file(blob, clone.entry(clone.head, path)) for path, blob in blobs.items()}
    new = commits.write_sealed(clone, clone.head, entries)
    if new and new != clone.head:
        with index.locked(clone):
            if batch.is_cancelled():
                return
            # Until the reflog names the commit, a later erase could not find what a kill left of it.
            clone.record.update(to_purge=clone.new_objects())
            clone.keep_new_objects(new)
            clone.log_move(new)
            clone.record.update(to_purge=[])
            # Index first: a kill in between leaves a staged note, where the other order stages its deletion.
            index.update(clone, entries)
            clone.move_branch(new)
    outcome.done = True


def exchange(clone: Clone, batch: Batch, outcome: Outcome) -> None:
    # Finishing a checkout may have replaced a file since it was read. Any edit is in a conflict copy.
    for path in batch.changes.keys() & outcome.received:
        if files.read(clone.vault / layout.current_path(clone.vault, path)) != batch.changes[path]:
            del batch.changes[path]
    outcome.done = not batch.changes
    if "remote.origin.url" not in clone.config:
        if batch.changes:
            raise VaultlineError("the vault has no remote named origin", "run `vaultline scope shared URL`")
        return
    clone.require_idle()
    if not clone.configured_upstream and not clone.ref(SEEN):
        incoming.fetch(clone)  # An origin added by hand may be a slip: check it before anything moves.
    _take_commits_off(clone)
    tip = incoming.fetch(clone)
    if batch.changes and not batch.is_cancelled():
        try:
            publishing.publish(clone, batch, outcome, tip)
        except VaultlineError as error:
            outcome.note_problem(error)  # Someone who may not push still gets the team's notes.

    incoming.follow(clone, clone.ref(SEEN), outcome)
    ours = batch.changes.keys() & outcome.published
    outcome.received = [path for path in outcome.received if path not in ours]


def _take_commits_off(clone: Clone) -> None:
    """Undo our unpushed commits, so that no `git push` can carry them. `unpublished.tidy` moves the files."""
    ours, below = commits.ours_on_top(clone, set(history.ahead_of_origin(clone)))
    if not ours:
        return
    changes = clone.diff(below, clone.head)
    with index.locked(clone):
        earlier = {path: id_of(old) for path, old, new in changes if new}
        clone.record.update(to_hide=clone.record.to_hide | earlier)
        staged = index.read(clone, [change.path for change in changes])[0]
        index.update(clone, {path: old for path, old, new in changes if staged.get(path) == new})
        clone.log_move(below)
        clone.move_branch(below)


def _collect_garbage(clone: Clone) -> None:
    """dulwich's own gc deletes staged files and stashes."""
    # Each commit stores a project's whole folder listing again, so git's 6,700 loose objects is too late.
    options = _GC_OPTIONS | {"gc.cruftPacks": "true", "gc.auto": clone.config.get("gc.auto", "1000")}
    with suppress(VaultlineError, bounded.Stopped):
        clone.git("gc", "--auto", "-q", config=options, seconds=30)
