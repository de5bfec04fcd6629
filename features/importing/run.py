"""An import from end to end, but for the question of sharing. One bad transcript holds up no other."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from vault_core import locks
from vault_core.base.errors import VaultlineError
from vault_core.session import briefs as build
from vault_core.session import log, work
from vault_core.session import record as records
from vault_features.importing import notes, transcripts
from vault_features.importing.shelf import Shelf
from vault_features.importing.survey import Past


@dataclass(frozen=True)
class Options:
    transcripts: bool = False
    dry_run: bool = False
    force: bool = False
    links: bool = True
    vault: str = ""  # instead of each project's private vault


@dataclass
class Report:
    notes: list[Past] = field(default_factory=list)
    transcripts: list[Past] = field(default_factory=list)
    need_consent: list[Past] = field(default_factory=list)  # have grown, and their notes are a team's
    failed: dict[str, str] = field(default_factory=dict)  # why, by transcript


def run(sessions: Iterable[Past], options: Options, shelf: Shelf) -> Report:
    report = Report()
    for past in sessions:
        try:
            _import(past, options, shelf, report)
        except locks.BusyError:
            raise
        except (VaultlineError, OSError) as error:
            report.failed[str(past.transcript)] = str(error)
        except Exception as error:
            log.write(f"could not import {past.transcript}", error)
            report.failed[str(past.transcript)] = f"a fault in Vaultline, noted in {log.path()}"
        shelf.commit_if_full()
    if not options.dry_run:
        work.catch_up()  # commits
        written = (records.load(past.id) for past in report.notes + report.transcripts)
        for project in {record.place for record in written if record} | set(build.missing()):
            build.refresh(project)
    return report


def _import(past: Past, options: Options, shelf: Shelf, report: Report) -> None:
    outcome = notes.update(past, shelf, vault=options.vault, dry_run=options.dry_run, force=options.force)
    if outcome:
        (report.notes if outcome == "written" else report.need_consent).append(past)
    if not options.transcripts:
        return
    if not options.dry_run:
        is_new = transcripts.update(past.id, shelf, options.vault, force=options.force, links=options.links)
    elif (record := records.load(past.id)) and record.bound:
        is_new = transcripts.is_due(record, shelf, options.vault, force=options.force)
    else:
        is_new = bool(outcome)
    if is_new:
        report.transcripts.append(past)
