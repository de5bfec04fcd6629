"""SQLite caches, which are thrown away and made again when damaged or out of date."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from vault_core.base import files, folders

T = TypeVar("T")


def use(path: str, schema: str, version: int, work: Callable[[sqlite3.Connection], T]) -> T:
    """Run `work` on the cache. When none can be kept on disk (it is full, say), one in memory serves."""
    for _ in range(2):
        try:
            files.make_folder(folders.cache())
            files.make_folder(os.path.dirname(path))
            return _use(path, schema, version, work)
        except (sqlite3.OperationalError, OSError) as error:
            if "no such" not in str(error):
                break
            discard(path)
        except sqlite3.DatabaseError:
            discard(path)
    return _use(":memory:", schema, version, work)


def _use(path: str, schema: str, version: int, work: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(path, timeout=20)) as database:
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
