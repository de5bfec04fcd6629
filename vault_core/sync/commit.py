"""Committing our own paths, and taking them back. Nothing here uses the network."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dulwich.filters import FilterError

from vault_core.base.errors import VaultlineError
from vault_core.sync import history, index, program, repository, withdrawal, worktree
from vault_core.sync.clone import Clone, opened
from vault_core.sync.objects import FILE, Entry

PUSH_WAIT = 60


class PartlyWithdrawnError(VaultlineError):
    """We will not publish the text, but cannot promise that it stays on this machine.

    `published` is what `withdraw` would have returned.
    """

    def __init__(self, message: str, hint: str, published: bytes | None) -> None:
        super().__init__(message, hint)
        self.published = published


@contextmanager
def _writing(vault: Path) -> Iterator[Clone]:
    try:
        with opened(vault) as clone:
            yield clone
    except OSError as error:
        raise VaultlineError(
            f"could not write to the vault's repository: {error.strerror}",
            f"check the free space and permissions of {vault}",
        ) from error
    except FilterError as error:
        raise VaultlineError(
            "a git filter of the vault failed", f"see what `git add` says in {vault}"
        ) from error


def commit(vault: Path, changes: Mapping[str, bytes | None], message: str) -> bool:
    """Commit exactly these contents (None deletes), whatever else is staged. False if nothing changed."""
    if not changes or not repository.is_vault_repository(vault):
        return False
    for path in changes:
        if not worktree.is_safe(path):
            raise VaultlineError(f"{path!a} is not a path that git can hold", "rename the file")
    with _writing(vault) as clone:
        with clone.locked():
            withdrawal.catch_up(clone)
            old = clone.head()
            entries = {path: _store(clone, old, path, content) for path, content in changes.items()}
            if (new := history.commit_locally(clone, old, entries, message)) == old:
                return False
            # Index first: a kill in between leaves a staged note, where the other order stages its deletion.
            with index.locked(clone.git_folder) as staged, clone.branch_at(old) as move_branch:
                for path, entry in entries.items():
                    staged.set(path, entry)
                staged.write()
                move_branch(new)
        program.collect_garbage(vault, clone.config)
    return True


def _store(clone: Clone, head: str | None, path: str, content: bytes | None) -> Entry | None:
    if content is None:
        return None
    entry = Entry(FILE, clone.objects.write("blob", clone.to_blob(path, content)))
    current = history.entry_at(clone, head, path)
    return current if current and current.id == entry.id else entry


def withdraw(vault: Path, path: str, *, local_only: bool) -> bytes | None:
    """Take back every unpublished version of the path, and return the last published content.

    The file itself is left alone. If the repository is busy this raises, but the request stands:
    it is carried out before anything more is committed or published.
    """
    if not repository.is_vault_repository(vault):
        return None
    with _writing(vault) as clone:
        if local_only:
            return _content(clone, path, history.entry_at(clone, clone.head(), path))
        with clone.locked():
            clone.record.withdrawing = sorted({*clone.record.withdrawing, path})
            clone.save()
        with repository.lock(vault, "push", PUSH_WAIT), clone.locked():
            clone.record.withdrawing.append(path)  # Again: a push may have ended while we waited.
            withdrawal.catch_up(clone)
            local = history.unpushed(clone)
            published = _content(clone, path, history.last_published(clone, local.base, path))
            if withdrawal.is_still_committed(clone, local, path):
                raise PartlyWithdrawnError(
                    f"{path} is in or beneath commits of your own, so your own `git push` would carry it",
                    f"drop it from them with `git rebase -i` in {vault} before you push",
                    published,
                )
            if clone.record.sent.get(path):
                raise PartlyWithdrawnError(
                    f"{path} was in a push that got no answer, so the remote may have it",
                    "run `vaultline sync`; if the note comes back, remove it with `vaultline forget`",
                    published,
                )
            return published


def _content(clone: Clone, path: str, entry: Entry | None) -> bytes | None:
    return clone.to_file(path, entry.id) if entry else None


def unpublished(vault: Path) -> list[str]:
    """Our committed paths that the remote lacked when it was last seen. Empty without a remote."""
    if not repository.is_vault_repository(vault):
        return []
    with opened(vault) as clone:
        if "remote.origin.url" not in clone.config:
            return []
        tip = clone.tree(clone.ref(clone.tracking_ref))
        pending = history.pending(clone, history.unpushed(clone))
        return sorted(
            path
            for path, entry in pending.items()
            if path not in clone.record.withdrawing and entry != clone.objects.lookup(tip, path)
        )
