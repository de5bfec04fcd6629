"""Taking in what a fetch found."""

import os
import stat

from dulwich.objects import Tree

from vault_core.base.errors import VaultlineError
from vault_core.sync import checkout, index, repository, unpublished, worktree
from vault_core.sync.clone import Clone, id_of, object_id
from vault_core.sync.record import SEEN, Delivery
from vault_core.sync.transport import Remote


def fetch(clone: Clone, remote: Remote) -> str | None:
    branch, tip = remote.fetch(clone.upstream, or_default=not clone.known_tips())
    accept(clone, branch, tip)
    return tip


def accept(clone: Clone, branch: str, tip: str | None) -> None:
    """Record the remote's tip, unless it cannot be built on."""
    for earlier in clone.known_tips():
        _require_kept(clone, earlier, tip)
    if tip and not clone.ref(SEEN) and clone.merge_base(clone.head, tip) is None:
        require_notes(clone, tip)
        # Only a clone or `connect` says that the two belong together. An origin added by hand may be a slip.
        if clone.head and not clone.configured_upstream:
            raise VaultlineError(
                "the vault and its remote have no history in common",
                f"to join them, run `git fetch origin && git branch -u origin/{branch}` in {clone.vault}",
            )
    if tip:
        remember(clone, branch, tip)
    record = clone.record
    record.delivered |= {path: sent for path, sent in record.unanswered.items() if _has(clone, tip, sent)}
    record.unanswered = {}
    clone.save()


def remember(clone: Clone, branch: str, tip: str) -> None:
    clone.record.upstream = branch
    clone.set_ref(SEEN, tip)
    clone.set_ref(clone.tracking_ref, tip)


def _has(clone: Clone, tip: str | None, delivery: Delivery) -> bool:
    commit = clone.ref(SEEN) if delivery.commit == SEEN else delivery.commit
    return not commit or (object_id(commit) in clone.store and clone.contains(tip, commit))


def note_arrivals(clone: Clone) -> None:
    """Mark what the checkout has reached, for `tidy`. Forget it once its waiting copy is gone."""
    for path, delivery in list(clone.record.delivered.items()):
        delivery.arrived = delivery.arrived or _has(clone, clone.head, delivery)
        origin = unpublished.origin(clone.vault, path)
        if delivery.arrived and not (origin and origin.id == delivery.waiting_id):
            del clone.record.delivered[path]
    clone.record.unseen = [path for path in set(clone.record.unseen) if not worktree.kind(clone.vault / path)]
    clone.save()


def _require_kept(clone: Clone, earlier: str, tip: str | None) -> None:
    """History may have been rewritten to purge a secret, which we must not put back."""
    if clone.contains(tip, earlier):
        return
    branch = clone.upstream
    if tip is None:
        raise VaultlineError(
            f"the remote no longer has the branch {branch}",
            f"if it should, run `git push origin HEAD:{branch}` in {clone.vault}",
        )
    shared = clone.merge_base(clone.head, earlier)
    if shared is None or clone.contains(tip, shared):
        # The checkout has nothing that was removed, but a push of ours may have gone with it.
        delivered = clone.record.delivered.items()
        clone.record.delivered = {path: sent for path, sent in delivered if _has(clone, tip, sent)}
        return
    clone.set_ref(SEEN, earlier)
    clone.set_ref(clone.tracking_ref, tip)
    raise VaultlineError(
        "the remote's history was rewritten, so sync has stopped",
        f"if that was meant, run `git rebase --autostash --onto origin/{branch} {shared[:12]}` in "
        f"{clone.vault}, which also deletes your copy of every note that the rewrite removed; "
        f"if it was an accident, restore them with `{_pull(clone, '')} && git push origin HEAD:{branch}`",
    )


def require_notes(clone: Clone, tip: str) -> None:
    """One wrong address must not publish notes to a code repository."""
    waiting, visited = [clone.tree(tip)], set()
    while waiting and (tree := waiting.pop()):
        visited.add(tree)
        children = {os.fsdecode(child.path): child for child in clone.read(tree.decode(), Tree).items()}
        if repository.has_code(children):
            raise VaultlineError(
                "the remote holds code, so it does not look like a vault",
                "check the address; if it is right, `git clone` it and run `vaultline scope shared PATH`",
            )
        folders = (children[name] for name in filter(repository.may_hold_code, children))
        waiting += {child.sha for child in folders if stat.S_ISDIR(child.mode)} - visited


def _pull(clone: Clone, options: str) -> str:
    return f"git pull --no-rebase --no-edit --autostash{options} origin {clone.upstream}"


def users_commits_first(clone: Clone, tip: str | None) -> VaultlineError:
    base = clone.merge_base(clone.head, tip)
    pull = "" if tip == base else _pull(clone, "" if base else " --allow-unrelated-histories") + " && "
    return VaultlineError(
        "notes are waiting, because the vault has commits of your own that are not pushed",
        f"run `{pull}git push origin HEAD:{clone.upstream}` in {clone.vault}",
    )


def follow(clone: Clone, tip: str | None) -> checkout.Result:
    """Fast-forward the checkout to the remote's tip."""
    if tip is None or clone.contains(clone.head, tip):
        return checkout.Result()
    if clone.merge_base(clone.head, tip) == clone.head:
        return checkout.move(clone, tip)
    _stage_what_was_published(clone, tip)
    raise users_commits_first(clone, tip)


def _stage_what_was_published(clone: Clone, tip: str) -> None:
    """The user's `git pull` refuses to overwrite an untracked file, even with the same text."""
    entries = {
        path: entry
        for path, delivery in clone.record.delivered.items()
        if (entry := clone.entry(tip, path))
        and entry.id in delivery.versions
        and delivery.waiting_id is None
        and worktree.kind(clone.vault / path)
    }
    if entries:
        with index.locked(clone):
            staged = index.read(clone, entries)[0]
            unstaged = [
                path for path in entries if id_of(staged.get(path)) == id_of(clone.entry(clone.head, path))
            ]
            index.update(clone, {path: entries[path] for path in unstaged})
