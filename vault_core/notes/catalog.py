"""Summaries of a vault's notes, cached so that only changed files are ever read again."""

import functools
import json
import re
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import authors, database, dates, layout, versions
from vault_core.notes.authors import Author
from vault_core.notes.layout import Project
from vault_core.notes.summary import FUTURE_COUNTS_AS_AGE, FUTURE_FROM, Summary

T = TypeVar("T")

_VERSION = 9
# The summaries stand apart, so that listing and sorting 10,000 notes reads only small rows.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (
    project TEXT, path TEXT, stamp TEXT, fault TEXT, identity TEXT, session_id TEXT, author TEXT,
    author_id TEXT, branch TEXT, started REAL, updated REAL, substantial INTEGER, is_addition INTEGER,
    has_saved_steps INTEGER, rank TEXT, PRIMARY KEY (project, path)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS identities ON notes (project, identity);
CREATE TABLE IF NOT EXISTS summaries (path TEXT PRIMARY KEY, summary TEXT);
CREATE TABLE IF NOT EXISTS changes (path TEXT, item TEXT, PRIMARY KEY (path, item)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS changed_items ON changes (item)
"""
_NEWEST_FIRST = (
    f"CASE WHEN updated > :now + {FUTURE_FROM} THEN :now - {FUTURE_COUNTS_AS_AGE} ELSE updated END DESC,"
    " updated DESC, rank DESC, path DESC"
)
_NOTES = (
    "FROM notes WHERE project = :project AND fault = ''"
    " AND path NOT IN (SELECT value FROM json_each(:copies))"
)


def path(vault: Path) -> str:
    return folders.cache("catalogs", f"{folders.name_for(str(vault))}.sqlite")


class Catalog:
    """One project's notes, as they were on disk when this was made. Copies of a note are left out."""

    def __init__(self, connection: sqlite3.Connection, project: Project, most: int | None) -> None:
        self._connection, self.project, self._copies = connection, project, "[]"
        found = layout.markdown_files(project.vault, project.notes, skip=layout.IMPORTED)
        self.stamps = versions.without_superseded(
            file for file in found if not versions.is_conflict_copy(file[0])
        )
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
                "REPLACE INTO notes VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", (row[0] for row in rows)
            )
            connection.executemany("REPLACE INTO summaries VALUES (?,?)", (row[1] for row in rows))
            outdated = [row[1:] for row in gone] + [(path,) for path in changed[:most]]
            connection.executemany("DELETE FROM changes WHERE path = ?", outdated)
            changes = ((path, item) for _, (path, _), items in rows for item in items)
            connection.executemany("INSERT INTO changes VALUES (?,?)", changes)
            if outdated:
                self._place_undated()
        self._leave_out_copies()

    def _place_undated(self) -> None:
        """An undated session-10 follows a dated session-9, and 02-17-2027 shows how to read 03-02-2027.

        Any other undated note counts as the oldest.
        """
        by_hand = "FROM notes WHERE project = :project AND rank != ''"
        if not self._select(f"1 {by_hand} AND NOT started LIMIT 1").fetchone():
            return
        rows = self._select(f"path, started, updated {by_hand} ORDER BY rank").fetchall()
        orders = {dates.shows_day_first(row[0]) for row in rows} - {None}
        day_first = orders.pop() if len(orders) == 1 else None
        latest: dict[str, float] = {}
        for path, started, updated in rows:
            name = path.split("/", 2)[-1]
            series = re.split("[0-9]", dates.without(name))[0]
            if started:
                latest[series] = updated
                continue
            date = None if day_first is None else dates.parse(name, day_first=day_first)
            if (moment := date.timestamp() if date else latest.get(series, 0)) != updated:
                self._connection.execute(
                    "UPDATE notes SET updated = ? WHERE project = ? AND path = ?",
                    (moment, self.project.name, path),
                )
                self._connection.execute(
                    "UPDATE summaries SET summary = json_set(summary, '$.updated', ?) WHERE path = ?",
                    (moment, path),
                )

    def _leave_out_copies(self) -> None:
        repeated = "SELECT identity FROM notes WHERE project = :project GROUP BY identity HAVING count(*) > 1"
        rows = self._select(
            "identity, path, session_id, updated FROM notes INDEXED BY identities"
            f" WHERE project = :project AND identity IN ({repeated})"
        )
        seen, copies = set(), []
        for identity, path, session_id, _ in sorted(rows, key=lambda row: versions.precedence(*row[1:])):
            # "Notes 1" and "Notes 2" are a series, unless there is a "Notes" for them to be copies of.
            if identity in seen and (session_id or versions.original(path) in self.stamps):
                copies.append(path)
                self.stamps.pop(path, None)
            seen.add(identity)
        self._copies = json.dumps(copies)

    def _row(self, path: str) -> tuple[tuple[object, ...], tuple[str, str], set[str]]:
        """Its facts, its summary, and the files and commits that it lists."""
        from vault_core.notes import document, summarise  # these need PyYAML, which a warm read does not

        key = (self.project.name, path, self.stamps[path])
        try:
            text = layout.read_text(self.project.vault, path, document.MAX_BYTES)
        except (VaultlineError, OSError) as error:
            if isinstance(error, OSError):  # such as a failed download, so it is tried again
                key = (self.project.name, path, "")
            fault = layout.fault(error)
            return (*key, fault, path, "", "", "", "", 0, 0, False, False, False, ""), (path, ""), set()
        note = summarise.summarise(document.parse(text), path, self.project.name)
        facts = (
            versions.identity(path, note.session_id, note.title, note.date),
            note.session_id,
            note.author,
            note.author_id,
            note.branch,
            note.started,
            note.updated,
            note.substantial,
            note.is_addition,
            bool(note.saved_steps),
            note.rank,
        )
        changes = note.changes()
        return (*key, "", *facts), (path, json.dumps(vars(note))), changes

    def _select(self, query: str, **values: object) -> sqlite3.Cursor:
        return self._connection.execute(
            f"SELECT {query}",
            {"project": self.project.name, "now": time.time(), "copies": self._copies, **values},
        )

    def _summaries(self, query: str, **values: object) -> list[Summary]:
        paths = [row[0] for row in self._select(query, **values)]
        rows = (self._select("summary FROM summaries WHERE path = :path", path=path) for path in paths)
        try:
            return [Summary(**json.loads(row[0])) for cursor in rows for row in cursor]
        except (ValueError, TypeError) as error:
            raise sqlite3.DatabaseError("damaged summary") from error

    def newest(self, limit: int = -1, *, work_first: bool = False, branch: str = "") -> list[Summary]:
        """A note that names no branch, as by hand, counts for each."""
        order = f"{'substantial DESC, is_addition, ' if work_first else ''}{_NEWEST_FIRST}"
        notes = f"{_NOTES} AND branch IN ('', :branch)" if branch else _NOTES
        return self._summaries(f"path {notes} ORDER BY {order} LIMIT :limit", limit=limit, branch=branch)

    def has_branch(self, branch: str) -> bool:
        return bool(self._select(f"1 {_NOTES} AND branch = :branch LIMIT 1", branch=branch).fetchone())

    def has_work_on(self, branch: str) -> bool:
        work = f"1 {_NOTES} AND branch = :branch AND substantial AND NOT is_addition LIMIT 1"
        return bool(self._select(work, branch=branch).fetchone())

    def with_saved_steps(self, limit: int) -> list[Summary]:
        newest = f"path {_NOTES} AND has_saved_steps ORDER BY {_NEWEST_FIRST} LIMIT :limit"
        return self._summaries(newest, limit=limit)

    def having_done(self, fragments: set[str], since: float) -> list[Summary]:
        """The notes that report anything as done with one of these pieces of text, in any letter case."""
        patterns = json.dumps([f"%{json.dumps(fragment)[1:-1]}%" for fragment in fragments])
        done = "json_extract(summary, '$.done', '$.commits', '$.ticked')"
        holding = (
            "SELECT 1 FROM summaries s WHERE s.path = notes.path AND EXISTS"
            f" (SELECT 1 FROM json_each(:patterns) WHERE summary LIKE value AND {done} LIKE value)"
        )
        later = f"path {_NOTES} AND updated >= :since AND EXISTS ({holding})"
        return self._summaries(later, patterns=patterns, since=since)

    def of_session(self, session_id: str) -> Summary | None:
        found = self._summaries(f"path {_NOTES} AND session_id = :id", id=session_id)
        return found[0] if found else None

    def additions(self, limit: int) -> list[Summary]:
        """The newest notes that only add decisions, steps or a goal to the work before them."""
        return self._summaries(
            f"path {_NOTES} AND substantial AND is_addition ORDER BY {_NEWEST_FIRST} LIMIT :limit",
            limit=limit,
        )

    def _is_own(self, me: Author | None) -> str:
        """A condition that holds for this user's notes."""
        is_own = functools.cache(lambda name, id: authors.is_own(Author(name, id), me))
        self._connection.create_function("is_own", 2, is_own)
        return "is_own(author, author_id)"

    def latest_by_branch(self, me: Author | None, limit: int) -> list[Summary]:
        """For each recent branch, the user's latest real work there, else anyone's."""
        place = f"row_number() OVER (PARTITION BY branch ORDER BY {self._is_own(me)} DESC, {_NEWEST_FIRST})"
        return self._summaries(
            f"path FROM (SELECT path, updated, {place} AS place {_NOTES} AND substantial AND NOT is_addition)"
            " WHERE place = 1 ORDER BY updated DESC LIMIT :limit",
            limit=limit,
        )

    def by_others_since_own(self, me: Author, limit: int) -> list[Summary]:
        """Teammates' work since the user's last session began."""
        own = self._is_own(me)
        since = f"SELECT coalesce(max(started), 0) {_NOTES} AND author != '' AND NOT is_addition AND {own}"
        return self._summaries(
            f"path {_NOTES} AND substantial AND updated >= ({since}) AND NOT {own}"
            f" ORDER BY {_NEWEST_FIRST} LIMIT :limit",
            limit=limit,
        )

    def touching(self, changes: set[str], limit: int) -> list[Summary]:
        """The sessions that list any of these files or seven-digit commit hashes, newest first."""
        listing = "SELECT path FROM changes WHERE item IN (SELECT value FROM json_each(:items))"
        return self._summaries(
            f"path {_NOTES} AND path IN ({listing}) ORDER BY {_NEWEST_FIRST} LIMIT :limit",
            limit=limit,
            items=json.dumps(list(changes)),
        )

    def changing_under(self, prefix: str, commits: list[str]) -> dict[str, str]:
        """The stamps of the notes that list a file in this folder or one of these commits, by their paths."""
        rows = self._select(
            "path FROM changes WHERE (item >= :prefix AND item < :end)"
            " OR item IN (SELECT value FROM json_each(:commits))",
            prefix=prefix,
            end=f"{prefix[:-1]}0",
            commits=json.dumps(commits),
        )  # "0" sorts right after "/"
        return {path: self.stamps[path] for (path,) in rows if path in self.stamps}

    def faults(self) -> list[str]:
        """Why some files were not read, each naming its file."""
        return [row[0] for row in self._select("fault FROM notes WHERE project = :project AND fault != ''")]


def query(project: Project, ask: Callable[[Catalog], T], *, most: int | None = None) -> T:
    """Bring the project's catalog up to date, and ask it.

    With `most`, at most that many changed notes are read, the latest by name, for an answer in a hurry.
    """
    return use(project.vault, lambda connection: ask(Catalog(connection, project, most)))


def use(vault: Path, work: Callable[[sqlite3.Connection], T]) -> T:
    return database.use(path(vault), _SCHEMA, _VERSION, work)
