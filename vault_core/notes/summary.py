"""A note as plain values: what the catalog stores, and what briefs and commands show."""

from dataclasses import dataclass


@dataclass
class Summary:
    path: str  # relative to the vault
    project: str
    session_id: str
    author: str
    branch: str
    commit: str
    started: float
    updated: float  # 0 for a note with no date
    date: str
    status: str
    substantial: bool
    title: str
    goal: str
    left_off: str
    next_steps: list[str]
    done: list[str]
    decisions: list[str]
    dead_ends: list[str]
    blockers: list[str]
    files: list[str]
    commits: list[str]

    def state(self) -> str:
        """Where the session ended. Notes by hand and by the predecessors often say only what was done."""
        return self.left_off or " · ".join(self.done[-3:])
