"""What polish has cost, today and in all. The daily limit is enforced here."""

import os
from dataclasses import dataclass
from datetime import date

import msgspec

from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError

_UNANSWERED = "it has not answered"
_LOCK, _LOCK_SECONDS = "polish-ledger", 10


class LimitError(VaultlineError):
    """No more calls may be made today."""


@dataclass
class Ledger:
    day: str = ""
    calls_today: int = 0
    dollars_today: float = 0
    calls: int = 0
    dollars: float = 0
    last_failure: str = ""  # why the latest call left the draft as it was

    def __str__(self) -> str:
        failure = self.last_failure and f" The last one failed: {self.last_failure}."
        if self.last_failure == _UNANSWERED:
            failure = " The last one has not answered yet."
        today = f"{self.calls_today} today for ${self.dollars_today:.3f}"
        return f"{today}, {self.calls} in all for ${self.dollars:.3f}.{failure}"


def load() -> Ledger:
    ledger, today = _read() or Ledger(), date.today().isoformat()
    if ledger.day != today:
        ledger.day, ledger.calls_today, ledger.dollars_today = today, 0, 0
    return ledger


def count_call(limit: int) -> None:
    """Count a call before it is made, so that no kill gets round the limit."""
    with locks.held(_LOCK, _LOCK_SECONDS):
        if _read() is None and date.fromtimestamp(os.path.getmtime(_path())) == date.today():
            hint = f"delete {folders.with_tilde(_path())}, or wait until tomorrow"
            raise LimitError("the count of today's polish calls is damaged", hint)
        ledger = load()
        if ledger.calls_today >= limit:
            hint = "raise polish_daily_limit in config.toml, or wait until tomorrow"
            raise LimitError(f"polish has reached its daily limit of {limit}", hint)
        ledger.calls_today += 1
        ledger.calls += 1
        ledger.last_failure = _UNANSWERED
        files.write(_path(), msgspec.json.encode(ledger))


def record(*, dollars: float = 0, failure: str = "") -> None:
    """How a call ended."""
    with locks.held(_LOCK, _LOCK_SECONDS):
        if _read() is None:
            return  # to write would start today's count again
        ledger = load()
        ledger.dollars_today += dollars
        ledger.dollars += dollars
        ledger.last_failure = failure
        files.write(_path(), msgspec.json.encode(ledger))


def _path() -> str:
    return folders.state("polish.json")


def _read() -> Ledger | None:
    """None when the file is damaged."""
    data = files.read(_path())
    try:
        return Ledger() if data is None else msgspec.json.decode(data, type=Ledger)
    except ValueError:
        return None
