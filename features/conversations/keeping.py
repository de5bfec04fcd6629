"""Writes a session's conversation once it is recorded, and removes it when it must go. This is a listener."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from vault_core.base import files, folders, quickjson
from vault_core.base.errors import VaultlineError
from vault_core.notes import portfolio
from vault_core.session import notefile, observing, owner
from vault_core.session.model import Session
from vault_core.state import registry
from vault_features import user_settings
from vault_features.conversations import store

_TIDY_SECONDS, _DAY = 3600, 86_400


def days_kept() -> float | None:
    """0 if the user wants none kept, and None for no limit. A broken config file is an error."""
    if (settings := user_settings.load()) and not settings.keep_conversations:
        return 0
    days = str(quickjson.load(folders.claude("settings.json")).get("cleanupPeriodDays"))
    return float(days) if days.replace(".", "", 1).isdecimal() else None


def _has_expired(file: files.StrPath, days: float | None) -> bool:
    return days is not None and (not days or files.modified(file) < time.time() - days * _DAY)


def _path(session: Session) -> Path:
    """Agreeing to share a note shares no conversation, so the session must have been shared throughout."""
    entry = registry.load()["projects"].get(session.project)
    choice = entry and entry["choice"]
    began_shared = choice and choice["since"] <= (session.began_at or session.active)
    is_shared = session.shared and began_shared and not session.has_moved
    return store.folder(session.vault if is_shared else "") / f"{session.id}.md"


def session_recorded(session: Session) -> Callable[[], None] | None:
    transcript, kept = observing.transcript_of(session), store.find(session.id)
    front = f"---\nsession_id: {session.id}\ntranscript_bytes: {session.read}\n---\n"
    try:
        if not files.size(transcript) or _has_expired(transcript, days_kept()):
            return None
    except VaultlineError:
        return None  # the broken file may say no. It is reported, and `import` catches up
    if kept and (files.size(transcript) < session.read or files.read_text(kept, len(front)) == front):
        return None
    if _lost_its_note(session.id):  # by hand, which the session's record does not know yet
        return None
    data = front.encode() + b"".join(_within_limit(session))
    last_active = min(files.modified(transcript), time.time())

    def write() -> None:
        files.write(store.root() / ".gitignore", b"*\n")  # the home folder may be a repository
        files.write(path := _path(session), data)
        os.utime(path, (last_active, last_active))
        if kept and kept != path:
            _remove(kept)
        files.remove(store.root() / ".tidied")

    return write


def _within_limit(session: Session) -> Iterator[bytes]:
    from vault_features.importing import dialogue, rendering

    size = 1000  # for the front matter and the last line
    for part in rendering.parts("Conversation", dialogue.passages(session, outcomes=True)):
        data = part.encode(errors="replace")
        if (size := size + len(data)) > store.MAX_BYTES:
            yield f"\n\nThe rest was not kept: the limit is {store.MAX_BYTES >> 20} MB.\n".encode()
            return
        yield data


def session_withdrawn(session: Session) -> None:
    for folder in store.root().glob("*/"):
        files.remove_unfinished(folder)  # what a killed write left
    while kept := store.find(session.id):
        _remove(kept)
    if session.deleted:
        store.discard_indexes()  # they hold its note too


def audience_changed(session: Session) -> None:
    if (kept := store.find(session.id)) and kept.parent != store.folder():
        files.make_folder(store.folder())
        kept.replace(store.folder() / kept.name)


def _remove(conversation: Path) -> None:
    store.discard_indexes()  # first, in case of a kill
    files.remove(conversation)
    store.discard_indexes()  # a search may have read it meanwhile


def tidy(*, at_once: bool) -> None:
    """Remove what is too old or has lost its note: after each new conversation, else once an hour."""
    marker = store.root() / ".tidied"
    is_due = at_once or abs(time.time() - files.modified(marker)) > _TIDY_SECONDS
    if not (is_due and store.root().is_dir()):
        return
    files.write(marker, b"", durable=False)
    days, endings = None, _note_endings()
    with suppress(VaultlineError):  # it is reported elsewhere
        days = days_kept()
    for path in store.everything():
        if _has_expired(path, days) or (f"{path.stem[:8]}.md" not in endings and _lost_its_note(path.stem)):
            _remove(path)


def _note_endings() -> set[str]:
    """A note's name ends in the start of its session's id, which spares a closer look at most."""
    places = (project.vault / project.notes for project in portfolio.projects())
    return {name.rpartition("-")[2] for place in places for name in files.names(place)}


def _lost_its_note(session_id: str) -> bool:
    """A note that is only out of sight, with its disk or its branch, is not lost."""
    session = owner.load(session_id)
    if session and session.note and Path(session.vault, "chats").is_dir():
        with suppress(OSError, VaultlineError):
            return notefile.find(session)[0] is None
    return False
