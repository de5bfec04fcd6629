"""Publishing a batch as one commit on the remote's tip. The commit is kept only if the remote takes it."""

import random
import stat
import time

from dulwich.objects import Blob

from vault_core.base.errors import VaultlineError
from vault_core.notes import layout
from vault_core.sync import commits, conflicts, failures, incoming, transport, unpublished, worktree
from vault_core.sync.batch import Batch, Outcome
from vault_core.sync.clone import Clone, Entry, id_of
from vault_core.sync.filters import Filters
from vault_core.sync.record import Push, blob_id

MAX_PAUSE = 5.0
MAX_STALLS = 3  # Races lost with no winner in sight, as when the remote has a stale lock.
# What git says when a rival push holds the branch, or has just moved it.
_CONTENTION = ("failed to update ref", "failed to lock", "cannot lock ref", "incorrect old value")


def publish(clone: Clone, batch: Batch, outcome: Outcome, tip: str | None) -> None:
    """Try again for as long as we only lose races. A refusal with the tip unchanged is final."""
    blobs = commits.blobs(clone, batch, outcome, to_publish=True)
    for path in blobs.keys() & clone.record.unseen:
        # The deletion was of an older version, and an edit beats a deletion.
        if blobs[path] is None and (edit := clone.entry(clone.head, path)):
            layout.write(clone.vault, path, Filters(clone, [path]).to_file(path, edit.id))
            del blobs[path]
    losses = stalls = 0
    while not batch.is_cancelled() and not _brings_filters(clone, batch, tip):
        started = time.monotonic()
        try:
            outcome.published, outcome.done = _attempt(clone, batch, blobs, tip), True
            return
        except transport.NotTakenError as error:
            refusal = str(error)
            sent = list(clone.record.unanswered) if refusal else []
            clone.record.update(unanswered={}, in_vain=sorted({*clone.record.in_vain, *sent}))
        except failures.TurnedAwayError:
            clone.record.update(unanswered={})
            raise
        finally:
            clone.drop_new_objects()
        losses += 1
        took, left = time.monotonic() - started, max(0, clone.until - time.monotonic())
        if left < 4 * took and not refusal:
            raise VaultlineError("the remote was too busy to take our notes", "run `vaultline sync` again")
        if is_race := not refusal or any(sign in refusal for sign in _CONTENTION):
            time.sleep(random.uniform(0, min(MAX_PAUSE, took * 2**losses, left / 4)))
        earlier, tip = tip, incoming.fetch(clone)
        stalls = stalls + 1 if tip == earlier else 0
        if stalls > (MAX_STALLS if is_race else 0):
            reason = failures.one_line(refusal or "its push and fetch addresses disagree")
            raise VaultlineError(
                f"the remote refused the push to {clone.upstream} ({reason})",
                f"ask for the right to push to {clone.upstream}, then run `vaultline sync`",
            )


def _brings_filters(clone: Clone, batch: Batch, tip: str | None) -> bool:
    """The batch waits for a new filter, which may encrypt, as it applies only once it is checked out."""
    base = clone.merge_base(clone.head, tip)
    folders = {f"{folder}/" for path in batch.changes for folder in worktree.parents(path)}
    for path in (f"{folder}.gitattributes" for folder in ("", *folders)):
        new = clone.entry(tip, path)
        if new and new != clone.entry(base, path) and b"filter" in clone.content(new.id):
            return True
    return False


def _attempt(clone: Clone, batch: Batch, blobs: dict[str, Blob | None], tip: str | None) -> list[str]:
    vault, record, base = clone.vault, clone.record, clone.merge_base(clone.head, tip)
    if blobs and clone.head and base is None:
        # Publishing now would give the remote a history that the user's `git pull` refuses.
        raise incoming.users_commits_first(clone, tip)
    changes: dict[str, Entry | None] = {}
    versions = {}
    for path, blob in blobs.items():
        sent, shared = record.sent(path), id_of(clone.entry(base, path))
        id, on_disk = blob.id.decode() if blob else None, blob_id(batch.changes[path])
        began_from = unpublished.made_from(vault, path) if unpublished.is_waiting(vault, path) else [shared]
        is_unchanged = sent[-1] == on_disk if sent else id == shared
        if not is_unchanged:
            changes |= resolve(clone, path, blob, tip, shared, [*sent, *began_from])
        versions[path] = [*(known for known in sent if known not in (id, on_disk)), id, on_disk]

    commit = commits.write(clone, [tip], changes, commits.summary(changes)) if changes else tip
    pushes = {path: Push(commit, versions[path]) for path in versions}

    def about_to_send() -> None:
        record.update(unanswered=pushes)
        if batch.is_cancelled():  # After the update: see `cancel`.
            raise transport.NotTakenError("")

    if commit and changes:
        transport.push(clone, commit, about_to_send)
        clone.keep_new_objects(commit)
        incoming.remember(clone, clone.upstream, commit)
    in_vain = [path for path in record.in_vain if path not in pushes]
    record.update(delivered=record.delivered | pushes, unanswered={}, in_vain=in_vain)
    return sorted(changes)


def resolve(
    clone: Clone, path: str, ours: Blob | None, tip: str | None, shared: str | None, known: list[str | None]
) -> dict[str, Entry | None]:
    """The change to make on `tip` so that it holds our version too. An edit beats a deletion.

    Both sides began from `shared`, and ours may replace any of the `known` versions.
    """
    theirs = clone.entry(tip, path)
    if id_of(theirs) == (ours.id.decode() if ours else None):
        return {}
    if theirs is None or theirs.id in known:
        return {path: clone.add_file(ours, theirs)}
    if ours is None:
        return {}
    if stat.S_ISREG(theirs.mode):
        clone.add_file(ours)
        filters = Filters(clone, [path])
        if conflicts.gives_way(filters, path, shared, filters.to_file(path, ours.id.decode()), theirs.id):
            return {}
    copy = conflicts.copy_name(path, ours.data)
    return {} if clone.entry(tip, copy) else {copy: clone.add_file(ours)}
