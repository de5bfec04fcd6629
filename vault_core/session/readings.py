"""Each recent session's reading of its transcript, cached so that no byte is read twice."""

import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from vault_core.base import files, folders
from vault_core.redact.hidden import Hidden
from vault_core.session.model import Session, Span
from vault_core.state import session_files
from vault_core.transcript import reading as reader
from vault_core.transcript.footprints import Trail
from vault_core.transcript.reading import Reading, Reply

KEPT = 40  # of ended sessions, for when they are resumed


def _path(session_id: str = "") -> str:
    return folders.cache("readings", session_id)


def cached(session_id: str) -> Reading | None:
    return reader.loads(files.read(_path(session_id)) or b"")


def spans(session: Session) -> list[Span]:
    """What is not read. A note that was only deleted may be put back, so its session is still followed."""
    return [(0, None)] if session.forgotten else session.off


def forked_at(session: Session) -> datetime | None:
    return datetime.fromtimestamp(session.forked_at, UTC) if session.forked_at else None


def read_on(
    session: Session,
    previous: Reading | None,
    hidden: Hidden,
    reply: Reply | None = None,
    trail: Trail | None = None,
) -> Reading:
    return reader.catch_up(
        Path(session.transcript or os.devnull),
        previous,
        off=spans(session),
        forked_at=forked_at(session),
        reply=reply,
        hidden=hidden,
        trail=trail,
    )


def keep(session_id: str, reading: Reading) -> None:
    with suppress(OSError):  # only a cache
        files.write_cache(_path(session_id), reader.dumps(reading))


def discard(session_id: str) -> None:
    files.remove(_path(session_id))


def prune() -> None:
    ended = set(files.names(_path())) - set(session_files.live())
    for session_id in sorted(ended, key=lambda name: files.stamp(_path(name)))[:-KEPT]:
        discard(session_id)


def hidden_by(session_id: str) -> Hidden:
    """Kept as state, since a fork of a compacted session can learn them from nowhere else."""
    return Hidden(
        files.read(folders.state("hidden-key")) or b"", files.read_text(_hashes(session_id)).split()
    )


def keep_hidden(session_id: str, hidden: Hidden) -> None:
    data = "\n".join(sorted(hidden.hashes)).encode()
    if data and data != files.read(_hashes(session_id)):
        files.write(_hashes(session_id), data)


def make_key() -> None:
    """The caller holds the queue lock."""
    if not files.size(folders.state("hidden-key")):
        files.write(folders.state("hidden-key"), os.urandom(32))


def _hashes(session_id: str) -> str:
    return folders.state("hidden", session_id)
