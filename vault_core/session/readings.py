"""Each recent session's reading of its transcript, cached so that no byte is read twice."""

import os
from datetime import UTC, datetime
from pathlib import Path

from vault_core.base import files, folders
from vault_core.session.record import Record
from vault_core.state import session_files as marks
from vault_core.transcript import reading as drafting
from vault_core.transcript.reading import Reading, Reply

KEPT = 40  # of ended sessions, for when they are resumed


def _path(session_id: str = "") -> str:
    return folders.cache("readings", session_id)


def transcript_size(record: Record) -> int:
    """Also follows a transcript that has moved with its session into a worktree."""
    if not os.path.isfile(record.transcript):
        moved = Path(folders.claude("projects")).glob(f"*/{record.id}.jsonl")
        record.transcript = str(next(moved, record.transcript))
    return files.size(record.transcript)


def catch_up(record: Record, previous: Reading | None = None) -> Reading:
    record.read = transcript_size(record)
    return drafting.catch_up(
        Path(record.transcript or os.devnull),
        previous or drafting.loads(files.read(_path(record.id)) or b""),
        off=record.off,
        forked_at=datetime.fromtimestamp(record.forked_at, UTC) if record.forked_at else None,
        reply=Reply(*record.reply) if record.reply else None,
    )


def keep(record: Record, reading: Reading) -> None:
    try:
        files.make_folder(folders.cache())
        files.write(_path(record.id), drafting.dumps(reading), durable=False)
    except OSError:
        pass  # only a cache


def discard(session_id: str) -> None:
    files.remove(_path(session_id))


def prune() -> None:
    ended = set(files.names(_path())) - set(marks.live())
    for session_id in sorted(ended, key=lambda name: files.stamp(_path(name)))[:-KEPT]:
        discard(session_id)
