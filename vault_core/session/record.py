"""What is remembered about a session outside its note: where it goes, and what stays off the record."""

import json
import time
from pathlib import Path

from pydantic import BaseModel, Field

from vault_core.base import files, posix, quickjson
from vault_core.notes.drafted import Seen
from vault_core.notes.layout import Project
from vault_core.state import session_files as marks

IDLE_SECONDS = 30 * 60
ABANDONED_SECONDS = 7 * 24 * 3600


class Record(BaseModel):
    id: str
    folder: str  # where it was launched
    transcript: str = ""
    pid: int = 0  # of Claude Code
    source: str = ""  # how it began, if SessionStart was seen
    forked_at: float | None = None
    commit: str = ""

    # Until `bound`, these say only what the user was told at the start.
    bound: bool = False
    project: str = ""  # its key in the registry
    vault: str = ""
    name: str = ""
    shared: bool = False
    held_from: str = ""  # the team vault that it goes to once the user releases it

    off: list[tuple[int, int | None]] = []  # byte spans of the transcript
    off_with_project: bool = False

    note: str = ""
    former: list[str] = []  # paths that the note had before it was renamed or deleted
    deleted: bool = False
    forgotten: bool = False  # deleted for good, even if the file comes back
    goals: list[str] = []  # that it saved on the project's page
    unsaved: list[str] = []  # saved words, redacted, that are not in the note yet
    seen: Seen = Field(default_factory=Seen)
    absent: list[str] = []  # the note's files that the session itself removed
    versions: dict[str, int] = {}  # for each committed version of the note, the bytes that it covers
    backfilled: bool = False  # an import bound it, not its hooks
    imported: dict[str, int] = {}  # bytes covered by its full transcript in each vault, the private first
    polished: str = ""  # the fingerprint of the draft that a model reworded

    reply: tuple[str, str] | None = None  # the last Stop's prompt id and redacted reply
    read: int = 0  # the transcript's size when it was last read
    active: float = 0
    dirty: bool = False
    uncommitted: bool = False
    ended: bool = False
    attempts: int = 0

    @property
    def place(self) -> Project:
        return Project(Path(self.vault), self.name)

    @property
    def is_off(self) -> bool:
        return bool(self.off) and self.off[-1][1] is None

    def is_idle(self, seconds: float = IDLE_SECONDS) -> bool:
        return abs(time.time() - self.active) > seconds

    def is_over(self) -> bool:
        """Ended or crashed. A process id may have been reused, so a long silence counts too."""
        if not self.pid:
            return self.ended or self.is_idle()
        return self.ended or not posix.is_running(self.pid) or self.is_idle(ABANDONED_SECONDS)


def load(session_id: str) -> Record | None:
    if not marks.is_session_id(session_id) or not files.stamp(path := marks.record_path(session_id)):
        return None
    try:
        return Record.model_validate(quickjson.load(path))
    except ValueError:
        # What was off the record is no longer known, so all of it is.
        return Record(id=session_id, folder="/", off=[(0, None)])


def save(record: Record) -> None:
    data = json.dumps(record.model_dump(exclude_defaults=True)).encode()
    if files.read(marks.record_path(record.id)) != data:
        files.write(marks.record_path(record.id), data)


def keep_live(record: Record) -> None:
    """Save it, among the sessions that every worker looks at."""
    if not files.stamp(marks.live_path(record.id)):
        files.write(marks.live_path(record.id), b"", durable=False)
    save(record)


def is_at_rest(session_id: str, stored: Record | None) -> bool:
    """Whether what was worked out from `stored`, outside the queue lock, still holds."""
    return not files.stamp(marks.live_path(session_id)) and load(session_id) == stored


def live() -> list[Record]:
    records = {session_id: load(session_id) for session_id in marks.live()}
    for session_id in (session_id for session_id, record in records.items() if not record):
        files.remove(marks.live_path(session_id))
    return [record for record in records.values() if record]
