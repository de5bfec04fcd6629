"""Erasing the unpublished versions of a file from our commits, the index, our reflog and the object store."""

import glob
import os
import posixpath
import shutil
from collections.abc import Collection
from pathlib import Path

from vault_core.base import copies, files
from vault_core.sync import commits, gitlocks, history, index
from vault_core.sync.clone import REFLOG_MESSAGE, Clone, id_of

_EVERYWHERE = ("--all", "--reflog")


def erase(clone: Clone, paths: Collection[str]) -> list[str]:
    """Returns a notice for each path whose text something of the user's still holds. Safe to repeat."""
    if not (paths := {*paths, *clone.record.withdrawing}):
        return []
    found = _versions(clone, paths)
    if ours := {id: versions for id, versions in found.items() if commits.is_ours(clone, id)}:
        _rewrite(clone, ours)
        purge(clone)
        found = _versions(clone, paths)
    clone.record.update(withdrawing=[])
    held = {version for versions in found.values() for version in versions.items()}
    staged = index.read(clone, paths)[0]
    held |= {(path, staged[path].id) for path in paths if path in staged}
    return [
        f"Your own commits, stashes, staged files or reflog in {clone.vault} still hold unpublished text of "
        f"{path}. Vaultline does not change those."
        for path in sorted({path for path, id in held if not _was_pushed(clone, path, id)})
    ]


def _was_pushed(clone: Clone, path: str, id: str) -> bool:
    return bool(
        clone.git(
            "log", "-1", "--format=%H", f"--find-object={id}", *history.PUSHED, "--", f":(literal){path}"
        )
    )


def _versions(clone: Clone, paths: Collection[str]) -> dict[str, dict[str, str]]:
    """The blobs that each unpushed commit gave to these paths or to their conflict copies."""
    patterns = [":(glob){}*{}".format(*posixpath.splitext(glob.escape(path))) for path in paths]
    found = {}
    for id in clone.commits("--full-history", *_EVERYWHERE, "--not", *history.PUSHED, "--", *patterns):
        changes = commits.changes_of(clone, id).items()
        versions = {
            path: new.id for path, new in changes if new and (path in paths or _original(path) in paths)
        }
        if versions:
            found[id] = versions
    return found


def _original(path: str) -> str:
    stem, suffix = posixpath.splitext(path)
    return copies.original(stem) + suffix


def _rewrite(clone: Clone, versions: dict[str, dict[str, str]]) -> None:
    """Make the branch again without these versions, and note all that held them for `purge`."""
    unpushed = clone.commits(*_EVERYWHERE, "--not", *history.PUSHED)
    holders = set(versions)
    for id in reversed(unpushed):
        if clone.parent(id) in holders and commits.is_ours(clone, id):
            holders.add(id)

    stale, tip = commits.ours_on_top(clone, holders)
    for id in reversed(stale):
        changes = commits.changes_of(clone, id)
        kept = {path: entry for path, entry in changes.items() if path not in versions.get(id, {})}
        tip = commits.write_sealed(clone, tip, kept, clone.commit(id).author_time)

    objects = set(holders)
    for id in holders:
        objects.update(new.id for _, _, new in clone.diff(clone.parent(id), id, folders=True) if new)
    erased = {version for added in versions.values() for version in added.items()}
    with index.locked(clone):
        staged = index.read(clone, {path for path, _ in erased})[0]
        restored = {path: clone.entry(tip, path) for path, id in erased if id_of(staged.get(path)) == id}
        index.update(clone, restored)
        clone.record.update(to_purge=sorted(objects.union(clone.new_objects())))
        clone.keep_new_objects(tip or "")
        clone.move_branch(tip)


def purge(clone: Clone) -> None:
    """Delete the objects in `to_purge`, apart from those that a ref, the index or the user's reflog needs."""
    if not (doomed := set(clone.record.to_purge)):
        return
    for name in ("HEAD", clone.branch_ref):
        _drop_our_reflog_entries(clone, name, doomed)
    options = ("--objects", "--no-object-names", "--indexed-objects", "--missing=allow-promisor")
    doomed.difference_update(clone.git("rev-list", *_EVERYWHERE, *options).decode().split())
    objects = clone.git_folder / "objects"
    if doomed:
        # These caches would name what is gone. Git does without them, and makes them again.
        shutil.rmtree(objects / "info" / "commit-graphs", ignore_errors=True)
        files.remove(objects / "info" / "commit-graph")
        for pack in list(objects.glob("pack/pack-*.pack")):
            _repack_without(clone, pack, doomed)
    for id in doomed:
        files.remove(objects / id[:2] / id[2:])
    clone.record.update(to_purge=[])


def _drop_our_reflog_entries(clone: Clone, name: str, doomed: set[str]) -> None:
    def is_doomed(line: bytes) -> bool:
        return line.endswith(b"\t%s\n" % REFLOG_MESSAGE) and not doomed.isdisjoint(
            os.fsdecode(line).split()[:2]
        )

    if (log := clone.git_folder / "logs" / name).exists():
        with gitlocks.held(clone.git_folder, name), log.open("rb") as lines:
            files.write(log, b"".join(line for line in lines if not is_doomed(line)), 0o666)


def _repack_without(clone: Clone, pack: Path, doomed: set[str]) -> None:
    """Every other object is kept, reachable or not. Git packs them, as dulwich would lose the deltas."""
    if not (listing := files.read(pack.with_suffix(".idx"))):
        return
    ids = [row.split()[1] for row in clone.git("show-index", stdin=listing).decode().splitlines()]
    if doomed.isdisjoint(ids):
        return
    if kept := "".join(f"{id}\n" for id in ids if id not in doomed):
        clone.git("pack-objects", "-q", str(pack.with_name("pack")), stdin=kept.encode())
    for file in (*pack.parent.glob("multi-pack-index*"), pack, *pack.parent.glob(f"{pack.stem}.*")):
        if file.is_dir():
            shutil.rmtree(file)
        else:
            files.remove(file)
