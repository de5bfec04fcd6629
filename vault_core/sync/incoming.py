"""Taking in what a fetch found."""

import os

from vault_core.base.errors import VaultlineError
from vault_core.notes import layout
from vault_core.state import problems
from vault_core.sync import fast_forward, index, repository, transport, unpublished
from vault_core.sync.batch import Outcome
from vault_core.sync.clone import Clone, id_of, object_id
from vault_core.sync.record import SEEN, Push


def fetch(clone: Clone) -> str | None:
    """Record the remote's tip and return it, unless it cannot be built on."""
    branch, tip = transport.fetch(clone, or_default=not clone.known_tips())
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
    _check_pushes(clone, tip)
    return tip


def _check_pushes(clone: Clone, tip: str | None) -> None:
    """A push that got no answer may have arrived, and one that arrived may have gone in a rewrite."""
    record, delivered = clone.record, {}
    for path, push in (*record.delivered.items(), *record.unanswered.items()):
        if _has(clone, tip, push.commit):
            delivered[path] = push
        elif id_of(clone.entry(tip, path)) in push.versions[-2:]:  # A rewrite that kept the file.
            delivered[path] = Push(tip, push.versions)
    for path in record.delivered.keys() - delivered.keys():
        _report_lost(clone, path)
    in_vain = {*record.in_vain, *record.delivered, *record.unanswered} - delivered.keys()
    record.update(delivered=delivered, unanswered={}, in_vain=sorted(in_vain))


def _report_lost(clone: Clone, path: str) -> None:
    """The rewrite may have been made to purge that very file, so it is not sent again unasked."""
    message = f"The remote lost {path} when its history was rewritten"
    if unpublished.is_waiting(clone.vault, path):
        hint = "to send it again, edit it and run `vaultline sync`; or remove it with `vaultline forget`"
        waiting = clone.vault / layout.unpublished_path(path)
        problems.keep(str(clone.vault / path), message, hint, str(waiting))
    else:
        problems.tell_once(f"{message}. Your version is an uncommitted change in {clone.vault}.")


def remember(clone: Clone, branch: str, tip: str | None) -> None:
    clone.record.update(upstream=branch)
    clone.set_ref(SEEN, tip)
    clone.set_ref(clone.tracking_ref, tip)


def _has(clone: Clone, tip: str | None, commit: str | None) -> bool:
    return commit in (None, SEEN) or (object_id(commit) in clone.store and clone.contains(tip, commit))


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
        return  # The checkout has nothing that was removed.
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
    for path, _, _ in clone.diff(None, tip):
        *folders, name = path.split("/")
        if all(map(repository.may_hold_code, folders)) and repository.is_code(name):
            raise VaultlineError(
                "the remote holds code, so it does not look like a vault",
                "check the address; if it is right, `git clone` it and run `vaultline scope shared PATH`",
            )


def _pull(clone: Clone, options: str) -> str:
    return f"git pull --no-rebase --no-edit --autostash{options} origin {clone.upstream}"


def users_commits_first(clone: Clone, tip: str | None) -> VaultlineError:
    base = clone.merge_base(clone.head, tip)
    pull = "" if tip == base else _pull(clone, "" if base else " --allow-unrelated-histories") + " && "
    return VaultlineError(
        "notes are waiting, because the vault has commits of your own that are not pushed",
        f"run `{pull}git push origin HEAD:{clone.upstream}` in {clone.vault}",
    )


def follow(clone: Clone, tip: str | None, outcome: Outcome) -> None:
    """Fast-forward the checkout to the remote's tip."""
    base = clone.merge_base(clone.head, tip)
    if tip is None or base == tip:
        return
    if base == clone.head:
        fast_forward.move(clone, tip, outcome)
        return
    # The user's `git pull` refuses to overwrite an untracked file, even with the same text.
    with index.locked(clone):
        staged = index.read(clone, clone.record.delivered)[0]
        published = {
            path: clone.entry(tip, path)
            for path in clone.record.delivered
            if id_of(clone.entry(tip, path)) in clone.record.sent(path)
            and staged.get(path) == clone.entry(clone.head, path)
            and os.path.lexists(clone.vault / path)
            and not unpublished.is_waiting(clone.vault, path)
        }
        index.update(clone, published)
    raise users_commits_first(clone, tip)
