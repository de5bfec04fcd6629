"""Record this session, or the whole project, again.

What was said while it was off is never recorded. Claude cannot run this unless
you ask with /vault:on.

examples:
  vaultline on              in a session; /vault:on does the same
  vaultline on --project
"""

import argparse

from vault_commands import console, place
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="undo `off --project`")
    console.add_unused_yes(parser)


def run(args: argparse.Namespace) -> int:
    place.require_human("on --project" if args.project else "on")
    if args.project:
        core.turn_project_on(place.folder())
    else:
        core.turn_on(place.session("pass --project for the whole project"), place.folder())
    print(f"This {'project' if args.project else 'session'} is on the record from the next prompt.")
    return 0
