"""Moving the branch, the index and the files to a new commit: all of it, or none."""

import posixpath
import stat
from dataclasses import dataclass, field
from functools import partial

from dulwich.objects import Blob

from vault_core.base.errors import VaultlineError
from vault_core.sync import conflicts, index, unpublished, worktree
from vault_core.sync.clone import Change, Clone, Entry, id_of, object_id
from vault_core.sync.filters import Filters
from vault_core.sync.record import blob_id

MAX_FILE_BYTES = 50 * 1024 * 1024


@dataclass
class Result:
    changed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    set_aside: list[str] = field(default_factory=list)  # Their uncommitted text is now in a conflict copy.


def move(clone: Clone, new: str, *, keep_both: bool = False) -> Result:
    """Refuses if an uncommitted file is in the way, or with `keep_both` makes it a conflict copy."""
    steps = _steps(clone, new)
    paths = [step.path for step in steps]
    deleted = {step.path for step in steps if step.new is None}
    work = _Checkout(clone, paths, keep_both)
    with index.locked(clone):
        staged, was_left_out = index.read(clone, paths)
        for step in steps:
            if blocker := work.in_the_way(step, staged.get(step.path), deleted):
                raise VaultlineError(
                    f"incoming notes are waiting, because {blocker} has uncommitted changes here",
                    f"commit that file or move it elsewhere, in {clone.vault}",
                )
        clone.record.moving = [clone.head, new]
        clone.save()
        for step in steps:
            work.take(step, step.path in was_left_out)
            if _is_attributes(step):
                work.filters = Filters(clone, paths)
        index.update(clone, {step.path: step.new for step in steps}, work.result.left_out)
        clone.log_move(new)
        clone.move_branch(new)
    clone.record.moving = []
    clone.save()
    return work.result


def finish_interrupted(clone: Clone) -> None:
    if not clone.record.moving:
        return
    old, new = clone.record.moving
    if new and clone.head == old and object_id(new) in clone.store:
        move(clone, new, keep_both=True)
    else:
        clone.record.moving = []
        clone.save()


def _is_attributes(step: Change) -> bool:
    return posixpath.basename(step.path) == ".gitattributes"


def _file_id(entry: Entry | None) -> str | None:
    return entry.id if entry and stat.S_ISREG(entry.mode) else None


def _steps(clone: Clone, new: str) -> list[Change]:
    """Deletions come first, so that a file can take a folder's place. Then attributes, for the rest."""
    steps = clone.diff(clone.head, new)
    for step in steps:
        if not worktree.is_safe(step.path):
            raise VaultlineError(
                f"the remote holds an unsafe path, {step.path[:80]!a}", "have it removed from the remote"
            )
        if (id := _file_id(step.new)) and object_id(id) not in clone.store:
            raise VaultlineError(
                f"the content of {step.path} did not arrive", f"run `git fsck` in {clone.vault}"
            )
    return sorted(steps, key=lambda step: (step.new is not None, not _is_attributes(step)))


class _Checkout:
    def __init__(self, clone: Clone, paths: list[str], keep_both: bool) -> None:
        self.clone, self.vault, self.keep_both = clone, clone.vault, keep_both
        self.filters, self.result = Filters(clone, paths), Result()

    def _sent(self, path: str) -> list[str | None]:
        delivery = self.clone.record.delivered.get(path)
        return delivery.versions if delivery else []

    def _is_expected(self, step: Change, found: bytes) -> bool:
        """Whether replacing this content loses nothing."""
        path, origin = step.path, unpublished.origin(self.vault, step.path)
        known = {id_of(step.old), id_of(step.new), *self._sent(path), origin.on_disk if origin else None}
        if blob_id(found) in known or blob_id(self.filters.to_blob(path, found)) in known:
            return True
        before, theirs = _file_id(step.old), _file_id(step.new)
        return theirs is not None and conflicts.gives_way(
            path,
            self.filters.to_file(path, before) if before else None,
            found,
            self.filters.to_file(path, theirs),
        )

    def _has_moved_on(self, step: Change) -> bool:
        """Whether what comes in is our own push of a file that waits in place. Later edits build on it."""
        return id_of(step.new) in self._sent(step.path) and not unpublished.origin(self.vault, step.path)

    def in_the_way(self, step: Change, staged: Entry | None, deleted: set[str]) -> str | None:
        path = step.path
        if staged not in (step.old, step.new) and id_of(staged) not in self._sent(path):
            return path
        if not worktree.fits(path):
            return None
        if parent := worktree.obstacle(self.vault, path):
            return parent if step.new and parent not in deleted else None
        if _file_id(step.new) and worktree.files_under(self.vault, path) - deleted:
            return path
        # An edit beside a waiting copy is in no batch, so waiting for it to be published would never end.
        if self.keep_both or self._has_moved_on(step) or unpublished.origin(self.vault, path):
            return None
        found = worktree.content(self.vault / path)
        return None if found is None or self._is_expected(step, found) else path

    def take(self, step: Change, was_left_out: bool) -> None:
        """Bring one file up to date. A link, a submodule, or a file that is too large is left out."""
        vault, path, new = self.vault, step.path, step.new
        id = _file_id(new)
        has_room = worktree.fits(path) and not (
            worktree.obstacle(vault, path) or worktree.files_under(vault, path)
        )
        if not has_room or not id or len(self.clone.read(id, Blob).data) > MAX_FILE_BYTES:
            id = None
        (self.result.left_out if new and not id else self.result.changed).append(path)
        if not has_room:
            return
        found = worktree.content(vault / path)
        if found is None:
            is_ours = self._sent(path) or unpublished.origin(vault, path)
            if id and step.old and not was_left_out and not is_ours:
                self.clone.record.unseen.append(
                    path
                )  # The user deleted it, so it does not come back unasked.
                return
        elif not self._is_expected(step, found):
            if self._has_moved_on(step):
                return
            self.result.set_aside.append(path)
        data = self.filters.to_file(path, id) if id else None
        worktree.put(vault, path, data, new.mode if new else 0, partial(self._is_expected, step))
