"""Reads a transcript on from where the last read stopped, into a small redacted state that can be cached."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import msgspec

from vault_core import __version__
from vault_core.base import plaintext
from vault_core.redact import take_out
from vault_core.redact.finding import likely_lines
from vault_core.redact.hidden import Hidden
from vault_core.transcript import echoes, events, fold, lines, repeats, stream
from vault_core.transcript.cursor import Cursor, Span, within
from vault_core.transcript.footprints import Trail
from vault_core.transcript.thinking import without_thinking
from vault_core.transcript.turns import Reading, Turn

__all__ = ["Reading", "Reply", "catch_up", "dumps", "loads"]

_VERSION = f"{__version__}/16"
_LONGEST_LEARNED = 1_000_000  # the fold keeps no more of a text than this
_BATCH = 16_000  # characters
_MOST_SEEN = 1000
_BETWEEN_TEXTS = "\n\n"
_WITH_TEXT = (events.Prompt, events.Said, events.Titled, events.Withheld)
_WITH_OUTPUT = (events.Ran, events.UserRan)
_NOT_TEXT = ("version", "cursor", "kind", "ending", "status", "at", "prompt_id")
_BY_TEXT = ("files", "checks")  # tables whose keys come from the session


class Reply(msgspec.Struct, frozen=True):
    """A turn's closing words as the Stop hook got them, already redacted. `prompt_id` may be empty."""

    prompt_id: str
    text: str


class _Learner:
    """Few texts hold a secret, and a search of many short ones costs less than many searches.

    A batch only shows whether there is something to learn. If so, each text is learned from by itself.
    """

    def __init__(self, hidden: Hidden) -> None:
        self._hidden = hidden
        self._texts: list[str] = []
        self._seen: set[str] = set()  # the same paths and commands come again and again
        self._size = 0

    def add(self, text: str) -> None:
        # Whether a tag is real depends on the code spans before it, which another text could open.
        if len(text) > _BATCH or ("<" in text and "private" in text.lower()):
            self._hidden.learn(text[:_LONGEST_LEARNED])
        elif text not in self._seen:
            self._seen.add(text)
            self._texts.append(text)
            self._size += len(text)
            if self._size > _BATCH:
                self.finish()

    def add_output(self, ran: events.Ran | events.UserRan) -> None:
        """All of a failure, which may be quoted. Of other output only likely lines, as the search is slow."""
        output = ran.output[:_LONGEST_LEARNED]
        if isinstance(ran, events.Ran) and ran.by_subagent:  # its call was no event
            self.add(ran.command)
        if isinstance(ran, events.Ran) and not ran.failed:
            output = "\n".join(likely_lines(output))
        if output:
            self.add(plaintext.visible_lines(output))

    def finish(self) -> None:
        if take_out(_BETWEEN_TEXTS.join(self._texts))[1]:
            for text in self._texts:
                self._hidden.learn(text)
        self._texts, self._size = [], 0
        if len(self._seen) > _MOST_SEEN:
            self._seen.clear()


def catch_up(
    transcript: Path,
    previous: Reading | None = None,
    *,
    off: Sequence[Span] = (),
    forked_at: datetime | None = None,
    reply: Reply | None = None,
    hidden: Hidden | None = None,
    trail: Trail | None = None,
) -> Reading:
    """A new reading; `previous` is left as it was. `off` holds the byte spans that are off the record."""
    hidden = hidden or Hidden()
    reading = (
        loads(dumps(previous)) if previous and _still_holds(previous, transcript, off, forked_at) else None
    )
    reading = reading or Reading(_VERSION, Cursor(forked_at=forked_at))
    if off:
        _forget_retellings(reading)
    learner = _Learner(hidden)
    for event in stream.advance(transcript, reading.cursor, off, trail):
        if isinstance(event, events.Viewed):
            continue
        # Whatever redaction takes out of one text must stay out of all the others.
        if isinstance(event, events.Called):
            learner.add(event.subject)
        elif isinstance(event, _WITH_TEXT):
            learner.add(event.text)
        elif isinstance(event, _WITH_OUTPUT):
            learner.add_output(event)
        fold.apply(reading, event)
    kept = [words.text for words in fold.raw_words(reading) if words.kind != "failure"]
    for source in repeats.sources(transcript, reading.offset, [*kept, reply.text if reply else ""]):
        learner.add(plaintext.visible_lines(source))
    learner.finish()
    fold.redact_raw_words(reading)
    if reply and reply.text.strip() and (turn := _turn_of(reply, reading, off)):
        turn.late_reply = fold.clip("reply", without_thinking(reply.text))
    return _without(hidden, reading) if hidden.hashes else reading


def _without(hidden: Hidden, reading: Reading) -> Reading:
    def cleaned(value: object, key: str = "") -> object:
        if key in _NOT_TEXT:
            return value
        if isinstance(value, dict):
            return {cleaned(name) if key in _BY_TEXT else name: cleaned(v, name) for name, v in value.items()}
        if isinstance(value, list):
            return [cleaned(item) for item in value]
        return hidden.remove(value) if isinstance(value, str) else value

    reading.cursor.branch = hidden.remove(reading.cursor.branch)
    return msgspec.convert(cleaned(msgspec.to_builtins(reading)), Reading)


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
        and not _was_replaced(transcript, cursor)
    )


def _was_replaced(path: Path, cursor: Cursor) -> bool:
    """A file that is missing, or is only cut short, was not."""
    if not cursor.offset or (file := lines.open_file(path)) is None:
        return False
    with file:
        if file.seek(0, os.SEEK_END) >= cursor.offset:
            return lines.fingerprint(file, cursor.offset) != cursor.fingerprint
    first = next((record.session_id for record in lines.head(path) if record.session_id), None)
    return bool(first and cursor.session_id and first != cursor.session_id)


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
    checksum = echoes.fingerprint(reply.text)
    is_old = checksum == reading.unplaced_reply or checksum in cursor.said
    reading.unplaced_reply = checksum
    text = fold.clip("reply", without_thinking(reply.text))
    is_known = any(said in text for other in reading.turns[-3:] for said in other.texts("reply") if said)
    return None if off or is_old or is_known or turn.ending != "open" else turn
