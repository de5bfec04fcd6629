"""Git's own lock files. We note each before taking it, so that one left by a kill is known to be ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote

from vault_core.base import files
from vault_core.base.errors import VaultlineError

PATIENCE = 1.0  # An editor's `git status` holds the index for a moment.
MAX_DELAY = 2.0  # A lock made longer than this after our note is someone else's.


def taken(lock: Path | str) -> VaultlineError:
    return VaultlineError("another git process has locked the vault", f"if none is running, delete {lock}")


def wait_for(git_folder: Path, name: str) -> None:
    if not files.wait_until_gone(git_folder / f"{name}.lock", PATIENCE):
        raise taken(git_folder / f"{name}.lock")


@contextmanager
def noted(git_folder: Path, name: str) -> Iterator[None]:
    """Goes around a call that locks this file of the git directory straight away."""
    wait_for(git_folder, name)
    note = git_folder / "vaultline" / "held" / quote(name, safe="")
    note.parent.mkdir(parents=True, exist_ok=True)
    note.touch()
    try:
        yield
    finally:
        note.unlink()


@contextmanager
def held(git_folder: Path, name: str) -> Iterator[None]:
    lock = git_folder / f"{name}.lock"
    lock.parent.mkdir(parents=True, exist_ok=True)
    with noted(git_folder, name):
        try:
            lock.touch(exist_ok=False)
        except FileExistsError:
            raise taken(lock) from None
        try:
            yield
        finally:
            lock.unlink()


def clear_stale(git_folder: Path) -> None:
    """Remove what our own dead processes left. No other run may be at work."""
    notes = git_folder / "vaultline" / "held"
    for name in files.names(notes):
        lock = git_folder / f"{unquote(name)}.lock"
        if lock.exists() and 0 <= lock.stat().st_mtime - (notes / name).stat().st_mtime <= MAX_DELAY:
            lock.unlink()
        (notes / name).unlink()
