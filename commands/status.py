"""Show where notes go, the last one saved, and any problem.

It also lists the notes that are not published yet, with the reason for each.
It changes nothing. `vaultline doctor` checks the installation more fully.

examples:
  vaultline status

--json prints:
  {project, scope, vault, remote, off, problem, session, last_save: {path,
   date}, queue, unpublished: [{path, why}], polish: {day, calls_today,
   dollars_today, calls, dollars, last_failure}, lessons: {sessions, rules,
   fixes, reasons, tokens}, problems: [{message, hint}]}
  session is "private", "shared", "held back", "off the record", or "" outside
  a session. queue counts the jobs that wait. lessons counts what Claude has
  been given. last_save and lessons may be null.
"""

import argparse
from pathlib import Path
from typing import Any

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import catalog
from vault_core.notes.layout import Project
from vault_core.scope import audience, checkout
from vault_core.scope.resolve import Scope
from vault_core.session import owner
from vault_core.state import registry, session_files
from vault_core.sync import repository
from vault_features import status
from vault_features.lessons import cache as lessons
from vault_features.polish import ledger
from vault_installer import hook_faults


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_json(parser)


def describe(scope: Scope) -> dict[str, Any]:
    is_synced = audience.may_push(scope.vault) and repository.is_vault_repository(Path(scope.vault))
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


def _session() -> str:
    session = owner.load(session_files.current())
    if not session:
        return ""
    if session.is_off or session.deleted:
        return "off the record"
    return "held back" if session.held_from else "shared" if session.shared else "private"


def run(args: argparse.Namespace) -> int:
    problems, spent = status.open_problems(), ledger.load()
    try:
        scope = place.scope()
        described, unpublished = describe(scope), status.unpublished(Path(scope.vault))
    except VaultlineError:  # the record of choices is lost, which is the first of the problems
        scope, unpublished = Scope(place.folder(), registry.empty()), {}
        described = {"project": scope.name, "scope": "unknown", "vault": scope.vault, "remote": ""}
        described |= {"off": False, "problem": ""}
    else:
        place.naming([*problems, *unpublished])
    problems += hook_faults.find(place.folder())
    latest = catalog.query(Project(Path(scope.vault), scope.name), lambda notes: notes.newest(1))
    if latest and described["scope"] != "unknown":
        place.showing([Path(scope.vault)])
    facts: dict[str, Any] = described | {
        "session": _session(),
        "last_save": next(({"path": f"{scope.vault}/{n.path}", "date": n.date} for n in latest), None),
        "queue": status.queued(),
        "unpublished": [{"path": path, "why": why} for path, why in unpublished.items()],
        "polish": vars(spent),
        "lessons": lessons.totals(scope.key) if scope.key else None,
        "problems": [problem.as_json() for problem in problems],
    }
    if args.json:
        console.print_json(facts)
        return 0
    print_scope(facts)
    if facts["session"]:
        print(f"This session: {facts['session']}")
    if latest:
        print(f"Last save: {latest[0].date}, {history.path(latest[0].path)}")
    elif scope.is_no_project():
        print("Last save: none from this folder. `vaultline list` shows your projects.")
    else:
        print("Last save: none yet")
    print(f"Queue: {console.count(facts['queue'], 'job') if facts['queue'] else 'empty'}")
    if facts["unpublished"]:
        print("Unpublished:")
        console.print_some([f"{folders.with_tilde(n['path'])}: {n['why']}" for n in facts["unpublished"]])
    if (given := facts["lessons"]) and given["tokens"]:
        print(
            f"Lessons given in {console.count(given['sessions'], 'session')}: rules {given['rules']}, "
            f"fixes {given['fixes']}, reasons {given['reasons']}; about {given['tokens']} tokens"
        )
    if spent.calls:
        print(f"Polish: {spent}")
    for problem in problems:
        print(f"Problem: {problem}")
    return 0
