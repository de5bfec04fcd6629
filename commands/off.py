"""Keep this session, or the whole project, off the record.

What the session's note holds that has not been published is withdrawn too.

examples:
  vaultline off
  vaultline off --project
"""

import argparse
from pathlib import Path

from vault_commands import console, place
from vault_core.base import folders
from vault_core.notes.layout import Project
from vault_core.scope import enrol
from vault_core.session import briefs as build
from vault_core.session import privacy, withdrawing, work
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import problems as health
from vault_features.native_memory import topic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="every session in this project")
    console.add_yes(parser)


def run(args: argparse.Namespace) -> int:
    with work.exclusive():
        if args.project:
            scope = enrol.enrol(place.folder())
            enrol.set_off(scope, True)
            print(f"{scope.name} is off the record until `vaultline on --project`.")
            for record in work.sessions_of(scope):
                _turn_off(record, with_project=record.off_with_project or not record.is_off)
            if scope.shared and (moved := privacy.keep_unpublished(Project(Path(scope.vault), scope.name))):
                print(f"Moved {console.count(moved, 'unpublished note')} to your private vault.")
        else:
            session_id = place.session("pass --project for the whole project")
            print("This session is off the record until /vault:on.")
            _turn_off(work.open_session(session_id, place.folder()), with_project=False)
    console.print_all(health.take(withdrawing.PARTLY))
    return 0


def _turn_off(record: Record, *, with_project: bool) -> None:
    had_note = bool(record.note)
    kept = privacy.turn_off(record)
    record.off_with_project = with_project
    records.save(record)
    if had_note:
        build.refresh(record.place)
        topic.refresh(record.place, record.folder)
    if record.note:
        print("Its note is back to what was last published or committed; `vaultline forget` removes that.")
    elif had_note:
        print("Its note is withdrawn.")
    for path in kept:
        print(f"Your own words are kept privately in {folders.with_tilde(path)}.")
