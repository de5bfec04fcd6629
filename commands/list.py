"""List the projects in all your vaults.

You can give a project's number to `resume`, `info` and `merge`.

examples:
  vaultline list

--json prints:
  [{number, project, scope, date, freshness, sessions, title, vault}]
  date and title are the latest note's, and sessions is a count. freshness is
  "today", "recent" (up to 5 days ago), "older", or "" if there is no date.
"""

import argparse
import shlex
import sys
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

from vault_commands import console, history, place
from vault_core.notes import catalog, portfolio
from vault_core.notes.layout import Project
from vault_core.state import registry
from vault_features import project_names

_COLOURS = {"today": "green", "recent": "yellow", "older": "bright_black", "": "none"}
_HEADINGS = ("#", "Project", "Scope", "Last seen", "", "Notes", "Last session")
_RECENT_DAYS = 5


@dataclass
class Row:
    number: int
    project: str
    scope: str
    date: str
    freshness: str
    sessions: int
    title: str
    vault: str

    def cells(self) -> tuple[str, ...]:
        name, title = history.line(self.project, 60), history.line(self.title, 100)
        return (str(self.number), name, self.scope, self.date, self.freshness, str(self.sessions), title)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_json(parser)


def _row(number: int, project: Project, shared: bool) -> Row:
    notes, count = catalog.query(project, lambda found: (found.newest(1, work_first=True), len(found.stamps)))
    day, title = next(((note.date, note.title) for note in notes), ("", ""))
    age = (date.today() - date.fromisoformat(day)).days if day else 0
    freshness = day and ("today" if age <= 0 else "recent" if age <= _RECENT_DAYS else "older")
    scope = "shared" if shared else "private"
    return Row(number, project.name, scope, day, freshness, count, title, str(project.vault))


def run(args: argparse.Namespace) -> int:
    projects, shared = portfolio.projects(), registry.chosen_vaults(registry.load(), shared=True)
    rows = [_row(number, p, str(p.vault) in shared) for number, p in enumerate(projects, 1)]
    # A shared project keeps its page and full transcripts in the private vault too.
    with_notes = {row.project for row in rows if row.sessions}
    rows = [row for row in rows if row.sessions or row.project not in with_notes]
    place.showing(Path(row.vault) for row in rows)
    if args.json:
        console.print_json([asdict(row) for row in rows])
    elif not rows:
        print("There are no notes yet. Work in Claude Code, or run `vaultline import`.")
    elif sys.stdout.isatty():
        _print_for_terminal(rows)
        for newer, older in project_names.likely_duplicates()[:3]:
            command = history.line(shlex.join(["vaultline", "merge", newer, older]))
            print(f"Two projects have the same remote or first commit. To join them: {command}")
    else:
        table = [_HEADINGS, *(row.cells() for row in rows)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        print(history.opening("all projects"))
        for cells in table:
            print("  ".join(map(str.ljust, cells, widths)).rstrip())
        print(history.END)
    return 0


def _print_for_terminal(rows: list[Row]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    terminal = Console()
    # A narrow terminal loses whole columns, the least telling first.
    if terminal.width >= 100:
        shown = [0, 1, 2, 3, 4, 5, 6]
    elif terminal.width >= 70:
        shown = [0, 1, 2, 3, 6]
    else:
        shown = [0, 1, 3, 6]
    table = Table(box=None, pad_edge=False, expand=True)
    for column in shown:
        is_last = column == shown[-1]
        most = terminal.width // 4 if column == 1 else None
        table.add_column(_HEADINGS[column], no_wrap=True, max_width=most, ratio=1 if is_last else None)
    for row in rows:
        cells = [
            Text(cell, _COLOURS[row.freshness] if n in (3, 4) else "") for n, cell in enumerate(row.cells())
        ]
        table.add_row(*(cells[column] for column in shown))
    terminal.print(table)
