"""Change a few entries of git's index, and carry the others over byte for byte.

dulwich decodes and encodes every entry, which at 10,000 notes costs more than the rest of a sync.
The format is in gitformat-index(5).
"""

import hashlib
import os
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.sync import gitlocks
from vault_core.sync.objects import Entry

_FIXED = 62  # Stat data, object id and flags. The bits below are in the first byte of the flags.
_EXTENDED, _STAGE = 0x40, 0x30
_SKIP_WORKTREE = 0x40


def _name_offset(data: bytes, start: int = 0) -> int:
    return start + (_FIXED + 2 if data[start + 60] & _EXTENDED else _FIXED)


def _name(row: bytes) -> bytes:
    return row[_name_offset(row) :].rstrip(b"\0")


def _padded(row: bytes) -> bytes:
    return row + b"\0" * (8 - len(row) % 8)


def _rows(data: bytes, count: int) -> tuple[list[bytes], int]:
    rows, start = [], 12
    for _ in range(count):
        end = start + (
            data.index(0, start + _FIXED + 2 * bool(data[start + 60] & _EXTENDED)) - start + 8 & ~7
        )
        rows.append(data[start:end])
        start = end
    return rows, start


def _rows_of_version_4(data: bytes, count: int) -> tuple[list[bytes], int]:
    """There each name says how much to drop from the end of the one before it."""
    rows, start, name = [], 12, b""
    for _ in range(count):
        at = offset = _name_offset(data, start)
        drop = data[at] & 0x7F
        while data[at] & 0x80:
            at += 1
            drop = (drop + 1) << 7 | data[at] & 0x7F
        end = data.index(0, at + 1)
        name = name[: len(name) - drop] + data[at + 1 : end]
        rows.append(_padded(data[start:offset] + name))
        start = end + 1
    return rows, start


def _parse(data: bytes) -> list[bytes]:
    # With index.skipHash, git leaves the checksum as zeros.
    if data[:4] != b"DIRC" or data[-20:] not in (bytes(20), hashlib.sha1(data[:-20]).digest()):
        raise VaultlineError(
            "the vault's git index is damaged", "delete .git/index there and run `git reset`"
        )
    version, count = struct.unpack_from(">II", data, 4)
    rows, at = (_rows_of_version_4 if version == 4 else _rows)(data, count)
    while at < len(data) - 20:
        # Extensions named in capitals are optional. Git rebuilds its caches when they are missing.
        if not data[at : at + 1].isupper():
            raise VaultlineError(
                "the vault has a split or sparse git index",
                "run `git update-index --no-split-index` or `git sparse-checkout disable` there",
            )
        at += 8 + int.from_bytes(data[at + 4 : at + 8])
    return rows


class Index:
    def __init__(self, file: Path, replace: Callable[[bytes], None]) -> None:
        self._file, self._replace = file, replace
        data = files.read(file)
        self._rows = [] if data is None else _parse(data)
        self._extended = data is not None and data[7] > 2

    def _span(self, path: str) -> slice:
        name = os.fsencode(path)
        return slice(bisect_left(self._rows, name, key=_name), bisect_right(self._rows, name, key=_name))

    def get(self, path: str) -> Entry | None:
        if not (rows := self._rows[self._span(path)]):
            return None
        if rows[0][60] & _STAGE:
            raise VaultlineError(f"{path} has an unresolved git conflict", "resolve it and `git add` it")
        return Entry(int.from_bytes(rows[0][24:28]), rows[0][40:60].hex())

    def is_left_out(self, path: str) -> bool:
        return any(row[60] & _EXTENDED and row[62] & _SKIP_WORKTREE for row in self._rows[self._span(path)])

    def set(self, path: str, entry: Entry | None, *, left_out: bool = False) -> None:
        """The entry gets no stat data, so git compares the file's content when it next looks."""
        if entry is None:
            del self._rows[self._span(path)]
            return
        name = os.fsencode(path)
        flags = min(len(name), 0xFFF) | (_EXTENDED << 8 if left_out else 0)
        fixed = struct.pack(">24xI12x20sH", entry.mode, bytes.fromhex(entry.id), flags)
        self._rows[self._span(path)] = [_padded(fixed + bytes([_SKIP_WORKTREE, 0] * left_out) + name)]
        self._extended |= left_out

    def write(self) -> None:
        data = struct.pack(">4sII", b"DIRC", 3 if self._extended else 2, len(self._rows)) + b"".join(
            self._rows
        )
        before = self._file.stat() if self._file.exists() else None
        self._replace(data + hashlib.sha1(data).digest())
        if before:
            # Git trusts stat data older than the index, so a later date could hide someone's quick edit.
            os.utime(self._file, ns=(before.st_atime_ns, before.st_mtime_ns))


@contextmanager
def locked(git_folder: Path) -> Iterator[Index]:
    """Locked before it is read, so that nobody's `git add` is lost."""
    with gitlocks.locked(git_folder, "index") as replace:
        yield Index(git_folder / "index", replace)
