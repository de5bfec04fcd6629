"""An import from end to end, but for the question of sharing. One bad transcript holds up no other."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from vault_core import locks
from vault_core.session import owner, reports, sending
from vault_core.state.problems import Problem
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
    failed: dict[str, str] = field(default_factory=dict)  # why, by transcript
    not_committed: list[Problem] = field(default_factory=list)


def run(sessions: Iterable[Past], options: Options, shelf: Shelf) -> Report:
    report, session_ids = Report(), []
    for past in sessions:
        session_ids.append(past.id)
        try:
            _import(past, options, shelf, report)
        except locks.BusyError:
            raise
        except Exception as error:
            report.failed[str(past.transcript)] = str(reports.cause_of(error))
        shelf.commit_if_full()
    if not options.dry_run:
        shelf.finish(session_ids)
        report.not_committed = sending.failed_commits()
    return report


def _import(past: Past, options: Options, shelf: Shelf, report: Report) -> None:
    is_written = notes.update(past, shelf, vault=options.vault, dry_run=options.dry_run, force=options.force)
    if is_written:
        report.notes.append(past)
    if not options.transcripts:
        return
    if not options.dry_run:
        is_new = transcripts.update(past.id, shelf, options.vault, force=options.force, links=options.links)
    elif (session := owner.load(past.id)) and session.bound:
        is_new = transcripts.is_due(session, shelf, options.vault, force=options.force)
    else:
        is_new = is_written
    if is_new:
        report.transcripts.append(past)
