"""Show or switch where this project's notes go: your vault or a team's.

It shows what a switch will do, and asks first. Earlier notes stay where they
are unless you agree to copy them. --yes agrees only to the switch itself.

Sharing writes a marker file, .claude/vault-scope.json, that names the team's
vault. Commit it, so that teammates can join.

examples:
  vaultline scope status
  vaultline scope shared git@example.com:team/vault   clone it and use it
  vaultline scope shared ../vault --yes --copy
  vaultline scope shared       use the marker's vault, or a vault/ folder nearby
  vaultline scope private --marker
  vaultline scope private ~/vault --own-remote

--json prints:
  {project, scope, vault, remote, off, problem}
  remote is "" unless Vaultline syncs with one. problem is "", or says why the
  project's marker or your choice is not being used.
"""

import argparse
import os
from pathlib import Path

from vault_commands import console, history, place, status
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes.layout import Project
from vault_core.redact import without_credentials
from vault_core.scope import checkout, marker, recognise
from vault_core.scope.resolve import Scope
from vault_core.session import owner, sharing, vaults
from vault_core.state import registry
from vault_features.switching import copying, marker_file, own_remote, target
from vault_features.switching.target import Target
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "scope",
        nargs="?",
        type=str.lower,
        choices=("status", "shared", "private", "reset"),
        help="status only shows the scope; shared and private switch it. reset is for when the file "
        "that records your choices is lost: it makes every project private and recorded again",
    )
    parser.add_argument(
        "vault",
        nargs="?",
        default="",
        metavar="PATH|URL",
        help="the vault's folder, or the git URL of a team vault",
    )
    parser.add_argument(
        "--copy", action="store_true", help="also copy the project's earlier notes to the new vault"
    )
    parser.add_argument(
        "--marker",
        action="store_true",
        help="also change a marker file that is committed, which affects the team",
    )
    parser.add_argument(
        "--own-remote",
        action="store_true",
        help="confirm that only you can read the remote of a private vault that looks like a team's",
    )
    console.add_yes(parser, "switch without asking")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.scope == "reset":
        return _reset(args.yes)
    if args.scope in (None, "status"):
        here = place.scope()
        if args.json:
            console.print_json(status.describe(here))
            return 0
        status.print_scope(status.describe(here))
        other = "private" if here.shared else "shared"
        if args.scope:
            return 0
        if not console.has_terminal():
            print(f"To switch, run `vaultline scope {other}`.")
            return 0
        if not console.ask(f"See what a switch to {other} would do?", ""):
            return 0
        args.scope = other
    with console.quiet_if(args.json):
        _switch(args, shared=args.scope == "shared")
    if args.json:
        console.print_json(status.describe(place.scope()))
    return 0


def _reset(answered: bool) -> int:
    if not registry.is_lost():
        raise VaultlineError("the record of your choices is not damaged, so nothing was reset")
    console.confirm("Make every project private, and record those that were off again?", answered)
    place.require_human("scope reset")
    waiting = core.reset_choices()
    print(
        "Run `off --project`, `scope shared` and `sync --personal-remote` again wherever you had used them."
    )
    if waiting:
        print(f"After that, `vaultline import` records the {console.count(waiting, 'session')} that waited.")
    return 0


def _team_vault(scope: Scope, given: str) -> Target:
    found = target.shared(scope, given)
    if not found and console.has_terminal():
        found = target.shared(scope, input("Team vault (a git URL or a folder): ").strip())
    if not found:
        raise VaultlineError(
            "no team vault was found nearby", "name one: `vaultline scope shared PATH` or URL"
        )
    return found


def _switch(args: argparse.Namespace, *, shared: bool) -> None:
    folder = place.folder()
    before = recognise.scope_of(folder, as_marked=True)
    chosen = _team_vault(before, args.vault) if shared else target.private(before, args.vault)
    sources = _sources(folder)
    _preview(before, chosen, sources, shared)
    console.confirm(f"Switch to {args.scope}?", args.yes)
    if shared:
        place.require_human("scope shared", args.vault, "--copy" if args.copy else "")
    elif args.own_remote:
        place.require_human("scope private", args.vault, "--own-remote")
    if not shared:
        _require_private(chosen.vault, args.own_remote)
    project = core.switch(folder, chosen.vault, chosen.url, shared=shared)
    sources += _sources(folder)  # a running session may have had its first note only now
    _write_marker(Scope(folder), project, args, shared)
    print(f"New sessions in {project.name} are {args.scope}.")
    if missing := _missing(sources, project):
        _offer_copy(missing, folder, project, args.copy, shared)
    key = Scope(folder).key
    if shared and any(s.project == key and not (s.shared or s.ended) for s in owner.live()):
        print("Sessions that are open now began as private, and stay so.")
    console.print_notices()


def _require_private(vault: str, answered: bool) -> None:
    if reason := vaults.why_not_private(Path(vault)):
        print(f"{folders.with_tilde(vault)} {reason}.")
        console.confirm("Are you the only one who can read its remote?", answered, "--own-remote")
        own_remote.declare(core, vault)
        vaults.require_fit(Path(vault), shared=False)


def _offer_copy(
    missing: list[copying.Missing], folder: str, project: Project, answered: bool, shared: bool
) -> None:
    """The question lists every file that would be sent."""
    transcripts = sum(note.is_transcript for note in missing)
    amount = console.count(len(missing) - transcripts, "earlier note")
    if transcripts:
        amount += f" and {console.count(transcripts, 'full transcript')}"
    place.naming([note.file for note in missing])
    print(f"The new vault lacks {amount}:")
    console.print_some([history.path(folders.with_tilde(str(note.file))) for note in missing], len(missing))
    if answered or console.ask(
        "Copy them to the team, for everyone to read?" if shared else "Copy them?", "--copy"
    ):
        copying.copy_agreed(core, missing, folder, project)
        print(f"Copied {amount}.")


def _sources(folder: str) -> list[Project]:
    """Wherever the project has had notes."""
    scope = recognise.scope_of(folder)
    used = dict.fromkeys([scope.vault, *(scope.entry["names"] if scope.entry else ())])
    return [Project(Path(vault), scope.name_in(vault)) for vault in used]


def _missing(sources: list[Project], project: Project) -> list[copying.Missing]:
    return copying.missing([source for source in sources if source != project], project)


def _preview(scope: Scope, chosen: Target, sources: list[Project], shared: bool) -> None:
    project = Project(Path(chosen.vault), sharing.name_for(scope, chosen.vault, shared=shared))
    new = "" if os.path.isdir(chosen.vault) else " (to be cloned)" if chosen.url else " (to be made)"
    print(f"Notes will go to {folders.with_tilde(str(project.vault / project.notes))}{new}.")
    if not chosen.url and sharing.only_gets_files(scope, chosen.vault):
        print("That is in another repository, so notes are only written there: commit them yourself.")
    elif shared and (remote := without_credentials(chosen.url) or checkout.vault_remote(chosen.vault)):
        print(f"They are published to {history.line(remote)} when each session ends.")
    elif shared:
        print("That vault has no remote. Once you add one, run `vaultline scope shared` again to publish.")
    if missing := _missing(sources, project):
        print(f"Earlier notes ({len(missing)}) stay where they are, unless you agree to copy them.")


def _write_marker(scope: Scope, project: Project, args: argparse.Namespace, shared: bool) -> None:
    old = scope.marker if scope.marker and scope.marker.folder == scope.folder else None
    if not old and not shared:
        return  # the stored choice says it all
    changes: dict[str, object] = (
        {"scope": args.scope, "project": project.name} if shared else {"scope": args.scope}
    )
    if not old or old.fault or old.vault != str(project.vault) or old.shared != shared:
        changes["vault"] = marker_file.portable(
            str(project.vault), os.path.join(scope.main, scope.subfolder).rstrip("/")
        )
        is_committed = old and scope.checkout.git("ls-files", "--error-unmatch", old.path)
        question = (
            f"{marker.NAME} is committed. Your choice holds either way. Change that file for the team too?"
        )
        if is_committed and not (args.marker or console.ask(question, "--marker")):
            return
    marker_file.write(scope.folder, scope.checkout, changes)
    if shared and not old:
        print(f"Commit {marker.NAME}, and teammates join with `vaultline scope shared URL`.")
