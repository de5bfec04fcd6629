"""Syncing a vault with its remote, and giving it one."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.sync import bounded, gitlocks, program, repository


@dataclass
class Outcome:
    """The paths that changed on each side, deletions included. `problem` and `hint` are one line each."""

    published: list[str] = field(default_factory=list)
    received: list[str] = field(default_factory=list)
    problem: str = ""
    hint: str = ""


def exchange(vault: Path, *, publish: bool = True, seconds: float = 45) -> Outcome:
    """Fetch, publish and update the checkout. Ends within `seconds`, and reports problems without raising."""
    if not repository.is_vault_repository(vault) or "remote.origin.url" not in dict(program.settings(vault)):
        return Outcome()
    answer = _ask(vault, {"publish": publish}, seconds)
    problem, hint = (_printable(answer.get(key, "")) for key in ("problem", "hint"))
    return Outcome(answer.get("published", []), answer.get("received", []), problem, hint)


def connect(vault: Path, url: str, seconds: float = 60) -> None:
    """Give the vault this remote and take in its notes. The folder may be missing. Publishes nothing."""
    from vault_core.sync import joining

    url = joining.absolute(url)
    with repository.lock(vault, "exchange", seconds), joining.prepared(vault, url):
        answer = _ask(vault, {"url": url}, seconds)
        if "problem" in answer:
            raise VaultlineError(answer["problem"], answer["hint"])
        joining.join(vault, url, answer["branch"], answer["tip"])


def _ask(vault: Path, request: bounded.Message, seconds: float) -> bounded.Message:
    try:
        answer, late = bounded.run(
            "vault_core.sync.network", request | {"vault": os.path.abspath(vault)}, seconds
        )
    except OSError as error:
        return {"problem": f"could not start a sync: {error.strerror}", "hint": "run `vaultline doctor`"}
    if answer.get("done"):
        return answer
    _unlock(vault)
    if late:
        problem = f"the remote did not answer within {seconds:.0f} s"
        return {"problem": problem, "hint": "check your connection, then run `vaultline sync`"} | answer
    return {"problem": "the sync was interrupted", "hint": "run `vaultline sync`"} | answer


def _unlock(vault: Path) -> None:
    """A killed child's locks would stop the user's own git until our next run."""
    try:
        with repository.lock(vault, "repository", 0):
            if folder := repository.git_folder(vault):
                gitlocks.clear_stale(folder)
    except (VaultlineError, OSError):
        pass  # Whoever holds the repository has cleared them.


def _printable(text: str) -> str:
    """A problem can name a path, and a teammate chooses those."""
    return "".join(character if character.isprintable() else "?" for character in text[:600])
