"""Giving a vault a remote, and bringing the files of the two together."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dulwich.objects import Blob

from vault_core.base import files, git
from vault_core.base.errors import VaultlineError, explain
from vault_core.redact import without_credentials
from vault_core.sync import (
    commits,
    fast_forward,
    history,
    incoming,
    publishing,
    repository,
    transport,
)
from vault_core.sync.batch import Batch, Outcome
from vault_core.sync.clone import Clone, Entry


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
    origin = outer and git.ask(vault, "config", "remote.origin.url")
    if origin and origin.rstrip("/").removesuffix(".git") != url.rstrip("/").removesuffix(".git"):
        raise VaultlineError(
            f"{vault} already has the remote {without_credentials(origin)}",
            "choose another folder, or run `git remote remove origin` there",
        )


def join(url: str, clone: Clone, _batch: Batch, outcome: Outcome) -> None:
    clone.require_idle()
    branch, tip = transport.fetch(clone, url, or_default=True)
    is_new = "remote.origin.url" not in clone.config
    if is_new and tip:
        incoming.require_notes(clone, tip)
    if is_new and clone.contains(tip, clone.head) and not clone.ref(f"refs/heads/{branch}"):
        clone.git("branch", "-m", branch)
        clone.branch = branch
    # Config is written by the git program, as dulwich drops the comments from it.
    for name, value in {"remote": "origin", "merge": f"refs/heads/{branch}"}.items():
        clone.git("config", key := f"branch.{clone.branch}.{name}", value)
        clone.config[key] = value
    if is_new:  # What was published to a former remote says nothing about this one.
        clone.record.update(delivered={}, unanswered={})
        incoming.remember(clone, branch, tip)
    else:
        tip = incoming.fetch(clone)
    # Local commits of ours stay as they are. The next exchange takes them off, and then checks out.
    users_last = commits.ours_on_top(clone, set(history.ahead_of_origin(clone)))[1]
    if tip and tip != clone.head and clone.contains(tip, clone.head):
        fast_forward.move(clone, tip, outcome, keep_both=True)
    elif tip and users_last and clone.merge_base(clone.head, tip) is None:
        fast_forward.move(clone, _merge_unrelated(clone, tip), outcome, keep_both=True)
    if is_new:
        clone.git("remote", "add", "origin", url)
    repository.adopt(clone.vault)


def _merge_unrelated(clone: Clone, tip: str) -> str:
    """The user's commits are not ours to rewrite or push, so they get a merge that they can push."""
    changes: dict[str, Entry | None] = {}
    for path, _, entry in clone.diff(None, clone.head):
        if entry and clone.entry(tip, path):
            changes |= publishing.resolve(
                clone, path, Blob.from_string(clone.content(entry.id)), tip, None, []
            )
        else:
            changes[path] = entry
    merge = commits.write(clone, [clone.head, tip], changes, "Join the remote vault")
    clone.keep_new_objects(merge)
    return merge
