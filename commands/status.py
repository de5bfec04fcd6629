"""Show the scope, the last save, the queue, and what is unpublished and why.

examples:
  vaultline status
"""

import argparse
from pathlib import Path
from typing import Any

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.notes import catalog
from vault_core.notes.layout import Project
from vault_core.scope import checkout, enrol
from vault_core.scope.resolve import Scope
from vault_core.session import holding, outbox, withdrawing
from vault_core.session import record as records
from vault_core.state import jobs
from vault_core.state import problems as health
from vault_core.state import session_files as marks
from vault_core.sync import repository
from vault_features.polish import ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_json(parser)


def describe(scope: Scope) -> dict[str, Any]:
    is_synced = enrol.may_push(scope.vault) and repository.is_vault_repository(Path(scope.vault))
    return {
        "project": scope.name,
        "scope": "shared" if scope.shared else "private",
        "vault": scope.vault,
        "remote": checkout.vault_remote(scope.vault) if is_synced else "",
        "off": scope.off,
        "problem": scope.problem,
    }


def print_scope(facts: dict[str, Any]) -> None:
    print(f"Project: {facts['project']}{' (off the record)' if facts['off'] else ''}")
    print(f"Scope: {facts['scope']}")
    remote = f"synced with {history.line(facts['remote'])}" if facts["remote"] else "not synced by Vaultline"
    print(f"Vault: {folders.with_tilde(facts['vault'])}, {remote}")
    if facts["problem"]:
        print(facts["problem"])


def _unpublished(scope: Scope) -> dict[str, str]:
    vault = Path(scope.vault)
    reasons: dict[str, str] = {}
    if withdrawing.may_leave(vault):
        from vault_core.sync.commit import unpublished  # dulwich is slow to import

        if enrol.may_push(scope.vault):
            why = "committed, not yet pushed"
        else:
            why = "the vault has no accepted remote"
        reasons |= {str(vault / path): why for path in unpublished(vault) if path.startswith("chats/")}
    if (box := outbox.load(vault)).due:
        reasons |= {str(vault / path): "waiting to be committed" for path in box.paths}
    for record in records.live():
        if record.uncommitted and record.vault == scope.vault and repository.is_vault_repository(vault):
            crashed = "its session did not end cleanly; `vaultline sync` finishes it"
            reasons[str(vault / record.note)] = crashed if record.is_over() else "its session is running"
    return reasons | {
        f"{r.vault}/{r.note}": "held back until `vaultline sync --release`" for r in holding.held()
    }


def _session() -> str:
    record = records.load(marks.current())
    if not record:
        return ""
    if record.is_off or record.deleted:
        return "off the record"
    return "held back" if record.held_from else "shared" if record.shared else "private"


def run(args: argparse.Namespace) -> int:
    scope = place.scope()
    latest = catalog.query(Project(Path(scope.vault), scope.name), lambda notes: notes.newest(1))
    problems, spent = health.check(), ledger.load()
    facts: dict[str, Any] = describe(scope) | {
        "session": _session(),
        "last_save": next(({"path": f"{scope.vault}/{n.path}", "date": n.date} for n in latest), None),
        "queue": len(jobs.waiting()) + sum(record.dirty for record in records.live()),
        "unpublished": [{"path": path, "why": why} for path, why in _unpublished(scope).items()],
        "polish": vars(spent),
        "problems": [vars(problem) for problem in problems],
    }
    if args.json:
        console.print_json(facts)
        return 0
    print_scope(facts)
    if facts["session"]:
        print(f"This session: {facts['session']}")
    print(f"Last save: {history.line(f'{latest[0].date}, {latest[0].path}') if latest else 'none yet'}")
    print(f"Queue: {console.count(facts['queue'], 'job') if facts['queue'] else 'empty'}")
    if facts["unpublished"]:
        print("Unpublished:")
        console.print_some([f"{folders.with_tilde(n['path'])}: {n['why']}" for n in facts["unpublished"]])
    if spent.calls:
        print(f"Polish: {spent}")
    for problem in problems:
        print(f"Problem: {problem}")
    return 0
