"""What is kept of a session while its transcript is read. Every part has a bound.

What happened before what is told by times, as a subagent's file may be read long after it was written.
"""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from vault_core.transcript.cursor import Cursor

Ending = Literal["open", "replied", "interrupted", "error"]


class Words(Struct):
    """A text and who said it: a kind of `events.Said`, or `prompt`, `reply`, `commit` or `failure`.

    A `pull_request` is the title that one was given. `sent` is a reply to a channel or another session.
    Most texts are dropped again before a read ends, so only those that are left then are redacted.
    """

    kind: str
    text: str
    is_raw: bool = True


class Commit(Struct):
    sha: str  # empty when git was quiet
    message: Words
    time: float
    amends: bool = False


class Edits(Struct):
    count: int
    time: float  # of the latest


class Check(Struct):
    """The latest run of a test suite, linter or build."""

    failure: Words | None  # its output, if it failed
    time: float


class Turn(Struct):
    number: int
    prompt_id: str = ""
    command: str = ""
    at: datetime | None = None
    words: list[Words] = []
    late_reply: str = ""  # from the Stop hook, which can be ahead of the transcript
    files: dict[str, Edits] = {}
    unwritten: list[str] = []  # files of which an edit was asked for and has not succeeded
    commits: list[Commit] = []
    checks: dict[str, Check] = {}
    deeds: dict[str, float] = {}  # such as `push`, and when it was last done: see shell.txt
    pull_request: str = ""  # its address
    merged: str = ""  # the number of the latest one that was merged, if the command gave it
    calls: int = 0
    ending: Ending = "open"

    def texts(self, *kinds: str) -> list[str]:
        return [words.text for words in self.words if words.kind in kinds]


class Task(Struct):
    subject: str
    status: str
    turn: int  # of its latest change


class Reading(Struct):
    """The state of the fold over a transcript. Outside `reading.catch_up`, all of its text is redacted."""

    version: str = ""
    cursor: Cursor = field(default_factory=Cursor)
    turns: list[Turn] = []  # the first few and the latest
    earlier: Turn = field(default_factory=lambda: Turn(0))  # what lasts of the turns between those
    tasks: dict[str, Task] = {}
    titles: dict[str, Words] = {}  # by source: `user`, `client`, or either with ` inherited`
    briefed: list[str] = []  # checksums of what our own briefs said
    unplaced_reply: str = ""  # checksum of the latest reply that came with no prompt id

    def has_turn(self, number: int) -> bool:
        """False for one that was rewound. Of the middle of a long session, that is no longer known."""
        return bool(self.earlier.calls or self.earlier.files) or any(
            turn.number == number for turn in self.turns
        )

    def after(self, number: int) -> "Reading":
        """As if the session had begun after that turn."""
        turns = [turn for turn in self.turns if turn.number > number]
        tasks = {key: task for key, task in self.tasks.items() if task.turn > number}
        return replace(self, turns=turns, earlier=Turn(0), tasks=tasks, titles={})

    @property
    def offset(self) -> int:
        return self.cursor.offset

    @property
    def cwd(self) -> str:
        return self.cursor.cwd

    @property
    def session_id(self) -> str:
        return self.cursor.session_id

    @property
    def began(self) -> datetime | None:
        """When the session's first prompt or slash command of its own was typed."""
        return self.cursor.began

    @property
    def forked(self) -> bool:
        return self.cursor.forked or self.cursor.forked_at is not None

    @property
    def parent(self) -> str:
        return self.cursor.parent
