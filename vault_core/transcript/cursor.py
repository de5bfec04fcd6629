"""Where a read of a transcript stopped. It holds offsets and ids, and none of the conversation."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypeVar

from msgspec import Struct

Span = tuple[int, int | None]
V = TypeVar("V")


class Subagent(Struct):
    turn: int
    launched_at: int = 0  # the offset of that turn
    offset: int = 0
    calls: dict[str, int] = {}


class Cursor(Struct):
    offset: int = 0
    fingerprint: int = 0
    off: list[Span] = []  # as far as they bear on what has been read
    forked_at: datetime | None = None

    session_id: str = ""
    cwd: str = ""
    branch: str = ""
    server_folder: str = ""  # where MCP tools' relative paths start, if not at `cwd`
    headless: bool = False
    first_sender: str = ""  # who first asked for work: `user`, `app` or a `senders.Sender`
    is_attended: bool = False  # the client says that a human typed a prompt
    began: datetime | None = None
    updated: datetime | None = None
    forked: bool = False
    parent: str = ""

    turn: int = 0
    turn_start: int = 0  # its offset
    has_begun: bool = False
    is_hidden: bool = False  # the running turn is off the record, or copied from another session
    is_ours: bool = False  # the running turn is a /vault: command
    is_relayed: bool = False  # the running turn was asked for by a channel or another session
    schedule_fired: bool = False  # so the next prompt is the schedule's
    # A hidden turn has set a schedule or written to another session, or history is being repeated.
    expects_hidden_work: bool = False
    calls: dict[str, int] = {}  # tool calls that await a result, and the offset of each
    background: dict[str, int] = {}  # calls on the record that may report later
    prompts: dict[str, int] = {}  # each prompt's parent record, and the turn that it started
    seen: dict[str, int] = {}  # the ids of recent prompts
    said: dict[str, int] = {}  # checksums of the latest replies
    subagents: dict[str, Subagent] = {}

    @property
    def is_observer(self) -> bool:
        """claude-mem runs one of these beside every session, in a folder of its own."""
        return self.cwd.endswith("/observer-sessions")


def remember(table: dict[str, V], key: str, value: V, most: int = 256) -> None:
    table[key[:128]] = value
    if len(table) > most:
        del table[next(iter(table))]


def within(off: Sequence[Span], offset: int) -> list[Span]:
    """The spans as they bear on the first `offset` bytes."""
    spans = (
        (start, end if end is not None and end < offset else None) for start, end in off if start < offset
    )
    return sorted(spans, key=lambda span: span[0])
