"""Put this session, or the whole project, back on the record.

Turns made while it was off stay out for good.

examples:
  vaultline on
  vaultline on --project
"""

import argparse

from vault_commands import console, place
from vault_core.base.errors import VaultlineError
from vault_core.scope import enrol
from vault_core.session import privacy, saving, work
from vault_core.session import record as records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="every session in this project")
    console.add_yes(parser)


def run(args: argparse.Namespace) -> int:
    with work.exclusive():
        if args.project:
            scope = enrol.enrol(place.folder())
            enrol.set_off(scope, False)
            if place.scope().off:
                raise VaultlineError("a folder above is off the record", "run `vaultline on --project` there")
            sessions = [record for record in work.sessions_of(scope) if record.off_with_project]
        elif place.scope().off:
            raise VaultlineError("the whole project is off the record", "run `vaultline on --project`")
        else:
            sessions = [
                work.open_session(place.session("pass --project for the whole project"), place.folder())
            ]
        for record in sessions:
            if not args.project:
                saving.read(record, has_begun=record.source == "fork")  # or it would inherit `off` later
                privacy.start_afresh(record)
            privacy.turn_on(record)
            records.save(record)
    print(f"This {'project' if args.project else 'session'} is on the record from the next prompt.")
    return 0
