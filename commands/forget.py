"""Delete a note, or all of a project's notes, for good.

It lists the files and asks first. A note's conversation, its full transcript
and its copies in your other vaults go with it, and no import brings them back.
What was already published stays in git history and in teammates' clones.

examples:
  vaultline forget                             in a session: its own note
  vaultline forget 2027-01-02-14-05-252a8105
  vaultline forget --project shop --yes
  vaultline forget --project shop --everyone
"""

import argparse

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import portfolio
from vault_core.notes.layout import Project
from vault_core.scope import checkout
from vault_core.state import registry, session_files
from vault_features import forgetting
from vault_features.forgetting import Selection
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "note", nargs="?", metavar="NOTE", help="a note's file name or session id, or a project's name"
    )
    parser.add_argument(
        "--project",
        nargs="?",
        const="",
        metavar="NAME",
        help="delete all your notes of that project (default: this folder's)",
    )
    parser.add_argument(
        "--everyone", action="store_true", help="in a team vault, delete teammates' notes too"
    )
    console.add_yes(parser)


def _chosen(args: argparse.Namespace) -> Selection:
    name = args.project or args.note
    if args.project is None:
        wanted = args.note or place.session("name a note, or pass --project")
        if chosen := forgetting.one_session(wanted, place.project()):
            return chosen
        if not args.note:
            raise VaultlineError("this session has no note", "name a note, or pass --project")
        if not any(project.name.casefold() == name.casefold() for project in portfolio.projects()):
            raise VaultlineError("there is no such note", "`vaultline resume` shows the latest notes' names")
    return forgetting.whole_project(place.project(name))


def run(args: argparse.Namespace) -> int:
    core.catch_up()
    chosen = _chosen(args)
    forgetting.complete(chosen, everyone=args.everyone)
    project, paths = chosen.project, chosen.paths()
    vault = folders.with_tilde(str(project.vault))
    if not paths:
        hint = "pass --everyone to remove teammates' notes" if chosen.teammates_files else ""
        notes = "notes" if chosen.is_whole else "such notes"
        raise VaultlineError(f"{project.name} has no {notes} of yours in {vault}", hint)
    place.naming([project.vault / path for path in paths])
    print(f"In {vault}, unless the whole path is given:")
    console.print_some([history.path(path) for path in paths])
    console.confirm(f"Remove {console.count(len(paths), 'file')}?", args.yes)
    forgetting.forget(core, chosen, place.folder())
    print(f"Removed {console.count(len(paths), 'file')}, from Vaultline's caches too.")
    if chosen.teammates_files:
        print(f"Kept {console.count(chosen.teammates_files, 'note')} by teammates; --everyone removes them.")
    if session_files.current() and session_files.peek(session_files.current()).get("forgotten"):
        print("This session's later turns are not recorded either. /vault:on starts a new note.")
    console.print_all(_what_remains(project, is_whole=chosen.is_whole))
    console.print_notices()
    return 0


def _what_remains(project: Project, *, is_whole: bool) -> list[str]:
    lines = []
    if checkout.vault_remote(str(project.vault)):
        lines.append("Whatever was published stays in git history, on the remote and in teammates' clones.")
    for entry in registry.load()["projects"].values() if is_whole else ():
        if entry["names"].get(str(project.vault)) == project.name:
            others = [folders.with_tilde(vault) for vault in entry["names"] if vault != str(project.vault)]
            lines += [f"The project's other notes in {vault} are not touched." for vault in others]
    return [*lines, "Claude Code's own transcripts are not touched."]
