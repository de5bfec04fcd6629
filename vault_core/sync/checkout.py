"""Moving the branch, the index and the files to a new commit: all of it, or none."""

import stat
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from vault_core.sync import conflicts, index, objects, worktree
from vault_core.sync.clone import Clone
from vault_core.sync.objects import Entry
from vault_core.system.errors import VaultlineError

MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_PATHS = 200_000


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
            if blocker := _in_the_way(clone, staged, step, deleted, keep_both):
                raise VaultlineError(
                    f"incoming notes are waiting, because {blocker} has uncommitted changes here",
                    f"commit, move or restore that file in {clone.vault}",
                )
        clone.record.moving = [old, new]
        clone.save()
        result = Result()
        for step in steps:
            left_out = _take(clone, step, was_left_out=staged.is_left_out(step.path))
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
    trees = clone.tree(old), clone.tree(new)
    # A few small trees that name each other many times can stand for billions of paths.
    if next(islice(clone.objects.diff_with_folders(*trees), MAX_PATHS, None), None):
        raise VaultlineError(
            f"the remote changed more than {MAX_PATHS:,} paths", "check that origin is the vault's remote"
        )
    steps = [Step(*change) for change in clone.objects.diff(*trees)]
    for step in steps:
        if not worktree.is_safe(step.path):
            raise VaultlineError(
                f"the remote holds an unsafe path, {step.path[:80]!a}", "have it removed from the remote"
            )
    return sorted(steps, key=lambda step: step.new is not None)


def _is_expected(clone: Clone, step: Step, found: bytes) -> bool:
    known = {entry.id for entry in (step.old, step.new) if entry}
    if (
        objects.id_of("blob", found) in known
        or objects.id_of("blob", clone.to_blob(step.path, found)) in known
    ):
        return True
    if step.old or not step.new or not stat.S_ISREG(step.new.mode):
        return False
    return conflicts.adds_nothing(step.path, found, clone.to_file(step.path, clone.objects.read(step.new.id)))


def _in_the_way(
    clone: Clone, staged: index.Index, step: Step, deleted: set[str], keep_both: bool
) -> str | None:
    if staged.get(step.path) not in (step.old, step.new):
        return step.path
    if not worktree.fits(step.path):
        return None
    if parent := worktree.obstacle(clone.vault, step.path):
        return parent if step.new and parent not in deleted else None
    file = clone.vault / step.path
    if worktree.kind(file) == stat.S_IFDIR and step.new and stat.S_ISREG(step.new.mode):
        inside = (item for item in file.rglob("*") if worktree.kind(item) != stat.S_IFDIR)
        return (
            step.path if any(str(item.relative_to(clone.vault)) not in deleted for item in inside) else None
        )
    found = worktree.content(file)
    return None if found is None or keep_both or _is_expected(clone, step, found) else step.path


def _take(clone: Clone, step: Step, *, was_left_out: bool) -> bool:
    """Bring one file up to date. True when it is left out: a link, a submodule, too large or too long."""
    if not worktree.fits(step.path) or worktree.obstacle(clone.vault, step.path):
        return step.new is not None
    file, data = clone.vault / step.path, None
    if step.new and stat.S_ISREG(step.new.mode):
        blob = clone.objects.read(step.new.id)
        data = clone.to_file(step.path, blob) if len(blob) <= MAX_FILE_BYTES else None
    if data is not None and worktree.kind(file) == stat.S_IFDIR:
        for folder in (*sorted(file.rglob("*"), reverse=True), file):
            folder.rmdir()
    deleted_by_user = step.old and not was_left_out and not worktree.kind(file)
    if data is None or not deleted_by_user:
        mode = step.new.mode if step.new else 0
        worktree.put(clone.vault, step.path, data, mode, partial(_is_expected, clone, step))
    return step.new is not None and data is None
