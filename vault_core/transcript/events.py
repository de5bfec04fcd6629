"""What happens in a session. Text is exactly as the transcript has it: unredacted and uncut."""

from datetime import datetime
from typing import Literal

from msgspec import Raw, Struct


class Event(Struct, gc=False):
    pass


class Prompt(Event):
    """Starts a turn. With neither text nor command, it was a background task, a schedule or a `!` line."""

    number: int
    text: str
    command: str  # a slash command, of which `text` holds the arguments
    prompt_id: str
    at: datetime | None
    by_user: bool = True  # as against a channel, another session, a schedule or an app


class Said(Event):
    """Words within a turn.

    The user's: `aside` (typed while Claude worked), `objection` (given for refusing a tool) and `answer` (a
    question, a newline, and the choice made). Claude's: `text`, `plan` (approved) and `proposal` (a plan that
    was not). The client's: `error`, `recap` and `summary` (of a compaction).
    """

    kind: Literal["aside", "objection", "answer", "text", "plan", "proposal", "error", "recap", "summary"]
    text: str
    ends_turn: bool = False
    by_user: bool = True  # of an aside, as of a prompt
    is_sent: bool = False  # Claude's text went through a tool to the channel or session that asked


class Called(Event):
    """A tool was asked for. `subject` is its command, path or description."""

    tool: str
    subject: str


class Viewed(Event):
    """What a file, a search or a subagent showed to Claude. Few need it, so it is left for `text_of`."""

    content: Raw


class Edited(Event):
    path: str  # empty for a file that is not on this disk
    turn: int  # a subagent may finish long after the turn that started it
    at: datetime | None = None


class Ran(Event):
    """A shell command that came to an end."""

    command: str
    output: str
    failed: bool
    turn: int
    at: datetime | None
    commit: str = ""  # the hash, when the client saw a commit being made
    by_subagent: bool = False
    folder: str = ""


class UserRan(Event):
    """A shell command that the user ran with `!`. The transcript does not say whether it failed."""

    command: str
    output: str
    at: datetime | None


class Task(Event):
    """An entry of the task list was added or changed. Empty fields are unchanged."""

    id: str
    subject: str
    status: str


class TaskList(Event):
    """The whole task list was replaced."""

    tasks: list[Task]


class Titled(Event):
    text: str
    by_user: bool


class PullRequest(Event):
    url: str


class Briefed(Event):
    """Context that a hook gave to the model."""

    text: str


class Withheld(Event):
    """Text that is not kept, such as a turn that is off. A secret in it may be repeated on the record."""

    text: str


class Interrupted(Event):
    pass


class Rewound(Event):
    """The turn with this number, and every later one, was abandoned."""

    number: int
