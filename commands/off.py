"""Stop recording this session, or the whole project.

It also erases what the session has recorded and not yet published. Text that
you typed or saved in its note is kept in your private vault's inbox/ folder.
With --project, the notes of sessions that have ended are kept.

examples:
  vaultline off             in a session; /vault:off does the same
  vaultline off --project
"""

import argparse

from vault_commands import console, place
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="stop recording every session in this project")
    console.add_unused_yes(parser)


def run(args: argparse.Namespace) -> int:
    if args.project:
        moved = core.turn_project_off(place.folder())
        print(f"{place.scope().name} is off the record until `vaultline on --project`.")
        if moved:
            print(f"Moved {console.count(moved, 'unpublished note')} to your private vault.")
    else:
        before, after = core.turn_off(place.session("pass --project for the whole project"), place.folder())
        print("This session is off the record until /vault:on.")
        if after.note:
            print("Its note is back to what was last published; `vaultline forget` removes that.")
        elif before.note:
            print("Its note is withdrawn.")
    console.print_notices()
    return 0
