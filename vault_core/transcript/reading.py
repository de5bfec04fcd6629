"""Reads a transcript on from where the last read stopped, into a small redacted state that can be cached."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from vault_core import __version__
from vault_core.transcript import fold, stream
from vault_core.transcript.cursor import Cursor, Span, within
from vault_core.transcript.turns import Reading, Turn

__all__ = ["Reading", "Reply", "catch_up", "dumps", "loads"]

_VERSION = f"{__version__}/2"


@dataclass(frozen=True)
class Reply:
    """A turn's closing words as the Stop hook got them, already redacted. `prompt_id` may be empty."""

    prompt_id: str
    text: str


def catch_up(
    transcript: Path,
    previous: Reading | None = None,
    *,
    off: Sequence[Span] = (),
    forked_at: datetime | None = None,
    reply: Reply | None = None,
) -> Reading:
    """A new reading; `previous` is left as it was. `off` holds the byte spans that are off the record."""
    reading = (
        loads(dumps(previous)) if previous and _still_holds(previous, transcript, off, forked_at) else None
    )
    reading = reading or Reading(_VERSION, Cursor(forked_at=forked_at))
    if off:
        _forget_retellings(reading)
    for event in stream.advance(transcript, reading.cursor, off):
        fold.apply(reading, event)
    fold.seal(reading)
    if reply and reply.text.strip() and (turn := _turn_of(reply, reading, off)):
        turn.late_reply = fold.clip("reply", reply.text)
    return reading


def dumps(reading: Reading) -> bytes:
    return msgspec.json.encode(reading)


def loads(data: bytes) -> Reading | None:
    """None for a cache that is damaged or from another version."""
    try:
        reading = msgspec.json.decode(data, type=Reading)
    except (ValueError, RecursionError):
        return None
    return reading if reading.version == _VERSION and reading.offset >= 0 else None


def _still_holds(reading: Reading, transcript: Path, off: Sequence[Span], forked_at: datetime | None) -> bool:
    cursor = reading.cursor
    return (
        within(off, cursor.offset) == cursor.off
        and forked_at in (None, cursor.forked_at)
        and not stream.was_replaced(transcript, cursor)
    )


def _forget_retellings(reading: Reading) -> None:
    """Titles, recaps and summaries may repeat what was said off the record."""
    reading.titles = {}
    for turn in reading.turns:
        turn.words = [words for words in turn.words if words.kind not in fold.RETELLINGS]


def _turn_of(reply: Reply, reading: Reading, off: Sequence[Span]) -> Turn | None:
    """The turn that a reply closes, if that is certain and the turn is on the record to its end."""
    cursor = reading.cursor
    if not reading.turns:
        return None
    turn = reading.turns[-1]
    same = (turn for turn in reversed(reading.turns) if turn.prompt_id == reply.prompt_id)
    if reply.prompt_id and not off and (own := next(same, None)):
        return own
    # With any span, only the running turn is known not to have crossed one.
    is_running = turn.number == cursor.turn and not (cursor.is_hidden or cursor.is_ours)
    if not is_running or any(end is None or end >= cursor.offset for _, end in off):
        return None
    if reply.prompt_id and turn.prompt_id:
        return turn if reply.prompt_id == turn.prompt_id else None
    checksum = stream.checksum(reply.text)
    is_old = checksum == reading.unplaced_reply or checksum in cursor.said
    reading.unplaced_reply = checksum
    text = fold.clip("reply", reply.text)
    is_known = any(said in text for other in reading.turns[-3:] for said in other.texts("reply") if said)
    return None if off or is_old or is_known or turn.ending != "open" else turn
