"""What is remembered about a session outside its note. Only `machine.step` changes it."""

import time
from pathlib import Path
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import asdict

from vault_core.base import posix
from vault_core.notes.draft import Draft
from vault_core.notes.drafted import Seen
from vault_core.notes.layout import Project
from vault_core.state import session_files

IDLE_SECONDS = 30 * 60
ABANDONED_SECONDS = 7 * 24 * 3600

Span = tuple[int, int | None]  # bytes of the transcript; with no end it is still open
HoldReason = Literal["showed private", "worked elsewhere", "not seen", "vault away"]  # the strictest first


class Place(Struct, frozen=True):
    """A project's name in one vault."""

    vault: str
    name: str

    @property
    def project(self) -> Project:
        return Project(Path(self.vault), self.name)


class Watch(Struct, frozen=True):
    """A stretch of the transcript that was written while hooks ran. After a crash it ends past the last."""

    start: int
    last_hook: int
    end: int | None = None


class Written(Struct, frozen=True):
    """The note as a model wrote it."""

    note: Draft
    last_turn: int
    read: int  # the bytes of the transcript that it was written from
    covers: str  # the fingerprint of the draft of those


class Withdraw(Struct, frozen=True, tag=True):
    """Put the session's files in this place back to what has been published."""

    place: Place
    paths: list[str] = []  # those that are known; the rest are looked for
    goals: list[str] = []
    keep_typed_text: bool = True


class KeepWords(Struct, frozen=True, tag=True):
    """Keep saved words that never reached the note."""

    texts: list[str]


class Remove(Struct, frozen=True, tag=True):
    """Delete files, from the remote too."""

    place: Place
    paths: list[str]
    goals: list[str] = []


class CarryNote(Struct, frozen=True, tag=True):
    """Copy the note from one place to another."""

    source: Place
    path: str
    destination: Place
    to_team: bool


class Commit(Struct, frozen=True, tag=True):
    """Have these files committed, or published if their vault is pushed."""

    vault: str
    paths: list[str]


class DropCaches(Struct, frozen=True, tag=True):
    """Remove the text that was read from the transcript."""


class Finish(Struct, frozen=True, tag=True):
    """Let the features do their optional work."""


Effect = Withdraw | KeepWords | Remove | CarryNote | Commit | DropCaches | Finish


class Session(Struct, frozen=True, omit_defaults=True):
    id: str
    folder: str = ""  # where it was launched
    transcript: str = ""
    source: str = ""  # how it began, if its start was seen
    began_at: float = 0
    forked_at: float | None = None
    backfilled: bool = False  # an import bound it, not its hooks
    commit: str = ""

    # Phase: announced, then running once it is `bound` at its first turn, then `ended`, then retired.
    bound: bool = False
    ended: bool = False
    pid: int = 0  # of Claude Code
    other_pids: list[int] = []  # of other terminals that have it open too
    host: str = ""  # where those ids hold
    active: float = 0
    watched: list[Watch] = []

    # Audience: private, shared or held. Until `bound`, this is only what the user was told at the start.
    project: str = ""  # its key in the registry
    vault: str = ""
    name: str = ""
    shared: bool = False
    has_moved: bool = False  # to another audience than its first
    held_from: str = ""  # the team vault that it goes to once it is released
    hold_reason: HoldReason = "showed private"

    # Recording: on, off, deleted or forgotten.
    off: list[Span] = []
    off_asked_at: int = 0  # an `on` from before this byte is out of date
    deleted: bool = False
    forgotten: bool = False  # deleted for good, even if the file comes back

    note: str = ""  # its path in git, also while it waits in the unpublished folder
    former: list[str] = []  # paths that the note had before it was renamed or deleted
    goals: list[str] = []  # that it saved on the project's page
    seen: Seen = field(default_factory=Seen)
    absent: list[str] = []  # the note's files that the session itself removed
    versions: dict[str, int] = {}  # for each version of the note that was handed on, the bytes that it covers
    pushed: int = 0  # the bytes covered by the last of those that reached a remote
    imported: dict[str, int] = {}  # bytes covered by its full transcript in each vault, the private first
    written: Written | None = None
    tried: str = ""  # the fingerprint of the last draft for which a model was paid

    # Work that is still to do.
    read: int = 0  # consent has been decided for the transcript up to here
    dirty: bool = False
    unsaved: list[str] = []  # saved words, redacted, that are not in the note yet
    uncommitted: bool = False
    owed: list[Effect] = []  # saved with the change that called for them, so that no kill can skip one
    attempts: int = 0

    @property
    def place(self) -> Place:
        return Place(self.vault, self.name)

    @property
    def paths(self) -> list[str]:
        """Every path that its note has had in this vault."""
        return [path for path in dict.fromkeys([*self.former, self.note]) if path]

    @property
    def team(self) -> str:
        return session_files.team_of(asdict(self))

    @property
    def waits_for_vault(self) -> bool:
        return bool(self.held_from) and self.hold_reason == "vault away"

    def has_left(self, vault: str) -> bool:
        """Whether nothing more of the session may be published from that team vault."""
        is_returning = self.waits_for_vault and self.held_from == vault
        return self.bound and (self.forgotten or not (self.shared or is_returning))

    @property
    def is_off(self) -> bool:
        return bool(self.off) and self.off[-1][1] is None

    @property
    def is_recorded(self) -> bool:
        return self.bound and not (self.is_off or self.deleted)

    @property
    def is_at_rest(self) -> bool:
        """Whether its note holds only what may now leave."""
        return not (self.dirty or self.uncommitted or self.owed)

    @property
    def is_retired(self) -> bool:
        return self.ended and self.is_at_rest

    def is_idle(self, seconds: float = IDLE_SECONDS) -> bool:
        return abs(time.time() - self.active) > seconds

    def has_crashed(self) -> bool:
        """A process id may have been reused, or be another container's, so a long silence counts too."""
        if self.ended:
            return False
        if not self.pid or self.host not in ("", posix.host()):
            return self.is_idle()
        return not any(map(posix.is_running, [self.pid, *self.other_pids])) or self.is_idle(ABANDONED_SECONDS)
