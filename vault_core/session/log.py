"""A size-capped log of what went wrong, redacted like everything else that we store."""

import os
import time
import traceback

from vault_core.base import files, folders
from vault_core.redact import redact

MAX_BYTES = 256 * 1024
MAX_ENTRY = 4000


def path() -> str:
    return folders.state("vaultline.log")


def write(message: str, error: BaseException | None = None) -> None:
    """Of an error, only the type and the frames are kept: its text may quote a job or a transcript."""
    if error:
        message += f" ({type(error).__name__})\n" + "".join(traceback.format_tb(error.__traceback__, -6))
    entry = f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {redact(message)[:MAX_ENTRY].rstrip()}\n"
    try:
        files.make_folder(folders.state())
        if files.size(path()) > MAX_BYTES:
            os.replace(path(), path() + ".1")
        with open(os.open(path(), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
            file.write(entry.encode(errors="replace"))
    except OSError:
        pass  # A full disk must not hide the failure that was being logged.
