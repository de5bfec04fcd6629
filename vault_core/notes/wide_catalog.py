"""A project's catalog together with the notes of parent folders that changed its files."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from vault_core.notes import catalog
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.notes.parent_folders import Parent
from vault_core.notes.summary import Summary
from vault_core.scope import checkout

T = TypeVar("T")


class WideCatalog(Catalog):
    """A parent's notes read as the project's own, with its file names and without the parent's branch."""

    def __init__(
        self, connection: sqlite3.Connection, project: Project, most: int | None, parents: list[Parent]
    ) -> None:
        self._parent_of: dict[str, Parent] = {}
        self.by_parent: dict[Parent, dict[str, str]] = {}  # the stamps of each one's notes
        super().__init__(connection, project, most)
        self._columns = [row[1] for row in connection.execute("PRAGMA table_info(notes)")]
        for parent in parents:
            theirs = Catalog(connection, parent.project, most)
            found = self.by_parent[parent] = _changing(theirs, parent)
            self.complete &= theirs.complete
            self.stamps |= found
            self._parent_of |= dict.fromkeys(found, parent)

    def _select(self, query: str, **values: object) -> sqlite3.Cursor:
        """For this one query, `notes` has the parents' rows too."""
        if not self._parent_of:
            return super()._select(query, **values)
        changed = {"project": ":project", "branch": "''"}
        columns = ", ".join(changed.get(column, column) for column in self._columns)
        return super()._select(
            f"* FROM (WITH notes AS (SELECT * FROM main.notes WHERE project = :project"
            f" UNION ALL SELECT {columns} FROM main.notes"
            " WHERE project IN (SELECT value FROM json_each(:parents))"
            f" AND path IN (SELECT value FROM json_each(:theirs))) SELECT {query})",
            parents=json.dumps(list({parent.project.name for parent in self._parent_of.values()})),
            theirs=json.dumps(list(self._parent_of)),
            **values,
        )

    def _summaries(self, query: str, **values: object) -> list[Summary]:
        return [self._as_own(note) for note in super()._summaries(query, **values)]

    def _as_own(self, note: Summary) -> Summary:
        if not (parent := self._parent_of.get(note.path)):
            return note
        files = [path.removeprefix(parent.prefix) for path in note.files if path.startswith(parent.prefix)]
        return replace(note, files=files, branch="", commit="")

    def touching(self, changes: set[str], limit: int) -> list[Summary]:
        prefixes = {parent.prefix for parent in self._parent_of.values()}
        found = super().touching(changes | {prefix + path for prefix in prefixes for path in changes}, limit)
        # A parent may have a file of its own by the same name.
        return [note for note in found if note.path not in self._parent_of or changes & note.changes()]


def query(
    project: Project, parents: list[Parent], ask: Callable[[Catalog], T], *, most: int | None = None
) -> T:
    if not parents:
        return catalog.query(project, ask, most=most)
    return catalog.use(project.vault, lambda connection: ask(WideCatalog(connection, project, most, parents)))


def notes_from(parent: Parent) -> dict[str, str]:
    """The path and the stamp of each of its notes that changed the repository."""
    return catalog.query(parent.project, lambda notes: _changing(notes, parent))


def _changing(notes: Catalog, parent: Parent) -> dict[str, str]:
    """A session that only committed there, or edited through the shell, lists no file."""
    commits = [commit[:7] for commit in checkout.find(parent.folder).recent_commits()]
    return notes.changing_under(parent.prefix, commits)
