"""Optional work on a session that is over or idle, after all else: its full transcript, and polish."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from vault_core import locks
from vault_core.api import Vaultline
from vault_core.base import files, folders, quickjson
from vault_core.session import owner, reports
from vault_core.session.model import Session
from vault_core.state import problems, session_files, store, todo
from vault_features import user_settings
from vault_features.polish import provider

if TYPE_CHECKING:
    from vault_features.config import Config

LOCK = "afterwards"  # the name that 0.1.0 uses, so that its workers and ours never polish one session twice
TEAM_WAIT_SECONDS = 120
_RETRY_AFTER = (4, 20)  # seconds, so three calls at most
_KEPT_SECONDS = 24 * 3600  # how long a session waits for a worker that has its provider


class Finishing(NamedTuple):
    """A session on the list of those to finish."""

    session_id: str
    asked_at: float
    wait_until: float = 0  # its note is not published before then
    tries: int = 0


def put(session_id: str, entry: Finishing | None) -> None:
    path = folders.state("todo", "finishing", session_id)
    if entry:
        store.save(path, entry._asdict())
    else:
        files.remove(path)


def _entries() -> list[Finishing]:
    names = files.names(folders.state("todo", "finishing"))
    stored = (quickjson.load(folders.state("todo", "finishing", name)) for name in names)
    return sorted((Finishing(**entry) for entry in stored if entry), key=lambda entry: entry.asked_at)


def waiting_sessions() -> list[str]:
    """The sessions whose notes must not be published yet."""
    return [entry.session_id for entry in _entries() if entry.asked_at <= time.time() < entry.wait_until]


def settings() -> Config | None:
    """None when the defaults hold, under which there is nothing to do: no file, or a broken one."""
    with reports.contained("config", "Your settings are ignored"):
        return user_settings.load()
    return None


def _check_settings() -> None:
    """Report a broken file, and notice when it is mended. A file that was fine is not loaded at each turn."""
    stamp, checked = user_settings.stamp(), folders.cache("settings-checked")
    was_fine = stamp and files.read_text(checked) == stamp and not problems.about("config")
    if not was_fine and settings():
        with suppress(OSError):
            files.write_cache(checked, stamp.encode())


def session_over(session: Session) -> None:
    """List it, if there is work. A shared note waits for polish, so that the team gets one good version."""
    if (config := settings()) and (config.polish or config.import_transcripts):
        now = time.time()
        wait_until = now + TEAM_WAIT_SECONDS if config.polish and session.shared else 0
        put(session.id, Finishing(session.id, now, wait_until))


def finish_all(core: Vaultline, patience: float) -> None:
    """One process at a time. A session's own worker waits its turn, as no other may have its provider."""
    _check_settings()
    done: set[Finishing] = set()
    while waiting := [entry for entry in _entries() if entry not in done]:
        is_own = any(entry.session_id == session_files.current() for entry in waiting)
        try:
            with locks.held(LOCK, max(patience, 100 if is_own else 0)):
                for entry in (entry for entry in _entries() if entry not in done):
                    done.add(_finish(core, entry))
        except locks.BusyError:
            return
        done.update(waiting)


def _finish(core: Vaultline, entry: Finishing) -> Finishing:
    """Returns the entry as it is left."""
    from vault_features.importing import transcripts
    from vault_features.importing.shelf import Shelf

    core.extend_deadline()
    config, session_id = settings(), entry.session_id
    is_polished = bool(config and config.polish and owner.load(session_id))
    is_for_another = is_polished and not provider.is_that_of(session_id)
    if config and is_polished and not is_for_another:
        entry = _polish(core, entry, config)
    if config and config.import_transcripts:
        with reports.contained(f"import {session_id}", "A full transcript was not imported"):
            transcripts.update(session_id, Shelf(core))
    is_kept = is_for_another and time.time() - entry.asked_at < _KEPT_SECONDS
    return _update(core, entry, entry._replace(wait_until=0) if is_kept else None)


def _polish(core: Vaultline, entry: Finishing, config: Config) -> Finishing:
    from vault_features.polish import client, run

    for pause in (0, *_RETRY_AFTER)[entry.tries :]:
        for other in _entries():  # no note waits longer than it was promised
            if other.wait_until and other.wait_until < time.time() + pause + client.SECONDS:
                left = _update(core, other, other._replace(wait_until=0))
                entry = left if other == entry else entry
        time.sleep(pause)
        core.extend_deadline()
        # Counted first, in case of a kill.
        entry = _update(core, entry, entry._replace(tries=entry.tries + 1), sync=False)
        if not run.try_once(core, entry.session_id, config):
            break
    return entry


def _update(core: Vaultline, entry: Finishing, new: Finishing | None, *, sync: bool = True) -> Finishing:
    """Change the entry, unless its session has ended again, and let a note go that no longer waits."""
    with core.locked():
        if entry in _entries():
            put(entry.session_id, new)
        if sync and entry.wait_until and (session := owner.load(entry.session_id)):
            todo.ask_for_sync(session.vault)
    if sync:
        core.sync_what_is_asked()
    return new or entry
