"""Publishing a batch as one commit on the remote's tip. The commit is kept only if the remote takes it."""

import random
import stat
import time
from dataclasses import replace

from dulwich.objects import Blob

from vault_core.base.errors import VaultlineError
from vault_core.notes import layout
from vault_core.sync import commits, conflicts, incoming, problems, unpublished
from vault_core.sync.batch import Batch, Outcome
from vault_core.sync.clone import Clone, Entry, id_of
from vault_core.sync.filters import Filters
from vault_core.sync.record import Delivery, blob_id
from vault_core.sync.transport import MovedError, Remote

MAX_PAUSE = 5.0
MAX_STALLS = 3  # Races lost with no winner in sight, as when the remote has a stale lock.
# What git says when a rival push holds the branch, or has just moved it.
_CONTENTION = ("failed to update ref", "failed to lock", "cannot lock ref", "incorrect old value")


class CancelledError(Exception):
    pass


def publish(
    clone: Clone, remote: Remote, batch: Batch, outcome: Outcome, tip: str | None, until: float
) -> None:
    """Try again for as long as we only lose races. A refusal with the tip unchanged is final."""
    blobs = commits.blobs(clone, batch, outcome, to_publish=True)
    for path in blobs.keys() & clone.record.unseen:
        # The deletion was of an older version, and an edit beats a deletion.
        if blobs[path] is None and (edit := clone.entry(clone.head, path)):
            layout.write(clone.vault, path, Filters(clone, [path]).to_file(path, edit.id))
            del blobs[path]
    losses = stalls = 0
    while True:
        started = time.monotonic()
        try:
            outcome.published = _attempt(clone, remote, batch, blobs, tip)
            return
        except MovedError as error:
            refusal = str(error)
        finally:
            clone.drop_new_objects()
        losses += 1
        took, left = time.monotonic() - started, max(0, until - time.monotonic())
        if left < 4 * took and not refusal:
            raise VaultlineError("the remote was too busy to take our notes", "run `vaultline sync` again")
        if is_race := not refusal or any(sign in refusal for sign in _CONTENTION):
            time.sleep(random.uniform(0, min(MAX_PAUSE, took * 2**losses, left / 4)))
        earlier, tip = tip, incoming.fetch(clone, remote)
        stalls = stalls + 1 if tip == earlier else 0
        if stalls > (MAX_STALLS if is_race else 0):
            raise problems.refused(clone.upstream, refusal or "its push and fetch addresses disagree")


def _attempt(
    clone: Clone, remote: Remote, batch: Batch, blobs: dict[str, Blob | None], tip: str | None
) -> list[str]:
    record, base = clone.record, clone.merge_base(clone.head, tip)
    if blobs and clone.head and base is None:
        # Publishing now would give the remote a history that the user's `git pull` refuses.
        raise incoming.users_commits_first(clone, tip)
    changes: dict[str, Entry | None] = {}
    deliveries = {}
    for path, blob in blobs.items():
        origin, earlier = unpublished.origin(clone.vault, path), record.delivered.get(path)
        sent, version = earlier.versions if earlier else [], blob_id(batch.changes[path])
        id = blob.id.decode() if blob else None
        shared = id_of(clone.entry(base, path))
        before = [None, *origin.committed] if origin and origin.id else [shared]
        is_unchanged = sent[-1] == version if sent else id == shared
        if not is_unchanged:
            changes |= resolve(clone, path, blob, [*sent, *before], tip)
        sent = [*(known for known in sent if known not in (id, version)), id, version]
        deliveries[path] = Delivery("", sent, origin.id if origin else None)

    commit = commits.write(clone, [tip], changes, commits.summary(changes)) if changes else tip
    deliveries = {path: replace(delivery, commit=commit or "") for path, delivery in deliveries.items()}

    def about_to_send() -> None:
        record.unanswered = deliveries
        clone.save()
        if batch.is_cancelled():  # After the save: see `cancel`.
            record.unanswered = {}
            clone.save()
            raise CancelledError

    refusal = ""
    if commit and changes and not (refusal := remote.push(clone.upstream, commit, about_to_send)):
        clone.keep_new_objects(commit)
        incoming.remember(clone, clone.upstream, commit)
    if not refusal:
        record.delivered |= deliveries
    record.unanswered = {}
    clone.save()
    if refusal:
        raise MovedError(refusal)
    return sorted(changes)


def resolve(
    clone: Clone, path: str, ours: Blob | None, before: list[str | None], tip: str | None
) -> dict[str, Entry | None]:
    """The change to make on `tip` so that it holds our version too. An edit beats a deletion.

    `before` has the versions that ours builds on, ending with the one that both sides began from.
    """
    theirs, id = clone.entry(tip, path), ours.id.decode() if ours else None
    if id_of(theirs) == id:
        return {}
    if theirs and theirs.id in before:
        return {path: commits.stored(clone, ours, theirs)}
    if not ours or not id:
        return {}
    if theirs is None:
        return {path: commits.stored(clone, ours, None)}
    if stat.S_ISREG(theirs.mode):
        filters = Filters(clone, [path])
        clone.store.add_object(ours)
        earlier = filters.to_file(path, before[-1]) if before[-1] else None
        if conflicts.gives_way(path, earlier, filters.to_file(path, id), filters.to_file(path, theirs.id)):
            return {}
    copy = conflicts.copy_name(path, id)
    return {} if clone.entry(tip, copy) else {copy: commits.stored(clone, ours, None)}
