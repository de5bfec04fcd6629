"""How the core calls on what is built on it, without importing any of it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vault_core.notes.layout import Project
from vault_core.session.model import Session


@dataclass(frozen=True)
class Features:
    # These three come under the queue lock, with the folder that the user works in.
    text_withdrawn: Callable[[Project, str], None]  # whatever was derived from the notes must go
    words_saved: Callable[[Project, str], None]
    scope_changed: Callable[[Project, str], None]
    # Under the queue lock, when project pages have come from a vault's remote.
    pages_received: Callable[[Path], None]
    # How many seconds a session's note should wait for `finish`, or None if there is nothing to finish.
    wait_for_finishing: Callable[[Session], float | None]
    # Outside the queue lock, after all other work, with the seconds that it may wait for another process.
    finish: Callable[[float], None]
