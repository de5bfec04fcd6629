"""From a queued job to its session's events, after which the job can go."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from vault_core.base import files, folders, posix
from vault_core.scope import checkout, resolve
from vault_core.session import machine, observing, recording
from vault_core.session.model import Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import jobs, session_files, store
from vault_core.transcript.reading import Reply

MAX_JOB_BYTES = 64 * 1024 * 1024
_MAX_REPLY_CHARS = 1_000_000
_MAX_PATH = 4096


class Job(msgspec.Struct):
    event: str
    queued_at: float
    pid: int
    size: int | None  # of the transcript, if the hook found it
    host: str
    launch_folder: str
    session_id: str
    cwd: str
    transcript_path: str | None = None
    source: str | None = None
    prompt_id: str | None = None
    last_assistant_message: str | None = None

    def __post_init__(self) -> None:
        if not session_files.is_session_id(self.session_id):
            raise ValueError("not a session id")
        for path in (self.cwd, self.transcript_path or "/"):
            if b"\0" in os.fsencode(path) or not os.path.isabs(path) or len(path) > _MAX_PATH:
                raise ValueError("not an absolute path")

    def reply(self) -> Reply | None:
        text = (self.last_assistant_message or "")[:_MAX_REPLY_CHARS].encode(errors="replace").decode()
        return Reply(self.prompt_id or "", text) if text and self.event == jobs.STOP else None


def parse(path: str) -> Job | None:
    """None for anything that Claude Code would not have sent."""
    try:
        client, folder, payload = (files.read(path, MAX_JOB_BYTES) or b"").split(b"\0", 2)
        pid, size, host, *_ = (*os.fsdecode(client).split(" ", 2), "", "")
        ours = {
            "event": path.rpartition(".")[2],
            "queued_at": os.stat(path).st_mtime,
            "pid": int(pid or 0),
            "size": int(size) if size else None,
            "host": host,
            "launch_folder": os.fsdecode(folder),
        }
        return msgspec.convert({**json.loads(files.decode(payload)), **ours}, Job)
    except (ValueError, TypeError, RecursionError):
        return None


def take(sessions: Sessions, job: Job) -> Owner:
    new = Session(job.session_id, job.launch_folder or job.cwd, active=job.queued_at)
    if job.event == jobs.START:
        source, at = job.source or "startup", job.queued_at
        new = Session(new.id, job.cwd, source=source, began_at=at, forked_at=at if source == "fork" else None)
    owner = _open(sessions, new)
    if job.event == jobs.START:
        with suppress(store.DamagedError):
            owner.record(*observing.consent_changes(owner.session))
    if job.event == jobs.HOOKS_DISABLED:
        owner.record(machine.hooks_lost())
    elif job.event == jobs.SHOWED_PRIVATE:
        owner.record(machine.showed_private(observing.private_place(owner.session)))
    else:
        owner.record(*_hook_events(owner.session, job))
    if job.event == jobs.OFF:
        recording.turn_off(owner, job.size)
    elif job.event == jobs.OFF_PROJECT:
        try:
            recording.turn_project_off(sessions, resolve.working_folder(job.cwd, owner.session.folder))
        except store.DamagedError:
            recording.turn_off(owner, job.size)
    return owner


def session_of_command(sessions: Sessions, session_id: str, folder: str) -> Owner:
    """The session that a command runs in, even if its hooks never ran. With no id, one of its own."""
    import uuid  # slow, and of no use to a worker

    return _open(sessions, Session(session_id or str(uuid.uuid4()), folder, active=time.time()))


def _open(sessions: Sessions, new: Session) -> Owner:
    """One that we have not met is told where its note goes, if that can be known."""
    if owner := sessions.get(new.id):
        return owner
    owner = sessions.get_or_add(new)
    with suppress(store.DamagedError):
        owner.record(observing.announced(new.folder))
    return owner


def _hook_events(session: Session, job: Job) -> Iterator[machine.Event]:
    # A session resumed from another folder is given a path that does not exist.
    if job.transcript_path and (not session.transcript or os.path.isfile(job.transcript_path)):
        yield machine.noted(transcript=job.transcript_path)
    kind = "end" if job.event == jobs.END else "turn"
    if job.event == jobs.START and job.source != "compact":
        kind = "start"
    size = job.size
    if size is None:
        size = 0 if kind == "start" and job.source != "resume" else observing.transcript_size(session)
    commit = ""
    if job.event not in (jobs.START, jobs.END) or not session.commit:
        here, launched = checkout.find(job.cwd), checkout.find(session.folder or job.cwd)
        commit = (here if here.main == launched.main else launched).head()[1]
    yield machine.hook_ran(kind, job.queued_at, size, job.pid, job.host, commit, _other_clients(session, job))


def _other_clients(session: Session, job: Job) -> list[int]:
    """The terminals that still have the session open, beside the one that this job is from."""
    known = [session.pid, *session.other_pids]
    if session.ended or session.has_crashed() or not session.host == job.host == posix.host():
        return []
    if job.event != jobs.START and job.pid not in known:
        return []  # its start was missed, so nothing is known of the time since
    return [pid for pid in known if pid != job.pid and posix.is_running(pid)]


def watch_from_now() -> None:
    """Sessions from here on have hooks, so one with no record has been missed."""
    files.write(folders.state("installed"), b"")


def adopt_missed(sessions: Sessions, folder: Path) -> None:
    """Take up a folder's sessions whose hooks never got through: a full disk, a moved installation."""
    watermark = folders.state("swept", folders.name_for(str(folder)))
    until = time.time() - 60  # a younger one's hooks may be on their way
    since = max(map(files.modified, (folders.state("installed"), watermark))) or time.time()
    for path in folder.glob("*.jsonl"):
        is_session = session_files.is_session_id(path.stem) and not path.stem.startswith("agent-")
        known = not is_session or files.stamp(session_files.record_path(path.stem))
        if not known and since < files.modified(path) <= until:
            sessions.get_or_add(Session(path.stem, transcript=str(path))).record(machine.hooks_lost())
    store.mark(watermark, True)
    os.utime(watermark, (max(since, until),) * 2)
