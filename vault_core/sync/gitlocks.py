"""Git's own lock files, taken so that one left by a killed process is provably ours.

Each lock is made as a hard link to a file in `.git/vaultline/held/`. That one step takes the lock and
records whose it is, which creating it and then writing a record could not do.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote

from vault_core.base import files
from vault_core.base.errors import VaultlineError

PATIENCE = 1.0  # An editor's `git status` holds the index for a moment.


@contextmanager
def locked(git_folder: Path, name: str) -> Iterator[Callable[[bytes], None]]:
    """Lock a file of the git directory. Yields a function that replaces it; a failed write raises."""
    proof, lock = git_folder / "vaultline" / "held" / quote(name, safe=""), git_folder / f"{name}.lock"
    for folder in (proof.parent, lock.parent):
        folder.mkdir(parents=True, exist_ok=True)

    def replace(data: bytes) -> None:
        proof.write_bytes(data)
        os.replace(lock, git_folder / name)

    proof.touch(exist_ok=False)
    try:
        _link(proof, lock)
        yield replace
    finally:
        _release(proof, lock)


def clear_stale(git_folder: Path) -> None:
    """Remove what our own dead processes left. The caller holds the repository lock."""
    held = git_folder / "vaultline" / "held"
    for name in files.names(held):
        _release(held / name, git_folder / f"{unquote(name)}.lock")


def _link(proof: Path, lock: Path) -> None:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return os.link(proof, lock)
        except FileExistsError:
            if time.monotonic() > deadline:
                raise VaultlineError(
                    "another git process has locked the vault", f"if none is running, delete {lock}"
                ) from None
            time.sleep(0.02)


def _release(proof: Path, lock: Path) -> None:
    try:
        if os.path.samefile(proof, lock):
            lock.unlink()
    except FileNotFoundError:
        pass
    proof.unlink()
