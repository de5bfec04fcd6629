"""Moving the branch, the index and the files to a new commit: all of it, or none."""

from dataclasses import dataclass, field
from functools import partial

from vault_core.base.errors import VaultlineError
from vault_core.sync import conflicts, index, objects, worktree
from vault_core.sync.clone import Clone
from vault_core.sync.objects import Entry

MAX_FILE_BYTES = 50 * 1024 * 1024


@dataclass
class Step:
    path: str
    old: Entry | None
    new: Entry | None


@dataclass
class Result:
    changed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def move(clone: Clone, old: str | None, new: str, *, keep_both: bool = False) -> Result:
    """Refuses if an uncommitted file is in the way, or with `keep_both` makes it a conflict copy."""
    steps = _steps(clone, old, new)
    with index.locked(clone.git_folder) as staged, clone.branch_at(old) as move_branch:
        deleted = {step.path for step in steps if step.new is None}
        for step in steps:
            is_staged = staged.get(step.path) not in (step.old, step.new)
            if blocker := step.path if is_staged else _in_the_way(clone, step, deleted, keep_both):
                raise VaultlineError(
                    f"incoming notes are waiting, because {blocker} has uncommitted changes here",
                    f"commit, move or restore that file in {clone.vault}",
                )
        clone.record.moving = [old, new]
        clone.save()
        result = Result()
        for step in steps:
            left_out = _take(clone, step, new, was_left_out=staged.is_left_out(step.path))
            staged.set(step.path, step.new, left_out=left_out)
            (result.left_out if left_out else result.changed).append(step.path)
        staged.write()
        move_branch(new)
    clone.record.moving = []
    clone.save()
    return result


def finish_interrupted(clone: Clone) -> None:
    if not clone.record.moving:
        return
    old, new = clone.record.moving
    if new and clone.head() == old and new in clone.objects:
        move(clone, old, new, keep_both=True)
    else:
        clone.record.moving = []
        clone.save()


def _steps(clone: Clone, old: str | None, new: str) -> list[Step]:
    """Deletions come first, so that a file can take the place of a folder."""
    steps = [Step(*change) for change in clone.objects.diff(clone.tree(old), clone.tree(new))]
    for step in steps:
        if not worktree.is_safe(step.path):
            raise VaultlineError(
                f"the remote holds an unsafe path, {step.path[:80]!a}", "have it removed from the remote"
            )
        if step.new and step.new.is_file and step.new.id not in clone.objects:
            raise VaultlineError(
                f"the content of {step.path} did not arrive", f"run `git fsck` in {clone.vault}"
            )
    return sorted(steps, key=lambda step: step.new is not None)


def _is_expected(clone: Clone, step: Step, found: bytes) -> bool:
    """Whether replacing this content loses nothing."""
    known = {entry.id for entry in (step.old, step.new) if entry}
    if objects.id_of("blob", found) in known:
        return True
    if objects.id_of("blob", clone.to_blob(step.path, found)) in known:
        return True
    if step.old or not step.new or not step.new.is_file:
        return False
    return conflicts.adds_nothing(step.path, found, clone.to_file(step.path, step.new.id))


def _in_the_way(clone: Clone, step: Step, deleted: set[str], keep_both: bool) -> str | None:
    if not worktree.fits(step.path):
        return None
    if parent := worktree.obstacle(clone.vault, step.path):
        return parent if step.new and parent not in deleted else None
    if step.new and step.new.is_file and worktree.files_under(clone.vault, step.path) - deleted:
        return step.path
    found = worktree.content(clone.vault / step.path)
    return None if found is None or keep_both or _is_expected(clone, step, found) else step.path


def _take(clone: Clone, step: Step, commit: str, *, was_left_out: bool) -> bool:
    """Bring one file up to date. True when it is left out: a link, a submodule, too large, or no room."""
    vault, path, new = clone.vault, step.path, step.new
    if not worktree.fits(path) or worktree.obstacle(vault, path) or worktree.files_under(vault, path):
        return new is not None
    is_expected = partial(_is_expected, clone, step)
    if not new or not new.is_file or len(clone.objects.read(new.id)) > MAX_FILE_BYTES:
        worktree.put(vault, path, None, 0, is_expected)
        return new is not None
    deleted_by_user = step.old and not was_left_out and not worktree.kind(vault / path)
    if not deleted_by_user:
        worktree.put(vault, path, clone.to_file(path, new.id, clone.tree(commit)), new.mode, is_expected)
    return False
