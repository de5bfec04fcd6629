"""Committing a batch, exchanging it with the remote, and giving a vault a remote.

Batches are made on the path of a turn, so dulwich is imported late.
"""

from functools import partial
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.sync.batch import Batch, Outcome, cancel

__all__ = ["Batch", "Outcome", "cancel", "commit", "connect", "exchange"]


def commit(batch: Batch) -> Outcome:
    """For a vault that we do not push: erase, then make one local commit. Never raises."""
    from vault_core.sync import jobs

    return jobs.run(jobs.commit, batch, 180)


def exchange(batch: Batch, *, seconds: float = 45) -> Outcome:
    """For a vault that we push: erase, fetch, publish and check out, within `seconds`. Never raises."""
    from vault_core.sync import jobs

    return jobs.run(jobs.exchange, batch, seconds)


def connect(vault: Path, url: str, seconds: float = 60) -> None:
    """Give the vault this remote and take in its notes. The folder may be missing. Publishes nothing."""
    from vault_core.sync import jobs, joining

    url = joining.absolute(url)
    with joining.prepared(vault, url):
        outcome = jobs.run(partial(joining.join, url), Batch(vault, {}), seconds, any_repository=True)
        if outcome.problem:
            raise VaultlineError(outcome.problem, outcome.hint)
