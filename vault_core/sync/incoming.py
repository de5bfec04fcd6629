"""Taking in what a fetch found."""

from vault_core.base.errors import VaultlineError
from vault_core.sync import checkout, conflicts, history, repository
from vault_core.sync.clone import SEEN, Clone


def accept(clone: Clone, branch: str, tip: str | None, known: list[str]) -> None:
    """Record the remote's tip, unless it cannot be built on. `known` holds the tips seen before."""
    head = clone.head()
    for earlier in known:
        _require_kept(clone, head, earlier, tip)
    if tip and not clone.ref(SEEN) and history.ahead(clone, head, tip).base is None:
        require_notes(clone, tip)
        # Only a clone or `connect` says that the two belong together. An origin added by hand may be a slip.
        if head and not clone.configured_upstream:
            raise VaultlineError(
                "the vault and its remote have no history in common",
                f"to join them, run `git fetch origin && git branch -u origin/{branch}` in {clone.vault}",
            )
    if tip:
        clone.record.upstream = branch
        remember(clone, tip)
    sent, record = clone.record.sent_commit, clone.record
    landed = sent and sent in clone.objects and history.contains(clone, tip, sent)
    if landed and not history.contains(clone, head, sent):
        record.note_published(history.ahead(clone, head, tip).base, record.sent)
    record.sent_commit, record.sent = None, {}
    clone.save()


def remember(clone: Clone, tip: str) -> None:
    clone.set_ref(SEEN, tip)
    clone.set_ref(clone.tracking_ref, tip)


def _require_kept(clone: Clone, head: str | None, earlier: str, tip: str | None) -> None:
    """History may have been rewritten to purge a secret, which we must not put back."""
    if history.contains(clone, tip, earlier):
        return
    if tip is None:
        raise VaultlineError(
            f"the remote no longer has the branch {clone.upstream}",
            f"if it should, run `git push origin HEAD:{clone.upstream}` in {clone.vault}",
        )
    shared = history.ahead(clone, head, earlier).base
    if shared is None or history.contains(clone, tip, shared):
        return
    clone.set_ref(SEEN, earlier)
    clone.set_ref(clone.tracking_ref, tip)
    raise VaultlineError(
        "the remote's history was rewritten, so sync has stopped",
        f"run `git rebase --autostash --onto origin/{clone.upstream} {shared[:12]}` in {clone.vault}",
    )


def require_notes(clone: Clone, tip: str) -> None:
    """One wrong address must not publish notes to a code repository."""
    waiting, visited = [clone.tree(tip)], set()
    while waiting:
        children = clone.objects.children(tree := waiting.pop())
        visited.add(tree)
        if repository.has_code(children):
            raise VaultlineError(
                "the remote holds code, so it does not look like a vault",
                "check the address; if it is right, `git clone` it and run `vaultline scope shared PATH`",
            )
        folders = {
            entry.id for name, entry in children.items() if entry.is_folder and repository.may_hold_code(name)
        }
        waiting += folders - visited


def has_users_commits(clone: Clone, local: history.Ahead) -> bool:
    return not all(history.is_ours(clone, id) for id in local.commits)


def users_commits_first(clone: Clone, local: history.Ahead, tip: str | None) -> VaultlineError:
    unrelated = " --allow-unrelated-histories" if local.base is None else ""
    pull = f"git pull --no-rebase{unrelated} origin {clone.upstream} && " if tip != local.base else ""
    return VaultlineError(
        "notes are waiting, because the vault has commits of your own that are not pushed",
        f"run `{pull}git push origin HEAD:{clone.upstream}` in {clone.vault}",
    )


def follow(clone: Clone, tip: str | None, *, keep_both: bool = False) -> checkout.Result:
    """Move the checkout to the remote's tip, with whatever of ours is unpublished in one commit on top."""
    head = clone.head()
    local = history.ahead(clone, head, tip)
    if tip is None or local.base == tip:
        return checkout.Result()
    if has_users_commits(clone, local):
        incoming = history.changes(clone, local.base, tip)
        if all(entry == history.entry_at(clone, head, path) for path, entry in incoming.items()):
            return checkout.Result()
        raise users_commits_first(clone, local, tip)
    ours = conflicts.replay(clone, history.pending(clone, local), local.base, tip)
    return checkout.move(clone, head, history.commit_locally(clone, tip, ours) or tip, keep_both=keep_both)
