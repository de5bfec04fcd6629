"""Optional work on a session that is over: its full transcript, and polish. It comes after all else."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vault_core.api import Vaultline
from vault_core.base import files, folders
from vault_core.session import reports

if TYPE_CHECKING:
    from vault_features.config import Config


def settings() -> Config | None:
    """None when the defaults hold, under which there is nothing to do: no file, or a broken one."""
    with reports.contained("config", "Your settings are ignored"):
        if files.stamp(folders.config("config.toml")):
            from vault_features import config

            return config.load()
    return None


def is_wanted() -> bool:
    config = settings()
    return bool(config and (config.import_transcripts or config.polish))


def finish(core: Vaultline, session_id: str) -> None:
    from vault_features.importing import transcripts
    from vault_features.importing.shelf import Shelf
    from vault_features.polish.run import polish

    if not (config := settings()):
        return
    if config.import_transcripts:
        with reports.contained(f"import {session_id}", "A full transcript was not imported"):
            transcripts.update(session_id, Shelf(core))
    if config.polish:
        polish(core, session_id, config)
    core.catch_up()
