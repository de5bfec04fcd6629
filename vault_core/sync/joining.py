"""The local half of `connect`: bringing a folder's own files together with a remote's."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.sync import checkout, conflicts, history, incoming, problems, program, repository, withdrawal
from vault_core.sync.clone import SEEN, Clone, opened
from vault_core.sync.record import Record


def absolute(url: str) -> str:
    """A path is typed relative to the working folder, but git would read it relative to the vault."""
    if not url or url.startswith("-") or not url.isprintable():
        raise VaultlineError("that is not the address of a git remote", "give a URL or a path")
    return url if re.match(r"[^/]+:", url) else os.path.abspath(os.path.expanduser(url))


@contextmanager
def prepared(vault: Path, url: str) -> Iterator[None]:
    """Make sure of a repository to fetch into, and take away what was made for it if joining fails."""
    _require_eligible(vault, url)
    was_repository = repository.git_folder(vault) is not None
    missing = [folder for folder in (vault, *vault.absolute().parents) if not folder.exists()]
    try:
        repository.create(vault)
        yield
    except BaseException as error:
        with repository.lock(vault, "repository", 30):
            folder = repository.git_folder(vault)
            # A worker may have committed a note in the meantime.
            if folder and not was_repository and not any((folder / "refs" / "heads").iterdir()):
                shutil.rmtree(folder)
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            hint = "check the path, its permissions and the free space"
            raise VaultlineError(f"could not set up {vault}: {error.strerror}", hint) from error
        raise


def _require_eligible(vault: Path, url: str) -> None:
    outer = repository.enclosing_repository(vault)
    if outer and not repository.git_folder(vault):
        raise VaultlineError(f"{vault} is inside the repository {outer}", "choose a folder outside it")
    if not repository.is_vault_repository(vault) and repository.holds_code(vault):
        raise VaultlineError(f"{vault} holds code", "choose another folder for the vault")
    origin = dict(program.settings(vault)).get("remote.origin.url") if outer else None
    if origin and origin.rstrip("/").removesuffix(".git") != url.rstrip("/").removesuffix(".git"):
        raise VaultlineError(
            f"{vault} already has the remote {problems.shown(origin)}",
            "choose another folder, or run `git remote remove origin` there",
        )


def join(vault: Path, url: str, branch: str, tip: str | None) -> None:
    with opened(vault) as clone, clone.locked():
        withdrawal.catch_up(clone)
        is_new = "remote.origin.url" not in clone.config
        if tip and is_new:
            incoming.require_notes(clone, tip)
        if is_new:
            # What was published to a former remote says nothing about this one.
            clone.record = Record(branch=clone.branch, upstream=branch if tip else "")
        else:
            _set_upstream(clone, branch)
            incoming.accept(clone, branch, tip, clone.known_tips())
        local = history.ahead(clone, clone.head(), tip)
        is_ours_alone = not incoming.has_users_commits(clone, local)
        if is_ours_alone:
            incoming.follow(clone, tip, keep_both=True)
        elif tip and local.base is None:
            _merge_unrelated(clone, tip)
        if is_new:
            _add_origin(clone, url, branch, tip, rename=is_ours_alone)
        repository.adopt(vault)


def _merge_unrelated(clone: Clone, tip: str) -> None:
    """The user's commits are not ours to rewrite or push, so they get a merge that they can push."""
    head = clone.head()
    ours = conflicts.replay(clone, history.changes(clone, None, head), None, tip)
    tree = clone.objects.apply(clone.tree(tip), ours)
    merge = history.write_commit(clone, tree, [*filter(None, (head, tip))], "Join the remote vault")
    checkout.move(clone, head, merge, keep_both=True)


def _add_origin(clone: Clone, url: str, branch: str, tip: str | None, *, rename: bool) -> None:
    if rename and clone.branch != branch and not clone.ref(f"refs/heads/{branch}"):
        _git(clone, "branch", "-m", branch)
        clone.record.branch = branch
    clone.save()
    _set_upstream(clone, branch)
    if tip:
        incoming.remember(clone, tip)
    elif clone.ref(SEEN):
        _git(clone, "update-ref", "-d", SEEN)
    _git(clone, "remote", "add", "origin", url)


def _set_upstream(clone: Clone, branch: str) -> None:
    for name, value in {"remote": "origin", "merge": f"refs/heads/{branch}"}.items():
        _git(clone, "config", key := f"branch.{clone.branch}.{name}", value)
        clone.config[key] = value


def _git(clone: Clone, *args: str) -> None:
    """Config is written by the git program, as dulwich drops the comments from it."""
    if program.git(clone.vault, *args) is None:
        raise VaultlineError("git could not add the remote", f"check that {clone.git_folder} is writable")
