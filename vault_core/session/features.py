"""How the core calls on what is built on it, without importing any of it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vault_core.notes.layout import Project


@dataclass(frozen=True)
class Features:
    # These three come under the queue lock, with the folder that the user works in.
    text_withdrawn: Callable[[Project, str], None]  # whatever was derived from the notes must go
    words_saved: Callable[[Project, str], None]
    scope_changed: Callable[[Project, str], None]
    # Under the queue lock, before a vault's files are gathered to be published.
    before_publishing: Callable[[Path], None]
    # Whether `finish` has anything to do for sessions that are over.
    wants_finishing: Callable[[], bool]
    # Outside the queue lock, after all other work, with the session's id.
    finish: Callable[[str], None]
