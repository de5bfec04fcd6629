"""What a run is given, what it gives back, and calling a batch off."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base import files, plaintext
from vault_core.base.errors import VaultlineError
from vault_core.sync import repository
from vault_core.sync.record import Record


class Batch:
    """Contents by their paths in git, where None deletes, and paths whose unpublished versions must go."""

    def __init__(self, vault: Path, changes: Mapping[str, bytes | None], erase: Sequence[str] = ()) -> None:
        self.vault, self.changes, self.erase = vault.absolute(), dict(changes), list(erase)
        self._last_cancel = _last_cancel(vault)

    def is_cancelled(self) -> bool:
        return _last_cancel(self.vault) != self._last_cancel


@dataclass
class Outcome:
    done: bool = False  # The batch need not be tried again, apart from `refused`.
    published: list[str] = field(default_factory=list)
    received: list[str] = field(default_factory=list)
    problem: str = ""
    hint: str = ""
    notices: list[str] = field(default_factory=list)  # Sentences to tell the user once.
    refused: dict[str, tuple[str, str]] = field(default_factory=dict)  # Files left out: why, and the remedy.

    def note_problem(self, error: VaultlineError) -> None:
        """The first problem is the one to tell. It can name a path, and a teammate chooses those."""
        if not self.problem:
            self.problem, self.hint = (plaintext.visible(t[:900]) for t in (str(error), error.hint))


def cancel(vault: Path) -> list[str]:
    """Stop every batch made so far. Returns the paths of a push that is under way or got no answer.

    This marks and then reads, while a sender records its paths and then looks for the mark. So, with no
    lock, either the sender stops or its paths are returned.
    """
    if not repository.is_vault_repository(vault) or not (folder := repository.git_folder(vault)):
        return []
    files.write(folder / "vaultline" / "cancelled", os.urandom(8).hex().encode(), 0o666, durable=False)
    return sorted(Record(folder).unanswered)


def sent_in_vain(vault: Path) -> list[str]:
    """The paths whose text was sent to the remote, which may keep it although its branch lacks it."""
    folder = repository.git_folder(vault)
    return Record(folder).in_vain if folder else []


def _last_cancel(vault: Path) -> bytes | None:
    folder = repository.git_folder(vault)
    return files.read(folder / "vaultline" / "cancelled") if folder else None
