"""Keep this session, or the whole project, off the record.

What the session's note holds that has not been published is withdrawn too.

examples:
  vaultline off
  vaultline off --project
"""

import argparse

from vault_commands import console, place
from vault_core.brief import build
from vault_core.native_memory import topic
from vault_core.scope import enrol
from vault_core.session import privacy, work
from vault_core.session import record as records
from vault_core.system import folders


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="every session in this project")
    console.add_yes(parser)


def run(args: argparse.Namespace) -> int:
    with work.exclusive():
        if args.project:
            scope = enrol.enrol(place.folder())
            enrol.set_off(scope, True)
            sessions = work.sessions_of(scope)
            print(f"{scope.name} is off the record until `vaultline on --project`.")
        else:
            sessions = [
                work.open_session(place.session("pass --project for the whole project"), place.folder())
            ]
            print("This session is off the record until /vault:on.")
        for record in sessions:
            with_project = args.project and (record.off_with_project or not record.is_off)
            had_note = bool(record.note)
            kept = privacy.turn_off(record)
            record.off_with_project = with_project
            records.save(record)
            if had_note:
                build.refresh(record.place)
                topic.refresh(record.place, record.folder)
                rest = " What was saved for good earlier stays; `vaultline forget` removes it." * bool(
                    record.note
                )
                print(
                    f"The unpublished part of its note is withdrawn.{rest}"
                    if rest
                    else "Its note is withdrawn."
                )
            if kept:
                print(f"Your own words from it are kept privately in {folders.with_tilde(kept)}.")
    return 0
