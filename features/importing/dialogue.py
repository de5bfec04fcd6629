"""A session's conversation, redacted, without what was off the record or copied from another session."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from vault_core.redact.plain import cleaned
from vault_core.session.record import Record
from vault_core.transcript import events, stream
from vault_features.importing.rendering import Passage

_USERS = ("aside", "objection", "answer")
_CLAUDES = ("text", "plan", "proposal", "error")


def passages(record: Record) -> Iterator[Passage]:
    forked_at = datetime.fromtimestamp(record.forked_at, UTC) if record.forked_at else None
    clean_repeats = lru_cache(256)(cleaned)  # the same tools and paths come again and again
    for event in stream.events(Path(record.transcript), off=record.off, forked_at=forked_at):
        match event:
            case events.Prompt() if event.text or event.command:
                typed = f"/{event.command} {event.text}" if event.command else event.text
                yield Passage("user", cleaned(typed), event.at)
            case events.Said() if event.kind in _USERS + _CLAUDES:
                yield Passage("user" if event.kind in _USERS else "claude", cleaned(event.text))
            case events.Called():
                yield Passage("tool", clean_repeats(event.subject), tool=clean_repeats(event.tool))
