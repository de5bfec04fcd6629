"""Show a project's goal, where you left off, and the next steps.

It reads the notes on the current branch, or else on the branch of the latest
work. `vaultline resume` shows more.

examples:
  vaultline info
  vaultline info shop

--json prints:
  {project, vault, sessions, date, branch, goal, left_off, next_steps[],
   blockers[], saved_since}
  sessions is a count. saved_since is the latest thing that was saved after
  the last session's work, such as a decision.
"""

import argparse

from vault_commands import console, history, place
from vault_core.notes import portfolio
from vault_core.scope import checkout
from vault_features.resume import briefing as briefings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_project(parser)
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = place.project(args.project)
    folder = portfolio.folder_of(project) if args.project else place.scope().folder
    briefing = briefings.gather(project, folder and checkout.find(folder).head()[0], follow_latest_work=True)
    place.showing([project.vault])
    history.report_unread(briefing.faults, "left out")
    date, branch, left_off = next(((n.date, n.branch, n.state()) for n in briefing.notes), ("", "", ""))
    steps, blockers = (
        [item.text for item in items if item.branch in ("", branch)][:3]
        for items in (briefing.open_steps, briefing.blockers)
    )
    if args.json:
        snapshot = {"project": project.name, "vault": briefing.vault, "sessions": briefing.sessions}
        snapshot |= {"date": date, "branch": branch, "goal": briefing.goal, "left_off": left_off}
        console.print_json(
            {**snapshot, "next_steps": steps, "blockers": blockers, "saved_since": briefing.saved_since}
        )
        return 0
    if not (briefing.notes or briefing.goal):
        print(history.no_notes(project.name))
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
