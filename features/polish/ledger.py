"""What polishing has cost, today and in all."""

import json
from dataclasses import dataclass, fields
from datetime import date

from vault_core.base import files, folders, quickjson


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
        today = f"{self.calls_today} today for ${self.dollars_today:.3f}"
        return f"{today}, {self.calls} in all for ${self.dollars:.3f}.{failure}"


def _path() -> str:
    return folders.state("polish.json")


def load() -> Ledger:
    stored, today = quickjson.load(_path()), date.today().isoformat()
    ledger = Ledger(**{field.name: stored[field.name] for field in fields(Ledger) if field.name in stored})
    if ledger.day != today:
        ledger.day, ledger.calls_today, ledger.dollars_today = today, 0, 0
    return ledger


def add(*, calls: int = 0, dollars: float = 0, failure: str = "") -> None:
    ledger = load()
    ledger.calls_today += calls
    ledger.calls += calls
    ledger.dollars_today += dollars
    ledger.dollars += dollars
    ledger.last_failure = failure
    files.write(_path(), json.dumps(vars(ledger)).encode())
