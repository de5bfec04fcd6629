"""Remove a note, or a project's notes, for good.

With no arguments it is this session's note. In a team vault only your own notes are removed,
unless you pass --everyone.

examples:
  vaultline forget 2027-01-02-14-05-252a8105
  vaultline forget --project shop
"""

import argparse
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import portfolio
from vault_core.notes.layout import Project
from vault_core.notes.properties import Properties
from vault_core.scope import checkout
from vault_core.session import forgetting, withdrawing, work
from vault_core.state import problems as health
from vault_core.state import registry
from vault_core.state import session_files as marks
from vault_core.sync import repository
from vault_features.native_memory import topic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("note", nargs="?", help="a note's file name or session id, or a project's name")
    parser.add_argument("--project", nargs="?", const="", metavar="NAME", help="all of a project's notes")
    parser.add_argument("--everyone", action="store_true", help="teammates' notes too")
    console.add_yes(parser)


def _one_session(wanted: str) -> tuple[Project, dict[str, Properties]] | None:
    """Looks in this project first, then in all of them."""
    record = marks.peek(wanted)
    first = Project(Path(record["vault"]), record["name"]) if record.get("bound") else place.project()
    for project in dict.fromkeys([first, *portfolio.projects()]):
        found = forgetting.contents(project)
        matches = forgetting.matching(found, wanted)
        if len(matches) > 1:
            names = ", ".join(Path(paths[0]).stem for paths in matches[:8])
            raise VaultlineError(f"{wanted!r} could be: {names}", "give the file's name")
        if matches:
            return project, {path: found[path] for path in matches[0]}
    return None


def _chosen(args: argparse.Namespace) -> tuple[Project, dict[str, Properties], bool]:
    """The project, its files to remove, and whether it is the whole project."""
    name = args.project or args.note
    if args.project is None:
        if session := _one_session(args.note or place.session("name a note, or pass --project")):
            return *session, False
        if not any(project.name.casefold() == (name or "").casefold() for project in portfolio.projects()):
            raise VaultlineError("there is no such note", "`vaultline resume` shows the latest notes' names")
    project = place.project(name)
    return project, forgetting.contents(project), True


def run(args: argparse.Namespace) -> int:
    work.catch_up()
    project, found, whole = _chosen(args)
    total, vault = len(found), folders.with_tilde(str(project.vault))
    own_only = (
        str(project.vault) in registry.chosen_vaults(registry.load(), shared=True) and not args.everyone
    )
    if own_only:
        me = repository.identity(project.vault)[0].casefold()
        found = {path: front for path, front in found.items() if front.author.casefold() == me}
    page = whole and not own_only and (project.vault / project.page).exists()
    if not found and not page:
        hint = "pass --everyone to remove teammates' notes" if total else ""
        raise VaultlineError(f"{project.name} has no {'such ' * (not whole)}notes of yours in {vault}", hint)
    console.print_some([history.line(path) for path in (*found, *[project.page] * page)])
    console.confirm(f"Remove {console.count(len(found) + page, 'file')} from {vault}?", args.yes)
    with work.exclusive():
        forgetting.forget(project, found, with_page=page)
        if problem := topic.refresh(project, place.folder()):
            print(problem)
    print(f"Removed {console.count(len(found) + page, 'file')}, from Vaultline's caches too.")
    if total > len(found):
        print(f"Kept {console.count(total - len(found), 'note')} by teammates; --everyone removes those too.")
    console.print_all([_what_remains(project), *health.take(withdrawing.PARTLY)])
    return 0


def _what_remains(project: Project) -> str:
    lines = []
    if withdrawing.may_leave(project.vault) and checkout.vault_remote(str(project.vault)):
        lines.append("Whatever was published stays in git history, on the remote and in teammates' clones.")
    elif repository.is_vault_repository(project.vault):
        lines.append("Whatever was committed stays in this vault's git history.")
    for entry in registry.load()["projects"].values():
        if entry["names"].get(str(project.vault)) == project.name:
            others = [folders.with_tilde(vault) for vault in entry["names"] if vault != str(project.vault)]
            lines += [f"The project's notes in {vault} are not touched." for vault in others]
    return "\n".join([*lines, "Claude Code's own transcripts are not touched."])
