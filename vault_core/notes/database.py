"""SQLite caches, which are thrown away and made again when damaged or out of date."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from vault_core.base import files, folders

T = TypeVar("T")

_WAIT_SECONDS = 20
rows_not_kept = 0  # that this process wrote to a cache in memory, and the next will have to write again


def use(path: str, schema: str, version: int, work: Callable[[sqlite3.Connection], T]) -> T:
    """Run `work` on the cache. If that is read-only or the disk is full, a copy in memory serves."""
    with suppress(OSError):
        files.make_folder(folders.cache())
        files.make_folder(os.path.dirname(path))
        for _ in range(2):
            try:
                with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as database:
                    return _use(database, schema, version, work)
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.OperationalError) and "no such" not in str(error):
                    break
                discard(path)
    with suppress(sqlite3.DatabaseError):
        return _in_memory(path, schema, version, work)
    return _in_memory("", schema, version, work)


def _in_memory(copy_of: str, schema: str, version: int, work: Callable[[sqlite3.Connection], T]) -> T:
    global rows_not_kept
    with closing(sqlite3.connect(":memory:")) as database:
        if copy_of:
            _copy(copy_of, database)
        result = _use(database, schema, version, work)
        rows_not_kept += database.total_changes
        return result


def _copy(path: str, database: sqlite3.Connection) -> None:
    """Reading only the notes that have changed is much quicker than reading them all."""
    with closing(sqlite3.connect(f"{Path(path).as_uri()}?mode=ro", timeout=0, uri=True)) as stored:
        # Takes the read lock or fails. `backup` itself would wait for a writer without end.
        stored.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
        stored.backup(database)


def _use(
    database: sqlite3.Connection, schema: str, version: int, work: Callable[[sqlite3.Connection], T]
) -> T:
    database.execute("PRAGMA synchronous = OFF")
    database.execute("PRAGMA secure_delete = ON")  # or withdrawn text would stay in free pages
    found = database.execute("PRAGMA user_version").fetchone()[0]
    if found not in (0, version):
        raise sqlite3.DatabaseError("from another release")
    if not found:
        database.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT")
    return work(database)


def discard(path: str) -> None:
    for suffix in ("-journal", "-wal", "-shm", ""):
        files.remove(path + suffix)
