"""A transcript's records, a line at a time, in bounded memory. A damaged line spoils only itself."""

import os
import stat
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from vault_core.transcript import long_lines
from vault_core.transcript.records import RECORD, Record, decode

LONGEST_LINE = 8 << 20  # that is held whole; a longer one is shrunk as it is read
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
    """Each whole line's start, end and record, which is None when the line is damaged."""
    file.seek(offset)
    while line := file.readline(LONGEST_LINE):
        end, has_newline = offset + len(line), line.endswith(b"\n")
        if not has_newline and len(line) == LONGEST_LINE:
            line, end, has_newline = _long_line(file, offset)
        record = decode(RECORD, line)
        # A last line that parses lacks only its newline; any other is still being written.
        if not has_newline and (record is None or not line.endswith(b"}")):
            return
        yield offset, end, record
        offset = end


def _long_line(file: BinaryIO, offset: int) -> tuple[bytes, int, bool]:
    """The shrunk line, where it ends, and whether it ends in a newline."""
    has_newline = False

    def chunks() -> Iterator[bytes]:
        nonlocal has_newline
        while not has_newline and (chunk := file.readline(_CHUNK)):
            has_newline = chunk.endswith(b"\n")
            yield chunk

    file.seek(offset)
    line = long_lines.shrink(chunks())
    for _ in chunks():  # what is left of a damaged line
        pass
    return line, file.tell(), has_newline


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


def is_transcript(path: Path) -> bool:
    return any(record.type and (record.session_id or record.message) for record in head(path))
