"""What a search is narrowed to, as a condition on the index's `files` table."""

import json
from dataclasses import dataclass

from vault_features.search import words


@dataclass(frozen=True)
class Filters:
    project: str | None = None  # None for every project
    author: str = ""
    branch: str = ""
    since: str = ""
    until: str = ""
    section: str = ""
    with_private: bool = False  # the private conversations of a team vault's notes
    notes: tuple[str, ...] = ()  # only these, by their paths, and their conversations
    parents: tuple["Filters", ...] = ()  # searched too: the sessions that changed it from a folder above

    def admits(self, project: str) -> bool:
        return self.project is None or project.casefold() in ("", self.project.casefold())

    def condition(self) -> tuple[str, dict[str, object]]:
        """SQL, and the values that it names."""
        clauses = {
            "owner IN ('', :project)": self.project is not None,
            "instr(' ' || writer || ' ', :author)": self.author,
            # A transcript has its note's branch.
            "(branch = :branch OR is_transcript AND session IN"
            " (SELECT session FROM files WHERE branch = :branch AND session != ''))": self.branch,
            "date >= :since": self.since,
            "date BETWEEN '0' AND :until": self.until,
            "id IN (SELECT id FROM sources WHERE opens IN (SELECT value FROM json_each(:notes)))": self.notes,
            "NOT is_private": not self.with_private,
        }
        values: dict[str, object] = {
            **vars(self),
            "notes": json.dumps(self.notes),
            "project": (self.project or "").casefold(),
            "author": f" {words.fold(self.author).strip()} ",
        }
        return " AND ".join(clause for clause, applies in clauses.items() if applies) or "1", values
