"""Summaries of a vault's notes, cached so that only changed files are ever read again."""

import json
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import database, layout
from vault_core.notes.layout import Project
from vault_core.notes.summary import Summary

T = TypeVar("T")

_VERSION = 3
# The summaries stand apart, so that listing and sorting 10,000 notes reads only small rows.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (
    project TEXT, path TEXT, stamp TEXT, fault TEXT, session_id TEXT, author TEXT, branch TEXT,
    started REAL, updated REAL, substantial INTEGER, PRIMARY KEY (project, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS summaries (path TEXT PRIMARY KEY, changes TEXT, summary TEXT)
"""
# A note from the future, written before a clock was set back, must not outrank today's work for ever.
_NEWEST_FIRST = "iif(updated > :now + 300, :now - 86400, updated) DESC, updated DESC, path DESC"
_NOTES = "FROM notes WHERE project = :project AND fault = ''"


def path(vault: Path) -> str:
    return folders.cache("catalogs", f"{folders.name_for(str(vault))}.sqlite")


class Catalog:
    """One project's notes, as they were on disk when this was made."""

    def __init__(self, connection: sqlite3.Connection, project: Project, most: int | None) -> None:
        self._connection, self.project = connection, project
        found = layout.markdown_files(project.vault, project.notes, skip=layout.IMPORTED)
        self.stamps = {path: stamp for path, stamp in found if ".conflict-" not in path}
        known = dict(self._select("path, stamp FROM notes WHERE project = :project"))
        changed = sorted(
            (path for path, stamp in self.stamps.items() if known.get(path) != stamp), reverse=True
        )
        self.complete = most is None or len(changed) <= most
        rows = [self._row(path) for path in changed[:most]]
        with connection:
            gone = [(project.name, path) for path in known.keys() - self.stamps.keys()]
            connection.executemany("DELETE FROM notes WHERE project = ? AND path = ?", gone)
            connection.executemany("DELETE FROM summaries WHERE path = ?", (row[1:] for row in gone))
            connection.executemany(
                "REPLACE INTO notes VALUES (?,?,?,?,?,?,?,?,?,?)", (row[0] for row in rows)
            )
            connection.executemany("REPLACE INTO summaries VALUES (?,?,?)", (row[1] for row in rows))

    def _row(self, path: str) -> tuple[tuple[object, ...], tuple[str, str, str]]:
        from vault_core.notes import (
            document,  # these need pydantic, which a warm read does not
            summarise,
        )

        key = (self.project.name, path, self.stamps[path])
        try:
            data = layout.read(self.project.vault, path, document.MAX_BYTES) or b""
        except (VaultlineError, OSError) as error:
            return (*key, str(error), "", "", "", 0, 0, False), (path, "", "")
        note = summarise.summarise(document.parse(files.decode(data)), path, self.project.name)
        facts = (
            note.session_id,
            note.author.casefold(),
            note.branch,
            note.started,
            note.updated,
            note.substantial,
        )
        return (*key, "", *facts), (
            path,
            "\n".join(["", *note.files, *(commit[:7] for commit in note.commits), ""]),
            json.dumps(vars(note)),
        )

    def _select(self, query: str, **values: object) -> sqlite3.Cursor:
        return self._connection.execute(
            f"SELECT {query}", {"project": self.project.name, "now": time.time(), **values}
        )

    def _summaries(self, query: str, **values: object) -> list[Summary]:
        paths = [row[0] for row in self._select(query, **values)]
        rows = (self._select("summary FROM summaries WHERE path = :path", path=path) for path in paths)
        try:
            return [Summary(**json.loads(row[0])) for cursor in rows for row in cursor]
        except (ValueError, TypeError) as error:
            raise sqlite3.DatabaseError("damaged summary") from error

    def newest(self, limit: int = -1, *, work_first: bool = False) -> list[Summary]:
        order = f"{'substantial DESC, ' if work_first else ''}{_NEWEST_FIRST}"
        return self._summaries(f"path {_NOTES} ORDER BY {order} LIMIT :limit", limit=limit)

    def of_session(self, session_id: str) -> Summary | None:
        found = self._summaries(f"path {_NOTES} AND session_id = :id ORDER BY length(path)", id=session_id)
        return found[0] if found else None

    def latest_by_branch(self, author: str | None, limit: int) -> list[Summary]:
        """For each recent branch, the author's latest real work there, else anyone's."""
        own = "(:author IS NULL OR author IN ('', :author))"
        rank = f"row_number() OVER (PARTITION BY branch ORDER BY {own} DESC, {_NEWEST_FIRST})"
        return self._summaries(
            f"path FROM (SELECT path, updated, {rank} AS rank {_NOTES} AND substantial)"
            " WHERE rank = 1 ORDER BY updated DESC LIMIT :limit",
            author=author and author.casefold(),
            limit=limit,
        )

    def by_others_since_own(self, author: str, limit: int) -> list[Summary]:
        """Teammates' work since the author's last session began."""
        since = f"SELECT coalesce(max(started), 0) {_NOTES} AND author = :author"
        return self._summaries(
            f"path {_NOTES} AND substantial AND author NOT IN ('', :author) AND updated >= ({since})"
            f" ORDER BY {_NEWEST_FIRST} LIMIT :limit",
            author=author.casefold(),
            limit=limit,
        )

    def touching(self, changes: set[str], limit: int) -> list[Summary]:
        """The sessions that list any of these files or seven-digit commit hashes, newest first."""
        rows = self._select(f"path, (SELECT changes FROM summaries s WHERE s.path = notes.path) {_NOTES}")
        paths = json.dumps([path for path, own in rows if not changes.isdisjoint((own or "").split("\n"))])
        return self._summaries(
            f"path {_NOTES} AND path IN (SELECT value FROM json_each(:paths))"
            f" ORDER BY {_NEWEST_FIRST} LIMIT :limit",
            limit=limit,
            paths=paths,
        )

    def faults(self) -> list[str]:
        """Why some files were not read, each naming its file."""
        return [row[0] for row in self._select("fault FROM notes WHERE project = :project AND fault != ''")]


def query(project: Project, ask: Callable[[Catalog], T], *, most: int | None = None) -> T:
    """Bring the project's catalog up to date, and ask it.

    With `most`, at most that many changed notes are read, the latest by name, for an answer in a hurry.
    """
    return database.use(
        path(project.vault), _SCHEMA, _VERSION, lambda connection: ask(Catalog(connection, project, most))
    )
