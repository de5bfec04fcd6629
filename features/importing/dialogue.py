"""A session's conversation, redacted, without what was off the record or copied from another session."""

from collections.abc import Iterator
from functools import lru_cache

from vault_core.redact.plain import cleaned
from vault_core.session import listeners, readings
from vault_core.session.model import Session
from vault_core.transcript import events
from vault_features.importing.rendering import Passage

_USERS = ("aside", "objection", "answer")
_CLAUDES = ("text", "plan", "proposal", "error")


def passages(session: Session) -> Iterator[Passage]:
    """For a session whose transcript has been read to its end, so that all that it hides is known."""
    hidden = readings.hidden_by(session.id)

    def clean(text: str) -> str:
        return hidden.remove(cleaned(text))

    clean_repeats = lru_cache(256)(clean)  # the same tools and paths come again and again
    for event in listeners.events(session):
        match event:
            case events.Prompt() if event.text or event.command:
                typed = f"/{event.command} {event.text}" if event.command else event.text
                yield Passage("user", clean(typed), event.at)
            case events.Said() if event.kind in _USERS + _CLAUDES:
                yield Passage("user" if event.kind in _USERS else "claude", clean(event.text))
            case events.Called():
                yield Passage("tool", clean_repeats(event.subject), tool=clean_repeats(event.tool))
