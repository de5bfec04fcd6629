"""A session's conversation, redacted, without what was off the record or copied from another session.

Tool output, thinking and subagents' conversations are left out.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from vault_core.base import plaintext
from vault_core.redact.hidden import Hidden
from vault_core.redact.plain import cleaned
from vault_core.session import listeners, readings
from vault_core.session.model import Session
from vault_core.transcript import events, shell
from vault_core.transcript.thinking import without_thinking
from vault_features.importing.rendering import Passage

_USERS = ("aside", "objection", "answer")
_CLAUDES = ("text", "plan", "proposal", "error")
_ERROR = re.compile(r"error|fatal|fail|panic|cannot|not found|denied", re.IGNORECASE)
_ERROR_LINES, _ERROR_CHARS, _LONGEST_OUTPUT = 3, 200, 30_000


def passages(session: Session, *, outcomes: bool = False) -> Iterator[Passage]:
    """With `outcomes`, commit messages and the first lines of errors take the place of tool calls."""
    hidden = readings.hidden_by(session.id)

    def clean(text: str) -> str:
        return hidden.remove(cleaned(text))

    clean_repeats = lru_cache(256)(clean)  # the same tools and paths come again and again
    for event in listeners.events(session):
        match event:
            case events.Prompt() if event.text or event.command:
                typed = f"/{event.command} {event.text}" if event.command else event.text
                yield Passage("user", clean(typed), event.at)
            case events.Said() if event.kind in _USERS:
                yield Passage("user", clean(event.text))
            case events.Said() if event.kind in _CLAUDES:
                if (said := without_thinking(clean(event.text))).strip():
                    yield Passage("claude", said)
            case events.Called() if not outcomes:
                yield Passage("tool", clean_repeats(event.subject), tool=clean_repeats(event.tool))
            case events.Ran() | events.UserRan() if outcomes:
                yield from (Passage("claude", text) for text in _outcomes(event, hidden))


def _outcomes(ran: events.Ran | events.UserRan, hidden: Hidden) -> Iterator[str]:
    """What is redacted here is also remembered, as a later reply may repeat it."""
    for commit in shell.effects(ran).commits:
        yield f"Commit {commit.sha}: {hidden.redact(plaintext.visible_lines(commit.message))}"
    if isinstance(ran, events.Ran) and ran.failed and len(ran.output) <= _LONGEST_OUTPUT:
        output = hidden.redact(plaintext.visible_lines(ran.output))
        lines = [line.strip() for line in output.splitlines() if line.strip()]
        start = next((number for number, line in enumerate(lines) if _ERROR.search(line)), None)
        if start is not None:
            shown = (line[:_ERROR_CHARS] for line in lines[start : start + _ERROR_LINES])
            yield f"A command failed: {' · '.join(shown)}"
