"""Failures become problems that the user is told of, and lines in a size-capped log. Both are redacted."""

import os
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vault_core.base import files, folders, plaintext
from vault_core.base.errors import VaultlineError, explain
from vault_core.redact import redact
from vault_core.state import problems
from vault_core.state.store import DamagedError

MAX_LOG_BYTES = 256 * 1024
_MAX_ENTRY, _MAX_LINE = 4000, 400


def log_path() -> str:
    return folders.state("vaultline.log")


def log(message: str, error: BaseException | None = None) -> None:
    """Of an error, only the type and the frames are kept: its text may quote a job or a transcript."""
    if error:
        message += f" ({type(error).__name__})\n" + "".join(traceback.format_tb(error.__traceback__, -6))
    entry = f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {redact(message)[:_MAX_ENTRY].rstrip()}\n"
    with suppress(OSError):  # a full disk must not hide the failure that is being logged
        files.make_folder(folders.state())
        if files.size(log_path()) > MAX_LOG_BYTES:
            os.replace(log_path(), log_path() + ".1")
        with open(os.open(log_path(), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
            file.write(entry.encode(errors="replace"))


def report(subject: str, message: str, hint: str = "", about: files.StrPath = "") -> None:
    """Keep the problem until its subject is cleared, or until the file that it is `about` is gone."""
    message, hint = (
        " ".join(redact(plaintext.visible(text)).split())[:_MAX_LINE] for text in (message, hint)
    )
    with suppress(OSError):  # on a full disk the work stays queued, and the next start says that
        if problems.keep(subject, message, hint or "run `vaultline sync`", str(about)):
            log(message)


def cause_of(error: Exception) -> VaultlineError:
    """Any error in the user's words. One that we did not foresee is logged."""
    if isinstance(error, OSError | VaultlineError):
        return explain(error)
    log("unexpected error", error)
    return VaultlineError(
        f"Vaultline met a fault of its own ({type(error).__name__})", f"report it, with {log_path()}"
    )


@contextmanager
def contained(subject: str, what: str, about: files.StrPath = "") -> Iterator[None]:
    """One failure is reported and holds up nothing else. Success clears the report."""
    try:
        yield
    except DamagedError:
        pass  # every start and `status` say this by themselves
    except Exception as error:
        cause = cause_of(error)
        hint = cause.hint
        if isinstance(error, OSError) and hint:
            hint += ", then run `vaultline sync`"
        report(subject, f"{what}: {cause}", hint, about)
    else:
        problems.clear(subject)
