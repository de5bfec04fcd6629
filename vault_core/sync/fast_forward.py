"""Moving the branch, the index and the files to a new commit: all of it, or none."""

import posixpath
import stat
from functools import partial

from vault_core.base.errors import VaultlineError
from vault_core.sync import conflicts, failures, index, unpublished, worktree
from vault_core.sync.batch import Outcome
from vault_core.sync.clone import Change, Clone, Entry, id_of, object_id
from vault_core.sync.filters import Filters
from vault_core.sync.record import blob_id

MAX_FILE_BYTES = 50 * 1024 * 1024


def move(clone: Clone, new: str, outcome: Outcome, *, keep_both: bool = False) -> None:
    """Refuses if an uncommitted file is in the way, or with `keep_both` makes it a conflict copy."""
    # Deletions come first, so that a file can take a folder's place. Then attributes, for the rest.
    steps = sorted(clone.diff(clone.head, new), key=lambda s: (s.new is not None, not _is_attributes(s)))
    for path, _, entry in steps:
        if not worktree.is_safe(path):
            hint = "have it removed from the remote"
            raise VaultlineError(f"the remote holds an unsafe path, {path[:80]!a}", hint)
        if (id := _file_id(entry)) and object_id(id) not in clone.store:
            raise VaultlineError(f"the content of {path} did not arrive", f"run `git fsck` in {clone.vault}")
    paths, record = [step.path for step in steps], clone.record
    deleted = {step.path for step in steps if step.new is None}
    with index.locked(clone):
        staged, was_left_out = index.read(clone, paths)
        work = _Checkout(clone, new, paths, was_left_out, outcome)
        for step in steps:
            if blocker := work.in_the_way(step, staged.get(step.path), deleted, keep_both):
                raise VaultlineError(
                    f"incoming notes are waiting, because {blocker} has uncommitted changes here",
                    f"commit that file or move it elsewhere, in {clone.vault}",
                )
        to_hide = {path: record.to_hide[path] for path in record.to_hide.keys() - paths}
        record.update(moving=[clone.head, new], to_hide=to_hide)
        for step in steps:
            work.take(step)
            if _is_attributes(step):
                work.filters = Filters(clone, paths)
        record.update(unseen=sorted({*record.unseen, *work.unseen}))
        index.update(clone, {step.path: step.new for step in steps}, work.left_out)
        clone.log_move(new)
        clone.move_branch(new)
    record.update(moving=[])
    if work.left_out:
        outcome.notices.append(
            f"{failures.one_line(', '.join(work.left_out))} was left out of the vault, as a link, "
            "a submodule, a file over 50 MB, or a name that this disk cannot hold or tell from another. "
            "Have it removed or renamed on the remote."
        )
    outcome.received = sorted({*outcome.received, *paths} - {*work.left_out})


def finish_interrupted(clone: Clone, outcome: Outcome) -> None:
    old, new = clone.record.moving or (None, None)
    if new and clone.head == old and object_id(new) in clone.store:
        move(clone, new, outcome, keep_both=True)
    clone.record.update(moving=[])


def _is_attributes(step: Change) -> bool:
    return posixpath.basename(step.path) == ".gitattributes"


def _file_id(entry: Entry | None) -> str | None:
    return entry.id if entry and stat.S_ISREG(entry.mode) else None


class _Checkout:
    def __init__(
        self, clone: Clone, new: str, paths: list[str], was_left_out: set[str], outcome: Outcome
    ) -> None:
        self.new, self.was_left_out = new, was_left_out
        self.clone, self.vault, self.sent = clone, clone.vault, clone.record.sent
        self.filters, self.notices = Filters(clone, paths), outcome.notices
        self.left_out: list[str] = []
        self.unseen: list[str] = []  # The user had deleted them, so they do not come back unasked.

    def _is_expected(self, step: Change, found: bytes) -> bool:
        """Whether replacing this content loses nothing."""
        path, theirs = step.path, _file_id(step.new)
        known = {id_of(step.old), id_of(step.new), *self.sent(path), *unpublished.made_from(self.vault, path)}
        if blob_id(found) in known or blob_id(self.filters.to_blob(path, found)) in known:
            return True
        return bool(theirs and conflicts.gives_way(self.filters, path, _file_id(step.old), found, theirs))

    def _has_moved_on(self, step: Change) -> bool:
        """Whether what comes in is our own push of a file that waits in place. Later edits build on it."""
        return id_of(step.new) in self.sent(step.path) and not unpublished.is_waiting(self.vault, step.path)

    def _has_namesake(self, step: Change, commit: str | None) -> bool:
        """Whether another of the commit's files has its place on this disk: `Plan.md` for `plan.md`."""
        if step.old and step.path not in self.was_left_out:
            return False
        other = worktree.spelling_on_disk(self.vault, step.path)
        return other != step.path and bool(self.clone.entry(commit, other))

    def in_the_way(
        self, step: Change, staged: Entry | None, deleted: set[str], keep_both: bool
    ) -> str | None:
        path = step.path
        if staged not in (step.old, step.new) and id_of(staged) not in self.sent(path):
            return path
        if not worktree.fits(path) or self._has_namesake(step, self.clone.head):
            return None
        if parent := worktree.obstacle(self.vault, path):
            return parent if step.new and parent not in deleted else None
        if _file_id(step.new) and worktree.files_under(self.vault, path) - deleted:
            return path
        # An edit beside a waiting copy is in no batch, so waiting for it to be published would never end.
        if keep_both or self._has_moved_on(step) or unpublished.is_waiting(self.vault, path):
            return None
        found = worktree.content(self.vault / path)
        return None if found is None or self._is_expected(step, found) else path

    def take(self, step: Change) -> None:
        """Bring one file up to date. A link, a submodule, or a file that is too large is left out."""
        vault, path, new, id = self.vault, step.path, step.new, _file_id(step.new)
        is_blocked = (
            not worktree.fits(path)
            or worktree.obstacle(vault, path)
            or worktree.files_under(vault, path)
            or self._has_namesake(step, self.new)
        )
        if is_blocked or (id and len(self.clone.content(id)) > MAX_FILE_BYTES):
            id = None
        if new and not id:
            self.left_out.append(path)
        if is_blocked:
            return
        found = worktree.content(vault / path)
        if found is None:
            is_ours = self.sent(path) or unpublished.is_waiting(vault, path)
            if id and step.old and path not in self.was_left_out and not is_ours:
                self.unseen.append(path)
                return
        elif not self._is_expected(step, found):
            if self._has_moved_on(step):
                return
            self.notices.append(f"{path} was replaced. Your own text of it is in a conflict copy beside it.")
        data = self.filters.to_file(path, id) if id else None
        worktree.put(vault, path, data, new.mode if new else 0, partial(self._is_expected, step))
