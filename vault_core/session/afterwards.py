"""Optional work on a session that has ended: its full transcript, and polish. It comes after all else."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import problems as health

if TYPE_CHECKING:
    from vault_features.config import Config


def _flag(session_id: str = "") -> str:
    return folders.state("afterwards", session_id)


def settings() -> Config | None:
    """None when the defaults hold, under which there is nothing to do: no file, or a broken one."""
    found = None
    try:
        if files.stamp(folders.config("config.toml")):
            from vault_features import config

            found = config.load()
        health.clear("config")
    except (VaultlineError, OSError) as error:
        health.report("config", f"Your settings are ignored: {error}", getattr(error, "hint", ""))
    return found


def request(record: Record) -> None:
    is_on_record = record.bound and not (record.is_off or record.deleted)
    if is_on_record and (config := settings()) and (config.import_transcripts or config.polish):
        files.write(_flag(record.id), b"", durable=False)


def waiting() -> list[str]:
    return files.names(_flag())


def do_next(*, wait: float = 0) -> bool:
    """See to one waiting session, if there is one. Raises BusyError while another process is at it."""
    with locks.held("afterwards", wait):
        if not (ids := waiting()):
            return False
        files.remove(_flag(ids[0]))  # first, so that nothing is tried twice for one session end
        if config := settings():
            _do(ids[0], config)
    return True


def _do(session_id: str, config: Config) -> None:
    from vault_core.session import briefs as build
    from vault_core.session import work
    from vault_features.importing import transcripts
    from vault_features.importing.shelf import Shelf
    from vault_features.polish.run import polish

    try:
        if config.import_transcripts and transcripts.update(session_id, Shelf()):
            work.catch_up()
            if record := records.load(session_id):
                build.refresh(record.place)
    except (VaultlineError, OSError) as error:
        message = f"A full transcript was not imported: {error}"
        health.report(f"import {session_id}", message, "run `vaultline import --transcripts`")
    if config.polish:
        polish(session_id, config)
        work.catch_up()
