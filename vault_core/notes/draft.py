"""A draft: what the rules made of one session. All of its text is redacted."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Status = Literal["finished", "interrupted", "failing", "api-error"]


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
