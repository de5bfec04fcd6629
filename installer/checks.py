"""What `doctor` looks at."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from vault_core.base import folders
from vault_core.base.errors import VaultlineError, explain
from vault_features import config, status
from vault_installer import client, entries, launchers, predecessors, rehearsal, settings, slash_commands

_INSTALL = "run `vaultline install`"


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
    if "StopFailure" in entries.registered(settings.load()) and () < version < entries.STOP_FAILURE_SINCE:
        yield Finding("client", "problem", "this Claude Code does not know the StopFailure hook", _INSTALL)


def _hooks() -> Iterator[Finding]:
    current, where = settings.load(), folders.with_tilde(settings.path())
    lines = entries.registered(current)
    if missing := [event for event in entries.EVENTS if lines.get(event) != entries.command(event)]:
        yield Finding("hooks", "problem", f"missing or outdated in {where}: {', '.join(missing)}", _INSTALL)
    elif current.get("disableAllHooks"):
        yield Finding("hooks", "problem", f"{where} turns all hooks off", "remove disableAllHooks from it")
    elif not launchers.are_current():
        yield Finding("hooks", "warning", "the hooks do not lead to this copy of Vaultline", _INSTALL)
    else:
        yield Finding("hooks", "ok", f"registered in {where}")


def _commands() -> Iterator[Finding]:
    where = folders.with_tilde(slash_commands.folder())
    if slash_commands.are_current():
        yield Finding("commands", "ok", f"slash commands are in {where}")
    else:
        yield Finding("commands", "problem", f"slash commands are missing or outdated in {where}", _INSTALL)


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
    lines = entries.registered(settings.load())
    if lines.keys() >= entries.EVENTS.keys():
        rehearsal.run(lines)
        yield Finding("rehearsal", "ok", "a sample session became a note and a brief")


_CHECKS: dict[str, Callable[[], Iterator[Finding]]] = {
    "hooks": _hooks,
    "client": _client,
    "commands": _commands,
    "config": _config,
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
