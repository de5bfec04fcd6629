"""Make notes from the past sessions that Claude Code still has.

Run it as often as you like: it reads only sessions that are new or have grown.
Everything goes to your private vault. If a project is shared, you are then
asked whether to copy it to the team; --yes does not answer that, --share does.
It exits with 1 if a session could not be imported.

examples:
  vaultline import --dry-run
  vaultline import --transcripts --no-wikilinks
  vaultline import --transcripts --force
  vaultline import --polish
  vaultline import --project shop --share
  vaultline import --vault-dir ~/archive --yes

--json prints:
  {dry_run, notes: [{session_id, project}],
   transcripts: [{session_id, project}], polished[], shared[], unshared[],
   failed: [{path, why}]}
  polished holds session ids. shared and unshared hold the paths of the files
  that a team was given, and of those that it still lacks.
"""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.scope import audience, checkout
from vault_core.scope.resolve import Scope
from vault_features.importing import run as backfill
from vault_features.importing import sharing, survey
from vault_features.importing.run import Options, Report
from vault_features.importing.shelf import Shelf
from vault_features.importing.survey import Past
from vault_features.switching import own_remote, target
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False  # only --polish, in full, agrees to spend tokens
    add = parser.add_argument
    add(
        "--transcripts",
        action="store_true",
        help="also write each whole conversation, redacted, to chats/PROJECT/imported/",
    )
    console.add_import_flags(parser)
    add(
        "--polish",
        action="store_true",
        help="have a model write the notes; shows the estimated cost and asks first",
    )
    add(
        "--force",
        action="store_true",
        help="write full transcripts again, even deleted ones (edited ones are kept), and draft a project's "
        "private notes again if their whole folder is gone",
    )
    add("--project", metavar="NAME", help="import only this project's sessions")
    add(
        "--no-wikilinks",
        action="store_true",
        help="in full transcripts, do not turn the names of notes into [[links]]",
    )
    add("--vault-dir", metavar="DIR", help="put the sessions that are not imported yet in this private vault")
    console.add_yes(parser, "agree to the cost of --polish, and to --vault-dir, without being asked")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    flags = [f"--{name}" for name in ("share", "polish") if getattr(args, name)]
    if flags and not args.dry_run:
        place.require_human("import", *flags)
    with console.quiet_if(args.json):
        vault = _other_vault(args) if args.vault_dir else ""
        options = Options(args.transcripts, args.dry_run, args.force, not args.no_wikilinks, vault)
        shelf = Shelf(core)
        sessions, report = import_privately(options, shelf, args.project)
        polished, stopped = _polish(sessions, args) if args.polish else ([], "")
        shared, unshared = [], []
        for offer in sharing.offers(sessions, shelf if args.transcripts else None):
            place.showing_private()
            if _agrees(offer, args):
                sharing.accept(offer, shelf, links=options.links)
                print(f"Shared {console.count(len(offer.paths), 'file')}.")
                shared += offer.paths
            else:
                unshared += offer.paths
    if args.json:
        console.print_json(
            {
                "dry_run": args.dry_run,
                "notes": [{"session_id": past.id, "project": past.name} for past in report.notes],
                "transcripts": [{"session_id": past.id, "project": past.name} for past in report.transcripts],
                "polished": polished,
                "shared": shared,
                "unshared": unshared,
                "failed": [{"path": path, "why": why} for path, why in report.failed.items()],
            }
        )
    return 1 if report.failed or report.not_committed or stopped else 0


def import_privately(options: Options, shelf: Shelf, project: str | None = None) -> tuple[list[Past], Report]:
    """The part that needs no question, which `install` runs too."""
    if not options.dry_run:
        core.catch_up()
    sessions = survey.sessions()
    if project:
        names = ", ".join(sorted({history.line(past.name) for past in sessions}))
        if not (sessions := [past for past in sessions if past.name.casefold() == project.casefold()]):
            place.showing_private()
            raise VaultlineError(
                f"no past session is in a project called {project!r}", names and f"try {names}"
            )
    report = backfill.run(console.with_progress(sessions, "Reading past sessions"), options, shelf)
    if report.notes or report.transcripts or report.failed or report.not_committed:
        place.showing_private()  # the report names projects
    _print_report(report, options, sessions)
    return sessions, report


def _print_report(report: Report, options: Options, sessions: list[Past]) -> None:
    notes = Counter(past.name for past in report.notes)
    transcripts = Counter(past.name for past in report.transcripts)

    def amount(note_count: int, transcript_count: int) -> str:
        full = f" and {console.count(transcript_count, 'full transcript')}" if options.transcripts else ""
        return console.count(note_count, "note") + full

    if notes or transcripts:
        where = folders.with_tilde(options.vault) or "your private vault"
        verb = "Would write" if options.dry_run else "Wrote"
        print(f"{verb} {amount(notes.total(), transcripts.total())} from past sessions to {where}:")
        names = sorted(notes | transcripts, key=str.casefold)
        console.print_some(
            [f"{history.line(name)}: {amount(notes[name], transcripts[name])}" for name in names]
        )
    elif report.failed:
        print("Nothing was imported.")
    elif sessions:
        print(f"Nothing new in {console.count(len(sessions), 'past session')}.")
    else:
        print("There are no past sessions to import.")
    for path, why in report.failed.items():
        print(
            f"Could not import {history.path(folders.with_tilde(path))}: {history.line(why)}", file=sys.stderr
        )
    for problem in report.not_committed:
        print(problem, file=sys.stderr)
    if options.dry_run:
        scopes = map(Scope, {past.folder for past in report.notes + report.transcripts})
        for name in sorted({scope.name for scope in scopes if scope.shared}):
            print(f"{name} is shared. Its team gets none of this unless you agree, or pass --share.")


def _polish(sessions: list[Past], args: argparse.Namespace) -> tuple[list[str], str]:
    """The sessions whose notes a model wrote, and why it stopped early, if it did."""
    from vault_features import config
    from vault_features.importing import polishing

    if args.dry_run:
        print("A dry run skips polish. Run it without --dry-run and --yes to see the cost before you agree.")
        return [], ""
    settings = config.load()
    plan = polishing.plan(core, sessions, settings)
    if plan.beyond_limit:
        print(
            f"Polish makes at most {settings.polish_daily_limit} calls a day, so older notes have to wait. "
            "Run this again tomorrow, or raise polish_daily_limit in config.toml."
        )
    if not plan.requests:
        print("No note is left to polish today.")
        return [], ""
    print(
        f"Polish would send {console.count(len(plan.requests), 'redacted session')} to your provider: "
        f"about {plan.tokens_in():,} tokens, estimated to cost ${max(plan.dollars(), 0.01):.2f} with Haiku."
    )
    console.confirm("Send them?", args.yes)
    written, stopped = polishing.carry_out(core, console.with_progress(plan.requests, "Polishing"), settings)
    print(f"Polished {console.count(len(written), 'note')}.")
    if stopped:
        print(f"The other notes are not polished, as {stopped}. Run this again to go on.", file=sys.stderr)
    return written, stopped


def _other_vault(args: argparse.Namespace) -> str:
    vault = target.private(Scope(os.getcwd()), args.vault_dir).vault
    if not args.dry_run and vault != folders.private_vault():
        console.confirm(f"Keep past sessions in {folders.with_tilde(vault)} from now on?", args.yes)
        if (remote := checkout.vault_remote(vault)) and not audience.is_said_to_be_own(vault):
            console.confirm(
                f"That vault's remote is {history.line(remote)}. Whoever can read it may see them. Go on?",
                args.share,
                "--share",
            )
            own_remote.declare(core, vault)
        files.make_folder(vault)
    return vault


def _agrees(offer: sharing.Offer, args: argparse.Namespace) -> bool:
    team = folders.with_tilde(str(Path(offer.team.vault, offer.team.notes)))
    print(f"{offer.team.name} is shared. These files are missing or older in the team's {team}:")
    console.print_some(
        [history.path(folders.with_tilde(str(path))) for path in offer.paths], len(offer.paths)
    )
    question = f"Give {console.count(len(offer.paths), 'file')} to the team, for everyone to read?"
    return not args.dry_run and (args.share or console.ask(question, "--share"))
