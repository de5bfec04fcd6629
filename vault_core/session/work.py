"""What a worker does: take the jobs, write the notes, refresh the briefs, commit, and exchange."""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.brief import cache
from vault_core.notes.layout import Project
from vault_core.scope import enrol
from vault_core.scope.resolve import Scope
from vault_core.session import (
    afterwards,
    binding,
    edits,
    holding,
    intake,
    log,
    outbox,
    privacy,
    readings,
    saving,
    twins,
)
from vault_core.session import briefs as build
from vault_core.session import publishing as exchanges
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import jobs
from vault_core.state import problems as health
from vault_core.state import session_files as marks

MAX_ATTEMPTS = 8  # workers that died on one session, after which only its next turn or `sync` retries it
_ROUNDS = 20


@contextmanager
def exclusive(*, wake: bool = True) -> Iterator[None]:
    """For commands that change things: the queue lock, with queued work done first and a worker after."""
    try:
        with locks.held("queue", 60):
            drain()
            yield
            outbox.commit_due()
    finally:
        if wake:
            wake_if_needed()


@contextmanager
def briefly() -> Iterator[None]:
    """For one step of long work. A worker that finds the lock taken leaves, so its jobs are done here."""
    with locks.held("queue", 60):
        if jobs.waiting():
            drain()
        yield
    if jobs.waiting():
        catch_up()


def wake_if_needed() -> None:
    if jobs.waiting() or exchanges.requested() or afterwards.waiting():
        jobs.wake()


def catch_up() -> None:
    with exclusive():
        pass


def save_running_sessions() -> None:
    """Sessions that have begun are bound, and their notes written, under the scope that they began in."""
    for record in records.live():
        record.dirty = True
        records.save(record)
    drain()


def sessions_of(scope: Scope) -> list[Record]:
    """The live sessions of the project and of any project inside it."""
    entry = scope.registry["projects"].get(scope.key)
    live = [record for record in records.live() if record.folder]
    return [r for r in live if r.project == scope.key or (entry and Scope(r.folder).is_within(entry))]


def drain(*, everything: bool = False) -> None:
    """Do all local work, under the queue lock. `everything` also commits running sessions' notes."""
    for folder in Path(folders.claude("projects")).glob("*/") if everything else ():
        intake.adopt_missed(folder)
    for _ in range(_ROUNDS):
        starts = _take_jobs()
        changed = [
            record.place
            for record in sorted(records.live(), key=lambda record: (record.attempts, -record.active))
            if _attend(record, everything)
        ]
        _brief(starts, changed)
        if not jobs.waiting():
            break
    outbox.commit_due()
    readings.prune()
    afterwards.settings()  # reports a broken file, and notices when it is mended


def _take_jobs() -> dict[str, Record]:
    """Start jobs stay in the queue until their brief is ready: that is what their hook waits for."""
    starts = {}
    files.remove_unfinished(folders.state("queue"), older_than=60)  # a killed hook's, and not redacted
    for path in jobs.waiting():
        try:
            if not (job := intake.parse(path)):
                log.write("dropped a hook's input that was not a valid payload")
            else:
                record = intake.take(job, os.stat(path).st_mtime)
                if job.event == jobs.START:
                    starts[path] = record
                    continue
        except Exception as error:
            if getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                raise  # its record cannot be written, so the job must stay
            log.write("dropped a job", error)
        files.remove(path)
    return starts


@contextmanager
def _contained(subject: str, what: str) -> Iterator[None]:
    """One failure is reported and holds up nothing else."""
    try:
        yield
    except OSError as error:
        message = f"{what}: {error.strerror or error}"
        health.report(subject, message, health.MAKE_ROOM)
    except VaultlineError as error:
        health.report(subject, f"{what}: {error}", error.hint)
    except Exception as error:
        log.write(what, error)
        health.report(subject, f"{what}, through a fault in Vaultline", f"report it, with {log.path()}")
    else:
        health.clear(subject)


def _attend(record: Record, everything: bool) -> bool:
    """Whatever one live session needs. True if its note may have changed."""
    grown = readings.transcript_size(record) != record.read
    if grown and os.path.exists(record.transcript):
        record.active = max(record.active, os.stat(record.transcript).st_mtime)
    over = record.is_over()
    due = over or everything or record.is_idle()
    stale = record.dirty or (grown and (due or not record.pid)) or holding.is_due(record)
    if not (stale or over or (due and record.uncommitted)):
        return False
    what = f"A note for {folders.with_tilde(record.vault or folders.private_vault())} is not saved yet"
    if record.attempts >= MAX_ATTEMPTS and not everything:
        health.report(record.id, f"{what}: its transcript cannot be read in time")
        return False
    with _contained(record.id, what):
        try:
            record.attempts, record.dirty = record.attempts + 1, stale
            records.save(record)
            if stale:
                saving.refresh(record)
                record.dirty = False
            if due:
                saving.settle(record)
        finally:
            record.attempts = 0
            records.save(record)
        if over:
            afterwards.request(record)
            retire(record)
    return stale and record.bound


def open_session(session_id: str, folder: str) -> Record:
    """The record of the session that a command runs in, made now if its hooks never ran."""
    record = records.load(session_id)
    if not record:
        record = Record(id=session_id, folder=folder, active=time.time())
        binding.announce(record)
    record.folder = record.folder or folder
    records.keep_live(record)
    return record


def retire(record: Record) -> None:
    """The session is over. Its record stays if it had a turn, as consent and deletions must outlast it."""
    if record.dirty:
        return  # it stays live until its note is written
    if record.off_with_project:
        privacy.turn_on(record)
    records.save(record)
    for path in (marks.live_path(record.id), marks.news_path(record.id), cache.card_path(record.id)):
        files.remove(path)
    if not (record.held_from and record.note):
        holding.end(record)
    if not (record.bound or record.off or record.deleted):
        files.remove(marks.record_path(record.id))


def _brief(starts: dict[str, Record], changed: list[Project]) -> None:
    """Refresh the cached briefs: first in a hurry, for the hooks that wait, then in full."""
    projects = dict.fromkeys(changed)
    with _contained("brief", "The brief could not be prepared"):
        try:
            for record in starts.values():
                projects |= dict.fromkeys(_on_start(record))
            unfinished = [project for project in projects if not build.refresh(project, hurry=True)]
        finally:
            for path in starts:
                files.remove(path)
        for project in unfinished:
            build.refresh(project)


def _on_start(record: Record) -> list[Project]:
    scope = Scope(record.folder)
    project = Project(Path(scope.vault), scope.name)
    exchanges.request(project.vault)
    if record.transcript:
        intake.adopt_missed(Path(record.transcript).parent)
    if not (project.vault / project.notes).is_dir():
        return [project, *build.missing()]
    if scope.key:
        enrol.claim_name(scope, scope.vault)
    return [project]


def exchange(vault: Path, *, wait: float = 0) -> tuple[list[str], list[str]]:
    """Fetch and publish, then tell running sessions of teammates' notes that their briefs lacked."""
    removed = edits.removed_but_unpublished(vault)
    if removed or twins.found(vault):
        with exclusive(wake=False):
            outbox.add(vault, removed, due=True)
            edits.collect()  # a renamed one goes under its new name
            twins.merge(vault)
    published, received = exchanges.run(vault, wait=wait)
    for name in {path.split("/")[1] for path in received if path.startswith("chats/")}:
        project = Project(vault, name)
        build.refresh(project)
        if news := build.news(project, received):
            for session_id in marks.live():
                record = marks.peek(session_id)
                if (record.get("vault"), record.get("name")) == (str(vault), name):
                    files.write(marks.news_path(session_id), news.encode(errors="replace"), durable=False)
    return published, received
