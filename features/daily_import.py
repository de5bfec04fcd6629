"""The optional daily import of full transcripts. A worker does it, as a timer can be slept through."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from vault_core import locks
from vault_core.api import Vaultline
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.session import reports

_DAY = 24 * 3600


def name() -> str:
    """Each Claude Code config folder has its own transcripts, and so its own answer."""
    return "vaultline-" + folders.name_for(os.path.abspath(folders.claude()))[-8:]


def _path() -> str:
    """The file holds the user's answer, and its date is that of the last import."""
    return folders.state("daily-import", name())


def answer() -> bool | None:
    return {b"yes": True, b"no": False}.get(files.read(_path()) or b"")


def set_answer(agreed: bool) -> None:
    files.write(_path(), b"yes" if agreed else b"no")
    os.utime(_path(), (0, 0))


def forget_answer() -> None:
    files.remove(_path())


def _is_due() -> bool:
    return bool(answer()) and not 0 <= time.time() - files.modified(_path()) < _DAY


def run_if_due(core: Vaultline) -> None:
    if not _is_due():
        return
    with suppress(locks.BusyError), locks.held("daily-import", 0):
        if _is_due():
            os.utime(_path())  # first, so that an import that kills its worker is not tried at every turn
            with reports.contained(_path(), "The daily import is not finished"):
                _import(core)


def _import(core: Vaultline) -> None:
    from vault_features.importing import run, survey
    from vault_features.importing.shelf import Shelf

    def sessions() -> Iterator[survey.Past]:
        for past in survey.sessions():
            core.extend_deadline()
            yield past

    if failed := run.run(sessions(), run.Options(transcripts=True), Shelf(core)).failed:
        raise VaultlineError(next(iter(failed.values())), "run `vaultline import --transcripts`")
