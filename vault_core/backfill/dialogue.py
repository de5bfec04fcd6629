"""A session's conversation, redacted, without what was off the record or copied from another session."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from vault_core.note.imported import Passage
from vault_core.redact import redact
from vault_core.session.record import Record
from vault_core.transcript import events, stream

_USERS = ("aside", "objection", "answer")
_CLAUDES = ("text", "plan", "proposal", "error")
_CONTROLS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def passages(record: Record) -> Iterator[Passage]:
    forked_at = datetime.fromtimestamp(record.forked_at, UTC) if record.forked_at else None
    clean_repeats = lru_cache(256)(_clean)  # the same tools and paths come again and again
    for event in stream.events(Path(record.transcript), off=record.off, forked_at=forked_at):
        match event:
            case events.Prompt() if event.text or event.command:
                typed = f"/{event.command} {event.text}" if event.command else event.text
                yield Passage("user", _clean(typed), event.at)
            case events.Said() if event.kind in _USERS + _CLAUDES:
                yield Passage("user" if event.kind in _USERS else "claude", _clean(event.text))
            case events.Called():
                yield Passage("tool", clean_repeats(event.subject), tool=clean_repeats(event.tool))


def _clean(text: str) -> str:
    # Control codes go first: they could hide a secret's shape, and would reach a terminal.
    return redact(_CONTROLS.sub("", text))
