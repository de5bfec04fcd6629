"""Taking a path out of the commits that have not left the machine."""

from vault_core.sync import checkout, conflicts, history, index
from vault_core.sync.clone import Clone


def catch_up(clone: Clone) -> None:
    """Finish what a kill or a busy repository interrupted. Comes before any commit or publishing."""
    clone.require_idle()
    checkout.finish_interrupted(clone)
    while clone.record.withdrawing:
        _take_out(clone, clone.record.withdrawing[0])
        del clone.record.withdrawing[0]
        clone.save()


def _take_out(clone: Clone, path: str) -> None:
    head, local = clone.head(), history.unpushed(clone)
    copies = [
        name for name in history.changes(clone, local.base, head) if conflicts.original_name(name) == path
    ]
    restored = {name: history.last_published(clone, local.base, name) for name in (path, *copies)}

    # Only the commits above the user's newest are ours to rewrite.
    rewritable, tip, unpushed = [], head, set(local.commits)
    while tip and tip in unpushed and history.is_ours(clone, tip):
        rewritable.append(tip)
        tip = history.parent(clone, tip)
    for id in reversed(rewritable):
        before = history.parent(clone, id)
        changed = history.changes(clone, before, id)
        kept = {
            name: entry
            for name, entry in changed.items()
            if path not in (name, conflicts.original_name(name))
        }
        tip = id if tip == before and kept == changed else history.commit_locally(clone, tip, kept)
    tip = history.commit_locally(clone, tip, restored)

    with index.locked(clone.git_folder) as staged, clone.branch_at(head) as move_branch:
        for name, entry in restored.items():
            staged.set(name, entry)
        staged.write()
        if tip != head:
            move_branch(tip)


def is_still_committed(clone: Clone, local: history.Ahead, path: str) -> bool:
    """Whether the user's own `git push` would carry a version of the path that was never published."""
    public = {None, history.id_of(history.entry_at(clone, local.base, path))}
    public.update(clone.record.published_from(local.base).get(path, []))
    return any(history.id_of(history.entry_at(clone, id, path)) not in public for id in local.commits)
