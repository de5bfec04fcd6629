"""A draft: what the rules made of one session. All of its text is redacted."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

Status = Literal["finished", "interrupted", "failing", "api-error"]
WORDS = ("title", "goal", "left_off", "next_steps", "done", "decisions", "dead_ends", "blockers")


@dataclass
class Draft:
    """Strings are single lines of plain text, in which only `code spans` are markdown."""

    title: str = ""
    goal: str = ""
    left_off: str = ""
    next_steps: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    dead_ends: list[str] = field(default_factory=list)
    blockers: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # relative to the repository
    commits: list[str] = field(default_factory=list)  # "<short hash> <subject>"
    status: Status = "finished"  # how the last turn ended
    substantial: bool = True  # False for a passing question
    branch: str = ""
    started: datetime | None = None
    updated: datetime | None = None

    def with_words_of(self, other: "Draft") -> "Draft":
        """Files, commits, status and dates stay."""
        return replace(self, **{key: getattr(other, key) for key in WORDS})

    def reworded(self, change: Callable[[str], str]) -> "Draft":
        """Each text is changed, and an item that this leaves empty is dropped."""
        draft = replace(self)
        for key in (*WORDS, "commits"):
            value = getattr(self, key)
            setattr(
                draft,
                key,
                change(value) if isinstance(value, str) else list(filter(None, map(change, value))),
            )
        return draft
