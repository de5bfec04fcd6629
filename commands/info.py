"""Show a short snapshot of a project.

examples:
  vaultline info
  vaultline info shop
"""

import argparse

from vault_commands import console, history, place
from vault_features.resume import briefing as briefings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", nargs="?", metavar="NAME|N", help="another project than this one")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = place.project(args.project)
    briefing = briefings.gather(project)
    place.showing([project.vault])
    history.report_unread(briefing.faults, "left out")
    date, branch, left_off = next(((n.date, n.branch, n.state()) for n in briefing.notes), ("", "", ""))
    steps, blockers = (
        [item.text for item in items[:3]] for items in (briefing.open_steps, briefing.blockers)
    )
    if args.json:
        snapshot = {"project": project.name, "vault": briefing.vault, "sessions": briefing.sessions}
        snapshot |= {"date": date, "branch": branch, "goal": briefing.goal, "left_off": left_off}
        console.print_json(
            {**snapshot, "next_steps": steps, "blockers": blockers, "saved_since": briefing.saved_since}
        )
        return 0
    sessions = console.count(briefing.sessions, "session")
    lines = [
        history.opening(project.name, history.line(branch, 60), date, sessions),
        *history.field("Goal", briefing.goal, 200),
        *history.field("Left off", left_off, 300),
        *history.field("Next", " · ".join(steps), 300),
        *history.field("Saved since", briefing.saved_since, 200),
        *history.field("Blocked", " · ".join(blockers), 200),
    ]
    print("\n".join([*lines, history.END]))
    return 0
