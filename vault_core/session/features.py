"""How the core calls on what is built on it, without importing any of it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from vault_core.notes.layout import Project
from vault_core.session.model import Session


class Listener(Protocol):
    """A module that keeps something of each session. Any call may be repeated."""

    def session_recorded(self, session: Session) -> Callable[[], None] | None:
        """It has a note, and has ended, crashed, gone idle, or been saved or imported.

        This runs outside the queue lock, so it may read all of `listeners.events(session)`, but it stores
        nothing. The function that it returns does, under the lock, if the user's consent is still the same.
        """

    def session_withdrawn(self, session: Session) -> None:
        """After `off`, `forget` or a deleted note, under the queue lock: drop all that came from it."""

    def audience_changed(self, session: Session) -> None:
        """Under the queue lock: it has moved to another vault, or become shared, held or private."""


class Features(NamedTuple):
    listeners: Callable[[], Sequence[Listener]]
    # These three come under the queue lock, with the folder that the user works in.
    text_withdrawn: Callable[[Project, str], None]  # whatever was derived from the notes must go
    words_saved: Callable[[Project, str], None]
    scope_changed: Callable[[Project, str], None]
    # Under the queue lock, while the start's hook may be waiting.
    session_starts: Callable[[Session], None]
    # Under the queue lock, with the words of a /vault:remember that a human typed, and whether it was off.
    rule_typed: Callable[[Session, list[str], bool], None]
    # Under the queue lock, when project pages have come from a vault's remote.
    pages_received: Callable[[Path], None]
    # Under the queue lock, when a session has ended or gone idle, and before its note may leave.
    session_over: Callable[[Session], None]
    waiting_sessions: Callable[[], list[str]]  # whose notes must not leave before `finish`
    # Outside the queue lock, after all other work, with the seconds that it may wait for another process.
    finish: Callable[[float], None]
