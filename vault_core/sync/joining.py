"""The local half of `connect`: bringing a folder's own files together with a remote's."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dulwich.objects import Blob

from vault_core.base import files
from vault_core.base.errors import VaultlineError, explain
from vault_core.sync import (
    checkout,
    commits,
    history,
    incoming,
    local,
    problems,
    program,
    publishing,
    repository,
)
from vault_core.sync.clone import Clone, Entry
from vault_core.sync.record import SEEN, Record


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
        folder = repository.git_folder(vault)
        # A worker may have committed a note in the meantime.
        if folder and not was_repository and not files.names(folder / "refs" / "heads"):
            shutil.rmtree(folder)
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            raise explain(error) from error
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
    with local.working_on(vault) as clone:
        clone.require_idle()
        checkout.finish_interrupted(clone)
        is_new = "remote.origin.url" not in clone.config
        if is_new:
            if tip:
                incoming.require_notes(clone, tip)
            # What was published to a former remote says nothing about this one.
            clone.record = Record(
                clone.branch, withdrawing=clone.record.withdrawing, to_purge=clone.record.to_purge
            )
            clone.set_ref(SEEN, tip)
        else:
            _set_upstream(clone, branch)
            incoming.accept(clone, branch, tip)
        # Local commits of ours stay as they are. The next exchange takes them off, and then checks out.
        users_last = commits.ours_on_top(clone, set(history.ahead_of_origin(clone)))[1]
        is_ours_alone = clone.contains(tip, users_last)
        if tip and tip != clone.head and clone.contains(tip, clone.head):
            checkout.move(clone, tip, keep_both=True)
        elif tip and not is_ours_alone and clone.merge_base(clone.head, tip) is None:
            _merge_unrelated(clone, tip)
        if is_new:
            _add_origin(clone, url, branch, tip, rename=clone.head in (tip, None))
        repository.adopt(vault)


def _merge_unrelated(clone: Clone, tip: str) -> None:
    """The user's commits are not ours to rewrite or push, so they get a merge that they can push."""
    changes: dict[str, Entry | None] = {}
    for path, _, entry in clone.diff(None, clone.head):
        if entry and clone.entry(tip, path):
            changes |= publishing.resolve(clone, path, clone.read(entry.id, Blob), [None], tip)
        else:
            changes[path] = entry
    merge = commits.write(clone, [clone.head, tip], changes, "Join the remote vault")
    clone.keep_new_objects(merge)
    checkout.move(clone, merge, keep_both=True)


def _add_origin(clone: Clone, url: str, branch: str, tip: str | None, *, rename: bool) -> None:
    if rename and clone.branch != branch and not clone.ref(f"refs/heads/{branch}"):
        program.git(clone.vault, "branch", "-m", branch)
        clone.branch = clone.record.branch = branch
    _set_upstream(clone, branch)
    if tip:
        incoming.remember(clone, branch, tip)
    clone.save()
    program.git(clone.vault, "remote", "add", "origin", url)


def _set_upstream(clone: Clone, branch: str) -> None:
    """Config is written by the git program, as dulwich drops the comments from it."""
    for name, value in {"remote": "origin", "merge": f"refs/heads/{branch}"}.items():
        program.git(clone.vault, "config", key := f"branch.{clone.branch}.{name}", value)
        clone.config[key] = value
