"""Join two projects that are really one.

The notes, imported transcripts and lessons of PROJECT move to INTO, and its
folders and remotes lead there from now on. No text is overwritten, and nothing
is shared. If either project is private or off the record, so is the joined one.
A merge cannot be undone.

examples:
  vaultline merge shop-old shop
  vaultline merge . shop          this folder's project, even with no notes

--json prints:
  {project, vault, scope, off, moved[], copied[]}
  The first four describe the joined project. moved and copied hold the paths
  that the files had before the merge.
"""

import argparse
import os
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes.layout import Project
from vault_core.scope import enrol
from vault_features import project_names
from vault_features.merging import joining
from vault_features.merging import plan as plans
from vault_features.merging.plan import Plan, Side
from vault_features.switching import copying
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "project", metavar="PROJECT", help="a name or number from `vaultline list`, or a path"
    )
    parser.add_argument("into", metavar="INTO", help="the project that stays")
    console.add_yes(parser)
    console.add_json(parser)


def _side(wanted: str) -> Side:
    """A name must be given whole, as a merge cannot be undone."""
    if wanted not in (".", "..") and "/" not in wanted:
        return plans.side(project_names.pick(wanted, whole=True))
    if not os.path.isdir(folder := os.path.expanduser(wanted)):
        raise VaultlineError(f"{wanted!r} is not a folder", "give the project's name from `vaultline list`")
    with core.locked():
        scope = enrol.enrol(folder)
    if scope.is_no_project():
        raise VaultlineError(f"{wanted!r} is not a project", "give the project's name from `vaultline list`")
    return plans.side(Project(Path(scope.vault), scope.name), scope.key)


def run(args: argparse.Namespace) -> int:
    core.catch_up()
    plan = plans.make(_side(args.project), _side(args.into))
    moved = plans.moving_files(plan)
    copied = [note.file for note in copying.missing(plan.left_behind(), plan.project)]
    place.showing(Path(vault) for vault in plan.names)
    with console.quiet_if(args.json):
        _preview(plan, moved, copied)
        console.confirm(f"Merge {plan.source.name} into {plan.into.name}?", args.yes)
        place.require_human("merge")
        with core.changing() as sessions:
            if plans.make(_side(args.project), _side(args.into)) != plan:
                raise VaultlineError(
                    "one of the projects changed while you were being asked", "run this again"
                )
            joining.start(sessions, plan)
        print(f"{plan.source.name} is now part of {plan.project.name}.")
        console.print_notices()
    if args.json:
        scope = "shared" if plan.shared else "private"
        facts = {"project": plan.project.name, "vault": plan.vault, "scope": scope, "off": plan.off}
        console.print_json({**facts, "moved": moved, "copied": copied})
    return 0


def _preview(plan: Plan, moved: list[Path], copied: list[Path]) -> None:
    vault = folders.with_tilde(plan.vault)
    for paths, what in ((moved, f"To move to {plan.project.name}"), (copied, f"To copy to {vault}")):
        if paths:
            print(f"{what}, {console.count(len(paths), 'file')}:")
            console.print_some([history.path(folders.with_tilde(str(path))) for path in paths])
    if plan.shared:
        print(f"Both are shared in {vault}, so the notes move for your teammates too.")
    else:
        print(f"The joined project is private, in {vault}.")
    if not plan.shared and (plan.source.shared or plan.into.shared):
        print("What the team already has stays with them. To share again, run `vaultline scope shared`.")
    if plan.off:
        print("It is off the record, because one of the two is. To record it, run `vaultline on --project`.")
