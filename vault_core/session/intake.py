"""From a queued job to its session's record, after which the job can go."""

import json
import os
import time
from pathlib import Path

from pydantic import BaseModel, field_validator

from vault_core.base import files, folders
from vault_core.redact import redact
from vault_core.scope import checkout
from vault_core.session import binding
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import jobs
from vault_core.state import session_files as marks

MAX_JOB_BYTES = 64 * 1024 * 1024
MAX_REPLY_CHARS = 20_000


class Job(BaseModel):
    event: str
    pid: int
    launch_folder: str
    session_id: str
    cwd: str
    transcript_path: str | None = None
    source: str | None = None
    prompt_id: str | None = None
    last_assistant_message: str | None = None

    @field_validator("session_id")
    @classmethod
    def _names_a_file(cls, value: str) -> str:
        if not marks.is_session_id(value):
            raise ValueError("not a session id")
        return value

    @field_validator("cwd", "transcript_path")
    @classmethod
    def _is_a_path(cls, value: str | None) -> str | None:
        if value and (b"\0" in os.fsencode(value) or not os.path.isabs(value) or len(value) > 4096):
            raise ValueError("not an absolute path")
        return value


def parse(path: str) -> Job | None:
    """None for anything that Claude Code would not have sent."""
    try:
        pid, folder, payload = (files.read(path, MAX_JOB_BYTES) or b"").split(b"\0", 2)
        ours = {"event": path.rpartition(".")[2], "pid": int(pid or 0), "launch_folder": os.fsdecode(folder)}
        job = Job.model_validate({**json.loads(files.decode(payload)), **ours})
    except (ValueError, TypeError, RecursionError):
        return None
    return job if job.cwd else None


def take(job: Job, queued_at: float) -> Record:
    record = records.load(job.session_id) or _first_seen(job, queued_at)
    record.folder = record.folder or job.cwd
    # A session resumed from another folder is given a path that does not exist.
    if job.transcript_path and (not record.transcript or os.path.isfile(job.transcript_path)):
        record.transcript = job.transcript_path
    record.pid, record.active, record.attempts = job.pid, queued_at, 0
    record.ended = job.event == "SessionEnd"
    record.dirty |= job.event != jobs.START or job.source == "compact" or (record.bound and record.shared)
    binding.follow_project_off(record)
    if job.event == "Stop" and job.last_assistant_message and not (record.is_off or record.deleted):
        text = redact(job.last_assistant_message.encode(errors="replace").decode())
        record.reply = (job.prompt_id or "", text[:MAX_REPLY_CHARS])
    if job.event in ("Stop", "PreCompact") or not record.commit:
        here, launched = checkout.find(job.cwd), checkout.find(record.folder)
        record.commit = (here if here.main == launched.main else launched).head()[1] or record.commit
    records.keep_live(record)
    return record


def _first_seen(job: Job, queued_at: float) -> Record:
    is_start = job.event == jobs.START
    record = Record(id=job.session_id, folder=job.cwd if is_start else job.launch_folder or job.cwd)
    record.source = (job.source or "startup") if is_start else ""
    record.forked_at = queued_at if record.source == "fork" else None
    binding.announce(record)
    return record


def watch_from_now() -> None:
    """Sessions from here on have hooks, so one with no record has been missed."""
    files.write(folders.state("installed"), b"")


def adopt_missed(folder: Path) -> None:
    """Take up a folder's sessions whose hooks never got through: a full disk, a moved installation."""
    watermark = folders.state("swept", folders.name_for(str(folder)))
    until = time.time() - 60  # a younger one's hooks may be on their way
    installed = os.stat(folders.state("installed")).st_mtime if files.stamp(folders.state("installed")) else 0
    since = max(installed, float(files.read_text(watermark) or 0)) or time.time()
    for path in folder.glob("*.jsonl"):
        is_session = marks.is_session_id(path.stem) and not path.stem.startswith("agent-")
        known = not is_session or files.stamp(marks.record_path(path.stem))
        if not known and since < path.stat().st_mtime <= until:
            records.keep_live(Record(id=path.stem, folder="", transcript=str(path), dirty=True, ended=True))
    files.write(watermark, str(max(since, until)).encode(), durable=False)
