"""What can happen to a session. Each event carries the facts that the machine needs to decide."""

from msgspec import Struct

from vault_core.notes.drafted import Seen
from vault_core.session.model import Place, Session, Written


class Event(Struct):
    pass


# From Claude Code


class Announced(Event):
    """Where the user was told that the note will go."""

    project: str
    place: Place
    shared: bool


class HookRan(Event):
    kind: str  # `start`, `end`, or `turn` for any hook in between
    at: float
    size: int  # of the transcript at that moment
    pid: int = 0
    host: str = ""
    commit: str = ""


class HooksLost(Event):
    """The client has crashed, or goes on with hooks disabled."""

    size: int = 0  # up to which a crash may have cut a turn short


class TranscriptFound(Event):
    path: str


class FirstTurn(Event):
    folder: str
    project: str
    place: Place  # where the project's notes go now
    shared: bool
    private: Place
    consent_came_first: bool
    is_fork: bool = False
    parent: Session | None = None
    by_import: bool = False


class TurnRead(Event):
    start: int
    span: tuple[int, int]
    private: Place  # where the session goes if it is held back
    is_work: bool = True
    finished: bool = True
    is_late: bool = False  # only a subagent's later work for a turn that was read before
    in_off_project: bool = False
    vaults: frozenset[str] = frozenset()  # of the repositories and marked folders that it touched


class ReadTo(Event):
    size: int


class ShowedPrivate(Event):
    private: Place


# From the user


class TurnedOff(Event):
    """`off --project` passes `stays_off=False`: it takes text back, and the project's state does the rest."""

    at: int
    places: list[Place]  # wherever the project has notes
    published_path: str = ""
    published_until: int = 0  # the bytes that the published note covers
    stays_off: bool = True


class TurnedOn(Event):
    at: int


class WordsSaved(Event):
    text: str
    at: int


class Forgotten(Event):
    files: list[tuple[Place, list[str]]]


class Released(Event):
    team: Place


class KeptPrivate(Event):
    pass


class Copied(Event):
    """The user agreed to copy its note, and the session carries on there."""

    project: str
    place: Place
    shared: bool
    path: str


# From the vault


class ConsentLapsed(Event):
    private: Place


class VaultAway(Event):
    private: Place


class VaultBack(Event):
    team: Place


class Strayed(Event):
    """A note of it waits in a vault that it has left, as that vault was away at the time."""

    place: Place


class NoteFound(Event):
    path: str


class NoteMissing(Event):
    deleted: bool  # as against lost with its whole vault


class NoteWritten(Event):
    path: str
    seen: Seen
    changed: bool
    words: int = 0  # how many of the saved texts it has taken in
    goal: str = ""


class ModelWrote(Event):
    written: Written | None  # None when the turns that it was written from have been rewound


class Noted(Event):
    """Facts that no rule depends on. None leaves one as it is."""

    name: str | None = None  # another project may have taken the plain one since the start
    absent: list[str] | None = None
    imported: dict[str, int] | None = None
    seen: Seen | None = None
    active: float | None = None
    folder: str | None = None
    dirty: bool | None = None
    tried: str | None = None


# From the worker


class WorkBegun(Event):
    """Counted before the work, so that a session that kills its worker goes to the back of the line."""


class LeftUnread(Event):
    """The choices were lost, so whether its latest turns may be recorded is for a later import to tell."""


class WorkEnded(Event):
    drafted: bool


class Due(Event):
    """It has ended, gone idle or been saved, so its note may leave as it is."""

    version: str  # of the note, if there is one
    is_over: bool = False  # ended or idle
