"""Blobs and trees. Trees stay as rows of bytes, so that one note costs little in a folder of 10,000."""

import hashlib
import os
import re
import stat
import tempfile
import zlib
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dulwich.object_store import DiskObjectStore
from dulwich.objects import ObjectID

from vault_core.base.errors import VaultlineError

FILE = 0o100644
MAX_PATHS = 200_000
_ROW = re.compile(rb"[0-7]+ [^\0]+\0.{20}", re.DOTALL)


class Entry(NamedTuple):
    mode: int
    id: str

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)


Changes = Mapping[str, Entry | None]


def _header(kind: str, data: bytes) -> bytes:
    return f"{kind} {len(data)}\0".encode()


def id_of(kind: str, data: bytes) -> str:
    return hashlib.sha1(_header(kind, data) + data).hexdigest()


def _split(row: bytes) -> tuple[str, Entry]:
    mode, _, name = row[:-21].partition(b" ")
    return os.fsdecode(name), Entry(int(mode, 8), row[-20:].hex())


def _order(row: bytes) -> bytes:
    mode, _, name = row[:-21].partition(b" ")
    return name + b"/" if stat.S_ISDIR(int(mode, 8)) else name


def _find(rows: list[bytes], name: str) -> int | None:
    for key in (os.fsencode(name), os.fsencode(name) + b"/"):
        at = bisect_left(rows, key, key=_order)
        if at < len(rows) and _order(rows[at]) == key:
            return at
    return None


def _subtree(entry: Entry | None) -> str | None:
    return entry.id if entry and entry.is_folder else None


def _leaf(entry: Entry | None) -> Entry | None:
    return None if _subtree(entry) else entry


class Objects:
    """A tree is named by its id, and the empty tree by None."""

    def __init__(self, store: DiskObjectStore) -> None:
        self.store = store
        self._rows = lru_cache(64)(self._read_rows)

    def __contains__(self, id: str) -> bool:
        return ObjectID(id.encode()) in self.store

    def read(self, id: str) -> bytes:
        return self.store.get_raw(ObjectID(id.encode()))[1]

    def write(self, kind: str, data: bytes) -> str:
        """dulwich takes a lock for each object, and one left by a kill would bar that content for good."""
        id = id_of(kind, data)
        file = Path(self.store.path, id[:2], id[2:])
        file.parent.mkdir(exist_ok=True)
        handle, scratch = tempfile.mkstemp(prefix="tmp_obj_", dir=file.parent)  # A name that gc clears.
        with open(handle, "wb") as output:
            output.write(zlib.compress(_header(kind, data) + data, 1))
        os.chmod(scratch, 0o444)
        os.replace(scratch, file)
        return id

    def _read_rows(self, tree: str | None) -> list[bytes]:
        return _ROW.findall(self.read(tree)) if tree else []

    def child(self, tree: str | None, name: str) -> Entry | None:
        rows = self._rows(tree)
        return None if (at := _find(rows, name)) is None else _split(rows[at])[1]

    def children(self, tree: str | None) -> dict[str, Entry]:
        return dict(map(_split, self._rows(tree)))

    def lookup(self, tree: str | None, path: str) -> Entry | None:
        *parents, name = path.split("/")
        for parent in parents:
            tree = _subtree(self.child(tree, parent))
        return _leaf(self.child(tree, name))

    def diff(self, old: str | None, new: str | None) -> Iterator[tuple[str, Entry | None, Entry | None]]:
        """Each file that differs, with its old and its new entry."""
        for count, (path, before, after) in enumerate(self.diff_with_folders(old, new)):
            # A few small trees that name each other many times can stand for billions of paths.
            if count == MAX_PATHS:
                raise VaultlineError(
                    f"more than {MAX_PATHS:,} paths have changed", "check that origin is the vault's remote"
                )
            if _leaf(before) != _leaf(after):
                yield path, _leaf(before), _leaf(after)

    def diff_with_folders(
        self, old: str | None, new: str | None, prefix: str = ""
    ) -> Iterator[tuple[str, Entry | None, Entry | None]]:
        if old == new:
            return
        old_rows, new_rows = set(self._rows(old)), set(self._rows(new))
        removed, added = dict(map(_split, old_rows - new_rows)), dict(map(_split, new_rows - old_rows))
        for name in sorted(removed.keys() | added.keys()):
            before, after = removed.get(name), added.get(name)
            yield prefix + name, before, after
            yield from self.diff_with_folders(_subtree(before), _subtree(after), f"{prefix}{name}/")

    def apply(self, tree: str | None, changes: Changes) -> str:
        return self._apply(tree, changes, "") or self.write("tree", b"")

    def _apply(self, tree: str | None, changes: Changes, prefix: str) -> str | None:
        rows = list(self._rows(tree))
        nested: dict[str, dict[str, Entry | None]] = defaultdict(dict)
        for path, entry in changes.items():
            name, _, rest = path.partition("/")
            if rest:
                nested[name][rest] = entry
            else:
                _put(rows, name, entry, prefix, is_folder=False)
        for name, inner in nested.items():
            id = self._apply(_subtree(self.child(tree, name)), inner, f"{prefix}{name}/")
            _put(rows, name, Entry(stat.S_IFDIR, id) if id else None, prefix, is_folder=True)
        return self.write("tree", b"".join(rows)) if rows else None


def _put(rows: list[bytes], name: str, entry: Entry | None, prefix: str, *, is_folder: bool) -> None:
    if (at := _find(rows, name)) is not None:
        if _split(rows[at])[1].is_folder == is_folder:
            del rows[at]
        elif entry:
            raise VaultlineError(
                f"{prefix}{name} is both a folder and a file or link in the vault's history",
                "remove the wrong one with `git rm`, commit and push",
            )
    if entry:
        insort(rows, b"%o %s\0%s" % (entry.mode, os.fsencode(name), bytes.fromhex(entry.id)), key=_order)
