"""Copy your projects from the ck memory tool into the vault.

ck's own files are not changed. If you run it again, new sessions are added, and
notes that you have edited or deleted are left that way.

Everything goes to your private vault. If a project is shared, you are then
asked whether to copy it to the team; --yes does not answer that, --share does.
A vault made by claude-memory-skills works as it is, and needs no migration.

examples:
  vaultline migrate --dry-run
  vaultline migrate --yes --share

--json prints:
  {dry_run, projects: [{source, version, sessions, project, vault, written[],
   kept[], shared}], failed: [{path, why}]}
  kept holds the files that were left alone because you had edited, deleted or
  shared them.
"""

import argparse
import os
import sys

from vault_commands import console, history, place
from vault_core import locks
from vault_core.base import folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.redact import redact
from vault_features.migration import ck, migration
from vault_features.migration.migration import Outcome
from vault_features.wiring import core


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_import_flags(parser)
    console.add_yes(parser, "migrate without asking first")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.share and not args.dry_run:
        place.require_human("migrate --share")
    sources, damaged = ck.find()
    if sources or damaged:
        place.showing_private()
    with console.quiet_if(args.json):
        if not sources and not damaged:
            print("There is no data from ck. A claude-memory-skills vault is read in place, as it is.")
        try:
            if args.dry_run or not args.yes:
                outcomes = _migrate(sources, damaged, dry_run=True)
                if not args.dry_run and any(outcome.written for outcome in outcomes):
                    console.confirm("Migrate them?", args.yes)
            if not args.dry_run:
                outcomes = _migrate(sources, damaged, dry_run=False)
            shared = [outcome for outcome in outcomes if _offer_to_team(outcome, args)]
        finally:
            for path, why in damaged.items():
                print(f"Could not migrate {_shown(path)}: {_shown(why)}", file=sys.stderr)
    if args.json:
        console.print_json(
            {
                "dry_run": args.dry_run,
                "projects": [_facts(outcome, outcome in shared) for outcome in outcomes],
                "failed": [{"path": path, "why": redact(why)} for path, why in damaged.items()],
            }
        )
    return 1 if damaged else 0


def _shown(text: str) -> str:
    return history.line(redact(folders.with_tilde(text)))


def _migrate(sources: list[ck.Source], damaged: dict[str, str], *, dry_run: bool) -> list[Outcome]:
    outcomes = []
    for source in sources:
        try:
            outcomes.append(migration.migrate(core, source, dry_run=dry_run))
        except locks.BusyError:
            raise
        except (VaultlineError, OSError) as error:
            damaged[source.key] = str(explain(error))
        else:
            _report(outcomes[-1], "would write" if dry_run else "wrote")
    return outcomes


def _report(outcome: Outcome, verb: str) -> None:
    source, project = outcome.source, outcome.project
    facts = [f"v{source.context.version}", console.count(len(source.context.sessions), "session")]
    if not os.path.isdir(source.folder):
        facts.append("its folder is gone")
    files = console.count(len(outcome.written), "file")
    result = f"{verb} {files} for {project.name} in {_shown(str(project.vault))}" if outcome.written else ""
    kept = f"; left {len(outcome.kept)} that you have edited, deleted or shared" if outcome.kept else ""
    print(f"{_shown(source.key)} ({', '.join(facts)}): {result or 'nothing new'}{kept}.")


def _offer_to_team(outcome: Outcome, args: argparse.Namespace) -> bool:
    """True if the team was given the notes."""
    if not (team := outcome.team):
        return False
    if args.dry_run:
        print(f"{team.name} is shared. Its team gets none of this unless you agree, or pass --share.")
        return False
    unshared, about = migration.unshared(outcome), migration.unshared_about(outcome)
    # Once notes have been shared, a part that is missing from the team's page was taken out there.
    if not unshared and (outcome.source.context.sessions or not about):
        return False
    print(f"{team.name} is shared, so its briefs come from {_shown(str(team.vault))}, which lacks:")
    console.print_some([_shown(str(note.file)) for note in unshared], len(unshared))
    console.print_some([f"the project's {key}" for key in about])
    if not (args.share or console.ask("Give these to the team, for everyone to read?", "--share")):
        return False
    migration.share(core, outcome)
    print(f"Shared {console.count(len(unshared), 'note')}{' and the page' if about else ''}.")
    return True


def _facts(outcome: Outcome, shared: bool) -> dict[str, object]:
    return {
        "source": redact(outcome.source.key),
        "version": outcome.source.context.version,
        "sessions": len(outcome.source.context.sessions),
        "project": outcome.project.name,
        "vault": outcome.project.vault,
        "written": outcome.written,
        "kept": outcome.kept,
        "shared": shared,
    }
