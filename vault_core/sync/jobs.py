"""The steps of a local commit and of an exchange, in order, and the frame that every job runs in."""

import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from vault_core import locks
from vault_core.base import folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.sync import (
    bounded,
    checkout,
    commits,
    erasing,
    gitlocks,
    history,
    incoming,
    index,
    problems,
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


def run(job: Job, batch: Batch, seconds: float, *, any_repository: bool = False) -> Outcome:
    """In a child process. A folder that only gets files has nothing to be done."""
    vault, outcome = batch.vault, Outcome()
    try:
        os.stat(vault)
        if os.path.lexists(vault / ".git") and not repository.git_folder(vault):
            hint = f"run `git init` in {vault}, which keeps every file"
            raise VaultlineError(f"{vault / '.git'} is damaged: it has no HEAD", hint)
        if not (any_repository or repository.is_vault_repository(vault)):
            return Outcome(done=True)
        outcome = bounded.run(partial(work, job, batch, seconds), seconds)
    except (OSError, VaultlineError) as error:
        outcome.note_problem(explain(error))
    return outcome


def work(job: Job, batch: Batch, seconds: float) -> Outcome:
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
                checkout.finish_interrupted(clone)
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
    outcome.notices += erasing.erase(clone, batch.erase)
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
    outcome.notices += erasing.erase(clone, batch.erase)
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

    result = incoming.follow(clone, clone.ref(SEEN))
    outcome.received = sorted(set(result.changed) - (batch.changes.keys() & outcome.published))
    if result.left_out:
        outcome.notices.append(
            f"{problems.one_line(', '.join(result.left_out))} was left out of the vault, as a link, "
            "a submodule, a file over 50 MB or an unusable name. Have it removed from the remote."
        )
    for path in result.set_aside:
        outcome.notices.append(
            f"{path} was edited while a newer version waited. The edit is in a conflict copy beside it."
        )


def _take_commits_off(clone: Clone) -> None:
    """Undo our unpushed commits, so that no `git push` can carry them. `unpublished.tidy` moves the files."""
    ours, below = commits.ours_on_top(clone, set(history.ahead_of_origin(clone)))
    if not ours:
        return
    changes = clone.diff(below, clone.head)
    with index.locked(clone):
        clone.record.update(to_hide={path: id_of(old) for path, old, new in changes if new})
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
