"""Committing a batch, exchanging it with the remote, and giving a vault a remote.

Batches are made on the path of a turn, so dulwich is imported late.
"""

import os
from functools import partial
from pathlib import Path

from vault_core.base.errors import VaultlineError, explain
from vault_core.state import problems
from vault_core.sync import repository
from vault_core.sync.batch import Batch, Outcome, cancel

__all__ = ["Batch", "Outcome", "cancel", "commit", "connect", "exchange"]


def commit(batch: Batch) -> Outcome:
    """For a vault that we do not push: erase, then make one local commit. Never raises."""
    return _run(batch, 180, is_pushed=False)


def exchange(batch: Batch, *, seconds: float = 45) -> Outcome:
    """For a vault that we push: erase, fetch, publish and check out, within `seconds`. Never raises."""
    return _run(batch, seconds, is_pushed=True)


def connect(vault: Path, url: str, seconds: float = 60) -> None:
    """Give the vault this remote and take in its notes. The folder may be missing. Publishes nothing."""
    from vault_core.sync import bounded, joining, steps

    url = joining.absolute(url)
    with joining.prepared(vault, url):
        work = partial(steps.work, partial(joining.join, url), Batch(vault, {}), seconds)
        outcome = bounded.run(work, seconds)
        if outcome.problem:
            raise VaultlineError(outcome.problem, outcome.hint)
    for notice in outcome.notices:
        problems.tell_once(notice)


def _run(batch: Batch, seconds: float, *, is_pushed: bool) -> Outcome:
    from vault_core.sync import bounded, steps

    vault, outcome = batch.vault, Outcome()
    try:
        os.stat(vault)
        if os.path.lexists(vault / ".git") and not repository.git_folder(vault):
            hint = f"run `git init` in {vault}, which keeps every file"
            raise VaultlineError(f"{vault / '.git'} is damaged: it has no HEAD", hint)
        if not repository.is_vault_repository(vault):
            return Outcome(done=True)  # It only gets files.
        job = steps.exchange if is_pushed else steps.commit
        outcome = bounded.run(partial(steps.work, job, batch, seconds), seconds)
    except (OSError, VaultlineError) as error:
        outcome.note_problem(explain(error))
    return outcome
