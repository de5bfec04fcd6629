"""Committing a batch, exchanging it with the remote, and giving a vault a remote.

Batches are made on the path of a turn, so dulwich is imported late.
"""

import os
from contextlib import suppress
from pathlib import Path

from vault_core.base.errors import VaultlineError, explain
from vault_core.sync import bounded, repository
from vault_core.sync.batch import Batch, Outcome, cancel

__all__ = ["Batch", "Outcome", "cancel", "commit", "connect", "exchange"]


def commit(batch: Batch) -> Outcome:
    """For a vault that we do not push: erase, then make one local commit. Never raises."""
    from vault_core.sync import local, problems

    outcome = Outcome()
    try:
        if not _has_repository(batch.vault):
            return Outcome(done=True)
        with local.working_on(batch.vault) as clone:
            local.begin(clone, batch, outcome)
            before = clone.head
            outcome.done = not batch.changes or local.commit(clone, batch, outcome)
            if clone.head != before:
                local.collect_garbage(clone)
    except Exception as error:
        outcome.note_problem(problems.explained(error, batch.vault))
    return outcome


def exchange(batch: Batch, *, seconds: float = 45) -> Outcome:
    """For a vault that we push: erase, fetch, publish and check out, within `seconds`. Never raises."""
    try:
        if not _has_repository(batch.vault):
            return Outcome(done=True)
        return _ask({"batch": batch}, seconds)[0]
    except (OSError, VaultlineError) as error:
        outcome = Outcome()
        outcome.note_problem(explain(error))
        return outcome


def connect(vault: Path, url: str, seconds: float = 60) -> None:
    """Give the vault this remote and take in its notes. The folder may be missing. Publishes nothing."""
    from vault_core.sync import joining

    url = joining.absolute(url)
    with joining.prepared(vault, url):
        outcome, answer = _ask({"batch": Batch(vault, {}), "url": url}, seconds)
        if outcome.problem:
            raise VaultlineError(outcome.problem, outcome.hint)
        joining.join(vault, url, *answer["found"])


def _has_repository(vault: Path) -> bool:
    """False for a folder that only gets files. Raises if the folder is away or its repository is broken."""
    os.stat(vault)
    if os.path.lexists(vault / ".git") and not repository.git_folder(vault):
        raise VaultlineError(
            f"{vault / '.git'} is damaged: it has no HEAD",
            f"run `git init` in {vault}, which keeps every file",
        )
    return repository.is_vault_repository(vault)


def _ask(request: bounded.Message, seconds: float) -> tuple[Outcome, bounded.Message]:
    answer, late = bounded.run("vault_core.sync.network", request, seconds)
    outcome = Outcome(**answer.get("outcome", {}))
    outcome.refused = {path: (why, remedy) for path, (why, remedy) in outcome.refused.items()}
    if not answer.get("finished"):
        _clear_up(request["batch"].vault)
        if late:
            problem = f"the remote did not answer within {seconds:.0f} s"
            outcome.note_problem(VaultlineError(problem, "check your connection, then run `vaultline sync`"))
        else:
            outcome.note_problem(VaultlineError("the sync was interrupted", "run `vaultline sync`"))
    return outcome, answer


def _clear_up(vault: Path) -> None:
    """A killed child's locks would stop the user's own git until our next run."""
    from vault_core.sync import local

    with suppress(VaultlineError, OSError), local.working_on(vault, 0):
        pass
