"""Publishing: one fresh commit on the remote's tip, so that earlier versions of a note stay behind."""

from contextlib import ExitStack
from dataclasses import dataclass

from vault_core.sync import conflicts, history, incoming, repository, withdrawal
from vault_core.sync.clone import Clone
from vault_core.sync.record import Versions
from vault_core.sync.transport import MovedError, Remote


@dataclass
class Plan:
    head: str | None
    base: str | None
    commit: str
    versions: Versions  # Ours, by their local paths.
    paths: list[str]  # As on the remote, where some may be conflict copies.


def plan(clone: Clone, tip: str | None) -> Plan | None:
    """None when there is nothing to send."""
    with clone.locked():
        withdrawal.catch_up(clone)
        head = clone.head()
        local = history.ahead(clone, head, tip)
        if not (ours := history.pending(clone, local)):
            return None
        if local.base is None and incoming.has_users_commits(clone, local):
            # Publishing now would give the remote a history that the user's `git pull` refuses.
            raise incoming.users_commits_first(clone, local, tip)
        versions = {path: history.id_of(entry) for path, entry in ours.items()}
        if not (changes := conflicts.replay(clone, ours, local.base, tip)):
            clone.record.note_published(local.base, versions)
            clone.save()
            return None
    tree = clone.objects.apply(clone.tree(tip), changes)
    commit = history.write_commit(clone, tree, [tip] if tip else [], history.summary(changes))
    return Plan(head, local.base, commit, versions, sorted(changes))


def send(clone: Clone, remote: Remote, planned: Plan) -> str:
    """Returns the remote's reason if it refused, and raises MovedError if the plan is out of date."""

    def about_to_send() -> None:
        # Taken only once the remote has answered, so a server that hangs does not hold up a withdrawal.
        stack.enter_context(repository.lock(clone.vault, "push", 30))
        with clone.locked():
            withdrawal.catch_up(clone)
            if clone.head() != planned.head:
                raise MovedError
            clone.record.sent_commit, clone.record.sent = planned.commit, planned.versions
            clone.save()

    with ExitStack() as stack:
        refusal = remote.push(clone.upstream, planned.commit, about_to_send)
        with clone.locked():
            if not refusal:
                clone.record.upstream = clone.upstream
                clone.record.note_published(planned.base, planned.versions)
                incoming.remember(clone, planned.commit)
            clone.record.sent_commit, clone.record.sent = None, {}
            clone.save()
    return refusal
