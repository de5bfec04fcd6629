"""A transcript's records, a line at a time, in bounded memory."""

import os
import stat
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from vault_core.transcript.records import RECORD, Record, decode, string

LONGEST_LINE = 8 << 20  # room for a prompt with screenshots
_CHUNK = 1 << 18
_SAMPLE = 2048
_HEAD_LINES = 500


def open_file(path: Path) -> BinaryIO | None:
    """None unless it is a regular file: opening a pipe would wait for ever."""
    try:
        return open(path, "rb", buffering=_CHUNK) if stat.S_ISREG(os.stat(path).st_mode) else None
    except (FileNotFoundError, NotADirectoryError):
        return None


def read(file: BinaryIO, offset: int = 0) -> Iterator[tuple[int, int, Record | None]]:
    """Each whole line's start, end and record, which is None when the line is damaged or too long."""
    file.seek(offset)
    while line := file.readline(LONGEST_LINE):
        end = offset + len(line)
        if line.endswith(b"\n"):
            record = decode(RECORD, line)
        elif len(line) < LONGEST_LINE:
            # The last line. A record that parses lacks only its newline; any other is still being written.
            if not line.endswith(b"}") or (record := decode(RECORD, line)) is None:
                return
        else:
            record = None
            while not line.endswith(b"\n"):
                if not (line := file.readline(_CHUNK)):
                    return
                end += len(line)
        yield offset, end, record
        offset = end


def record_at(file: BinaryIO, offset: int) -> Record | None:
    position = file.tell()
    record = next((record for _, _, record in read(file, offset)), None)
    file.seek(position)
    return record


def fingerprint(file: BinaryIO, end: int) -> int:
    """Tells whether the first `end` bytes are still those that were read, from both of their ends."""
    size = min(end, _SAMPLE)
    file.seek(0)
    head = file.read(size)
    file.seek(end - size)
    return zlib.crc32(head + file.read(size))


def head(path: Path) -> Iterator[Record]:
    if file := open_file(path):
        with file:
            yield from (record for _, _, record in islice(read(file), _HEAD_LINES) if record)


def first_cwd(path: Path) -> str:
    """The folder that a session began in, or nothing. Reads only the start of the file."""
    return next((cwd for record in head(path) if (cwd := string(record.cwd))), "")


def is_transcript(path: Path) -> bool:
    return any(record.type and (record.session_id or record.message) for record in head(path))
