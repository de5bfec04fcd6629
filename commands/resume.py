"""Show where a project stands: open steps, blockers and decisions.

It reads the last five notes on the current branch, or on any branch if this one
has none. Recent work on other branches, teammates' too, is listed at the end.
A team vault is fetched first, for at most three seconds.

A step stays open until a later note ticks it or reports it as done. One that
Vaultline drafted also drops out after five sessions, or when a session of that
name has finished its work. One that you saved stays.

examples:
  vaultline resume
  vaultline resume --branch fix/cart
  vaultline resume shop
  vaultline resume 2        the second project in `vaultline list`

--json prints:
  {project, vault, sessions, branch, goal, description, stack[], constraints[],
   notes[], other_branches[], open_steps[], blockers[], decisions[],
   dead_ends[], saved_since, faults[], architecture}
  notes and other_branches hold notes, with {path, date, author, branch, title,
  left_off} and more. open_steps, blockers, decisions and dead_ends hold {date,
  author, text, branch}. faults says which files could not be read.
  architecture is null, or Graphify's {summary, hubs[], most_connected[]}.
"""

import argparse
import sys
from dataclasses import asdict

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import authors, portfolio
from vault_core.notes.summary import Summary
from vault_core.scope import audience, checkout
from vault_core.state import sandbox
from vault_features.resume import architecture, fetching
from vault_features.resume import briefing as briefings
from vault_features.resume.architecture import Architecture
from vault_features.resume.briefing import Briefing, Dated

FETCH_SECONDS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_project(parser)
    parser.add_argument(
        "--branch", default="", metavar="NAME", help="use this branch's notes, not the current one's"
    )
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = place.project(args.project)
    if audience.may_push(str(project.vault)):
        _fetch(str(project.vault))
    folder = portfolio.folder_of(project) if args.project else place.scope().folder
    wanted = args.branch.encode(errors="replace").decode()
    branch = wanted or (folder and checkout.find(folder).head()[0])
    briefing = briefings.gather(project, branch, place.parents(project), only_that_branch=bool(wanted))
    if wanted and not briefing.notes:
        raise VaultlineError(f"no note is from the branch {wanted!r}", "leave out --branch for the latest")
    code = architecture.read(folder)
    place.showing([project.vault])
    history.report_unread(briefing.faults, "left out")
    if args.json:
        console.print_json({**asdict(briefing), "architecture": code and asdict(code)})
    elif briefing.notes or briefing.goal or briefing.description or code:
        print("\n".join(_lines(briefing, code)))
    else:
        print(history.no_notes(project.name))
    return 0


def _fetch(vault: str) -> None:
    if sandbox.is_on():
        print("The sandbox allows no fetch. /vault:sync brings in notes newer than these.", file=sys.stderr)
    else:
        fetching.fetch_soon(vault, FETCH_SECONDS)


def _lines(briefing: Briefing, code: Architecture | None) -> list[str]:
    writers = [note.writer() for note in briefing.notes if note.author]
    is_team = any(not authors.is_same(one, other) for one in writers for other in writers)
    # A saved step may be a teammate's, from another branch.
    is_team |= any(
        step.author not in ("", one.name)
        for one in writers[:1]
        for step in briefing.open_steps
        if step.branch
    )

    def dated(items: list[Dated]) -> list[str]:
        facts = ((item.date, item.author if is_team else "", item.branch) for item in items)
        whens = (", ".join(filter(None, known)) or "undated" for known in facts)
        return [f"{when}: {item.text}" for when, item in zip(whens, items, strict=True)]

    latest = briefing.notes[0] if briefing.notes else None
    sessions = console.count(briefing.sessions, "session")
    return [
        history.opening(
            briefing.project, history.line(briefing.branch, 60), latest.date if latest else "", sessions
        ),
        *history.field("About", briefing.description),
        *history.field("Stack", ", ".join(briefing.stack)),
        *history.field("Goal", briefing.goal),
        *history.field("Left off", latest.state() if latest else "", 900),
        *history.section("Open steps", dated(briefing.open_steps), 40),
        *history.section("Blockers", dated(briefing.blockers), 6),
        *history.section("Decisions", dated(briefing.decisions), 12),
        *history.section("Dead ends", dated(briefing.dead_ends), 8),
        *history.section("Constraints", briefing.constraints, 12),
        *history.section("Done last time", latest.done if latest and latest.left_off else [], 6),
        *history.section("Architecture, from Graphify", code.lines() if code else [], 3),
        *(["", f"Notes in {history.path(folders.with_tilde(briefing.vault))}:"] if briefing.notes else []),
        *map(_entry, briefing.notes),
        *(["", "Latest on other branches:"] if briefing.other_branches else []),
        *map(_entry, briefing.other_branches),
        "",
        history.END,
    ]


def _entry(note: Summary) -> str:
    ending = "" if note.status == "finished" else note.status
    facts = ", ".join(filter(None, (note.date, note.author, note.branch, ending)))
    about = f"{note.title} ({facts})" if facts else note.title
    return f"- {history.line(about)} {history.path(note.path)}"
