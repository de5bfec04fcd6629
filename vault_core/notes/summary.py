"""A note as plain values: what the catalog stores, and what briefs and commands show."""

import time
from dataclasses import dataclass, replace

from vault_core.notes.authors import Author

# A note from the future, written before a clock was set back, must not outrank today's work for ever.
# One that is more than so many seconds ahead is sorted as if it were so many seconds old.
FUTURE_FROM, FUTURE_COUNTS_AS_AGE = 300, 86400
_STARTED = time.time()


@dataclass
class Summary:
    path: str  # relative to the vault
    project: str
    session_id: str
    author: str
    author_id: str
    branch: str
    commit: str
    started: float
    updated: float  # 0 for a note with no date, unless it follows a dated one in a numbered series
    rank: str  # orders notes whose `updated` is the same
    date: str
    status: str
    substantial: bool  # False for a passing question
    is_addition: bool  # it has decisions, steps or a goal, and says nothing of any work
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
    saved_steps: list[str]  # those of the next steps that a person saved or typed
    ticked: list[str]

    def state(self) -> str:
        """Where the session ended. Notes by hand and by the predecessors often say only what was done."""
        return self.left_off or " · ".join(self.done[-3:])

    def place(self) -> tuple[float, float, str]:
        """Sorts the oldest first."""
        is_from_the_future = self.updated > time.time() + FUTURE_FROM
        counts_as = _STARTED - FUTURE_COUNTS_AS_AGE if is_from_the_future else self.updated
        return counts_as, self.updated, self.rank

    def followed_by(self, notes: list["Summary"]) -> list["Summary"]:
        """Those of the notes that are not older than this one."""
        return [note for note in notes if note.place() >= self.place()]

    def changes(self) -> set[str]:
        """Its files, and its commits as short hashes."""
        return {*self.files, *(commit[:7] for commit in self.commits)}

    def writer(self) -> Author:
        return Author(self.author, self.author_id)

    def finding(self) -> str:
        """Its latest decision, dead end or blocker, with a label."""
        kinds = (("Decided", self.decisions), ("Dead end", self.dead_ends), ("Blocked", self.blockers))
        return next((f"{label}: {items[-1]}" for label, items in kinds if items), "")


def with_additions(work: Summary, additions: list[Summary]) -> tuple[Summary, str]:
    """The work with the goal and steps that were saved since, and the latest finding saved since.

    `additions` are newest first.
    """
    since = work.followed_by(additions)
    goal = next((note.goal for note in since if note.goal), work.goal)
    steps = dict.fromkeys(step for note in (*since, work) for step in note.next_steps)
    finding = next(filter(None, map(Summary.finding, since)), "")
    return replace(work, goal=goal, next_steps=list(steps)), finding
