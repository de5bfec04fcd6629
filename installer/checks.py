"""What `doctor` looks at."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Literal

from vault_core.base import folders
from vault_core.base.errors import VaultlineError, explain
from vault_features import config, status
from vault_installer import (
    client,
    entries,
    hook_faults,
    hook_plugin,
    launchers,
    predecessors,
    registration,
    rehearsal,
    settings,
    slash_commands,
)
from vault_installer.hook_faults import INSTALL

_OTHER_PYTHON = "install with another Python, such as one from `uv python install`"


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "problem"]
    message: str
    hint: str = ""


def _client() -> Iterator[Finding]:
    if version := client.version():
        yield Finding("client", "ok", f"Claude Code {'.'.join(map(str, version))}")
    else:
        yield Finding("client", "warning", "`claude` is not on PATH", "harmless if an editor or app runs it")
    if "StopFailure" in registration.lines() and () < version < entries.STOP_FAILURE_SINCE:
        yield Finding("client", "problem", "this Claude Code does not know the StopFailure hook", INSTALL)


def _hooks() -> Iterator[Finding]:
    settings.load()  # names the line on which the file is broken
    if faults := hook_faults.find(os.getcwd()):
        yield from (Finding("hooks", "problem", fault.message, fault.hint) for fault in faults)
    elif not launchers.are_current():
        yield Finding("hooks", "warning", "the hooks do not lead to this copy of Vaultline", INSTALL)
    else:
        where = hook_plugin.folder() if hook_plugin.lines() else settings.path()
        yield Finding("hooks", "ok", f"registered in {folders.with_tilde(where)}")


def _sqlite() -> Iterator[Finding]:
    require_sqlite()
    if not _sqlite_runs("CREATE VIRTUAL TABLE words USING fts5(word)"):
        yield Finding("sqlite", "warning", "search does not work, as this SQLite lacks FTS5", _OTHER_PYTHON)


def _sqlite_runs(statement: str) -> bool:
    with closing(sqlite3.connect(":memory:")) as database, suppress(sqlite3.OperationalError):
        return bool(database.execute(statement))
    return False


def require_sqlite() -> None:
    if not _sqlite_runs("SELECT row_number() OVER () FROM json_each('[]')"):
        raise VaultlineError(
            f"SQLite 3.25 or later is needed, with its JSON functions; this one is {sqlite3.sqlite_version}",
            _OTHER_PYTHON,
        )


def _commands() -> Iterator[Finding]:
    where = folders.with_tilde(slash_commands.folder())
    if slash_commands.are_current():
        yield Finding("commands", "ok", f"slash commands are in {where}")
    else:
        yield Finding("commands", "problem", f"slash commands are missing or outdated in {where}", INSTALL)


def _config() -> Iterator[Finding]:
    config.load()
    yield Finding("config", "ok", "valid")


def _notes() -> Iterator[Finding]:
    found = [Finding("notes", "problem", problem.message, problem.hint) for problem in status.open_problems()]
    yield from found or [Finding("notes", "ok", "nothing is stuck")]


def _predecessors() -> Iterator[Finding]:
    for message, hint in predecessors.leftovers(settings.load()):
        yield Finding("predecessors", "warning", message, hint)


def _rehearsal() -> Iterator[Finding]:
    lines = registration.lines()
    if lines.keys() >= entries.EVENTS.keys():
        rehearsal.run(lines)
        yield Finding("rehearsal", "ok", "a sample session became a note and a brief")


_CHECKS: dict[str, Callable[[], Iterator[Finding]]] = {
    "hooks": _hooks,
    "client": _client,
    "commands": _commands,
    "config": _config,
    "sqlite": _sqlite,
    "notes": _notes,
    "predecessors": _predecessors,
    "rehearsal": _rehearsal,
}


def run() -> list[Finding]:
    findings: list[Finding] = []
    for name, check in _CHECKS.items():
        try:
            findings.extend(check())
        except (VaultlineError, OSError) as error:
            # Broken settings stop several checks, and are worth one line.
            cause = explain(error)
            if str(cause) not in [finding.message for finding in findings]:
                findings.append(Finding(name, "problem", str(cause), cause.hint))
    return findings
