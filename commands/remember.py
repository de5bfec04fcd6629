"""Add a rule that Claude is given in this project's later sessions.

In a session, type /vault:remember instead: when Claude runs this command, the
rule is only proposed. `vaultline lessons` lists the rules and removes them.

examples:
  vaultline remember 'Always update the changelog'
  vaultline remember --team 'Never edit files in dist/'

--json prints:
  {id, kind, status, text, sessions[], path}
"""

import argparse

from vault_commands import console, lessons, place
from vault_core.base.errors import VaultlineError
from vault_core.scope import enrol
from vault_core.session import owner
from vault_core.state import session_files
from vault_features.lessons import choices, opening
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="RULE", help="the rule, in your own words")
    parser.add_argument(
        "--team", action="store_true", help="in a shared project, also propose it to the team"
    )
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    by_user = not lessons.is_run_by_claude()
    if args.team or by_user:
        lessons.require_user("share a rule")
    session_id = "" if by_user else session_files.current()
    with core.changing():
        scope, session = enrol.enrol(place.folder()), owner.load(session_id)
        if not by_user and (scope.off or (session and (session.is_off or session.deleted))):
            raise VaultlineError("this session is off the record", "the user can type /vault:on")
        rule = choices.remember(scope, " ".join(args.text), session_id, by_user=by_user, team=args.team)
    if args.json:
        console.print_json(lessons.as_json(rule))
    elif by_user:
        print(f"Rule {rule.id} is added{', and proposed to the team' if args.team else ''}.")
        if opening.is_among(rule.text, opening.statements_in(scope.folder)):
            print("CLAUDE.md says this already, so Claude is not told twice.")
    elif rule.status == "active":
        print("The user has this rule already.")
    elif rule.path:
        print(
            f"Rule {rule.id} is only proposed. The user can accept it with `vaultline lessons` in a terminal."
        )
    else:
        print("The user has dismissed or deleted this rule, so it is not proposed again.")
    return 0
