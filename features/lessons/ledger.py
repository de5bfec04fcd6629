"""What this machine knows about a project's lessons. It holds hashes of lessons, and none of their text."""

from typing import Literal

import msgspec
from msgspec import Struct

from vault_core.base import files, folders
from vault_core.state import store

KEPT_SESSIONS = 300


class Outcome(Struct, omit_defaults=True):
    """How the known fixes fared in one session."""

    at: float
    met: set[str] = set()  # their error came up
    worked: set[str] = set()
    failed: set[str] = set()  # they were tried, and the error stayed


class Ledger(Struct, omit_defaults=True):
    vault: str = ""  # the private vault that holds the project's own lessons
    written: set[str] = set()  # never written a second time, so that a deleted one stays away
    learned: set[str] = set()  # fixes that a session on this machine showed to work
    accepted: set[str] = set()
    dismissed: set[str] = set()
    shared: dict[str, list[str]] = {}  # the copies that this user has put in team vaults
    withdrawn: dict[str, Literal["off", "forgotten", "deleted"]] = {}  # sessions whose lessons have yet to go
    sessions: dict[str, Outcome] = {}


def path(key: str) -> str:
    return folders.state("lessons", f"{key}.json")


def load(key: str) -> Ledger:
    """If it is damaged, every lesson is a proposal again."""
    try:
        return msgspec.json.decode(files.read(path(key)) or b"{}", type=Ledger)
    except ValueError:
        return Ledger()


def save(key: str, ledger: Ledger) -> None:
    ledger.sessions = dict(sorted(ledger.sessions.items(), key=lambda item: item[1].at)[-KEPT_SESSIONS:])
    store.save(path(key), msgspec.to_builtins(ledger, order="deterministic"))
