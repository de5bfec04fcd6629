"""Locks between our own processes. The kernel frees them when a holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.state import sandbox


class BusyError(VaultlineError):
    pass


class SandboxError(BusyError):
    """Every change begins by taking a lock, so this is where a sandboxed command stops."""


@contextmanager
def held(name: str, seconds: float) -> Iterator[None]:
    """Hold the named lock, waiting for it at most `seconds`. A holder may take it again."""
    if sandbox.is_on():
        raise SandboxError("Vaultline's files are read-only here", "run this in a terminal")
    files.make_folder(folders.state())
    files.make_folder(folders.state("locks"))
    lock = FileLock(folders.state("locks", f"{name}.lock"), is_singleton=True)
    try:
        lock.acquire(timeout=seconds, poll_interval=0.01)
    except Timeout:
        raise BusyError("another Vaultline process is still at work", "try again in a moment") from None
    try:
        yield
    finally:
        lock.release()
