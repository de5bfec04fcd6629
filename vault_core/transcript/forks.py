"""Recognises the history that a fork copied from its parent.

An older client does not mark the copies. With no hook to tell the time of the fork, they are recognised only
if the parent's transcript is in the same folder.
"""

import os
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from vault_core.transcript import lines
from vault_core.transcript.records import Record, safe_name, string

_CHUNK = 1 << 20
_MOST_RELATIVES = 12
_MESSAGES = ("user", "assistant")


class Opening(NamedTuple):
    """A transcript's first message."""

    uuid: str
    time: float
    is_summary: bool


class History:
    """Judges the messages that come before a session's first prompt of its own."""

    def __init__(self, path: Path, forked_at: datetime | None) -> None:
        self._path, self._forked_at = path, forked_at
        self._inherited: tuple[str, set[str]] | None = None

    def is_copy(self, record: Record) -> bool:
        if record.forked_from:
            return True
        if self._forked_at and (time := record.time()):
            return time < self._forked_at
        is_prompt = record.prompt_source in ("typed", "sdk") or string(record.origin, "kind") == "human"
        if is_prompt and record.turn_prompt_id and record.prompt_id:
            # A copy gets the fork's prompt id, and keeps its turn's.
            return record.turn_prompt_id != record.prompt_id
        return record.uuid in self._from_siblings()[1]

    def parent(self, record: Record) -> str:
        return safe_name(string(record.forked_from, "sessionId")) or self._from_siblings(is_fork=True)[0]

    def _from_siblings(self, *, is_fork: bool = False) -> tuple[str, set[str]]:
        if self._inherited is None or (is_fork and not self._inherited[0]):
            self._inherited = _inheritance(self._path, is_fork)
        return self._inherited


def begins_within(path: Path, other: Path) -> bool:
    """Whether the other transcript holds this one's first message."""
    first = _first_message(path)
    return bool(first and _holds(other, first.uuid, 0))


def _inheritance(path: Path, is_fork: bool) -> tuple[str, set[str]]:
    """The sibling that this transcript copied most from, and the ids of the messages that it copied."""
    relatives = _relatives(path)
    own = _messages(path) if relatives else {}
    best: tuple[str, set[str]] = "", set()
    # Of two that share as much, the one that went its own way first is the elder.
    ranked = []
    for relative in relatives:
        theirs = _messages(relative)
        shared = own.keys() & theirs.keys()
        ranked.append((_seniority(theirs, shared, relative), relative, shared))
    for seniority, relative, shared in sorted(ranked, key=lambda entry: entry[0]):
        if len(shared) > len(best[1]) and (is_fork or seniority < _seniority(own, shared, path)):
            best = relative.stem, shared
    return best


def _seniority(messages: dict[str, float], shared: set[str], path: Path) -> tuple[float, str]:
    return next((time for uuid, time in messages.items() if uuid not in shared), 0.0), path.name


def _relatives(path: Path) -> list[Path]:
    """Siblings that hold this transcript's first message."""
    if not (first := _first_message(path)):
        return []
    found = []
    with suppress(OSError):
        for sibling, theirs in _openings(path.parent, path.parent.stat().st_mtime_ns):
            # A fork of a compacted session opens in the middle of its parent.
            may_hold = first.is_summary and theirs.time < first.time
            if theirs.uuid == first.uuid or (may_hold and _holds(sibling, first.uuid, first.time)):
                found.append(sibling)
    return sorted(sibling for sibling in found if sibling.name != path.name)[:_MOST_RELATIVES]


@lru_cache(maxsize=8)
def _openings(folder: Path, changed: int) -> list[tuple[Path, Opening]]:
    """Cached, as a bulk import asks once for each transcript of the folder."""
    paths = (path for path in folder.glob("*.jsonl") if safe_name(path.stem) and not path.match("agent-*"))
    return [(path, first) for path in paths if (first := _first_message(path))]


def _first_message(path: Path) -> Opening | None:
    with suppress(OSError):
        first = next((record for record in lines.head(path) if record.type in _MESSAGES), None)
        if first and first.uuid and (time := first.time()):
            return Opening(first.uuid, time.timestamp(), bool(first.is_compact_summary))
    return None


def _holds(path: Path, uuid: str, written: float) -> bool:
    wanted, tail = uuid.encode(), b""
    with suppress(OSError), open(path, "rb") as file:
        while os.fstat(file.fileno()).st_mtime + 1 >= written and (chunk := file.read(_CHUNK)):
            if wanted in tail + chunk:
                return True
            tail = chunk[-len(wanted) :]
    return False


def _messages(path: Path) -> dict[str, float]:
    """Each message's id and time, in order."""
    found = {}
    if file := lines.open_file(path):
        with file:
            for _, _, record in lines.read(file):
                if record and record.type in _MESSAGES and record.uuid and (time := record.time()):
                    found[record.uuid] = time.timestamp()
    return found
