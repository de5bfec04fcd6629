"""A passage, and how much a match counts in each part of a note."""

from dataclasses import dataclass

MAX_TRANSCRIPT_BYTES = 32 * 1024 * 1024
TITLE, PROPERTIES = ":title", ":properties"

_WEIGHTS = {
    TITLE: 1.35, "decisions": 1.25, "dead_ends": 1.2, "constraints": 1.2, "goal": 1.1, "left_off": 1.05,
    "commits": 0.9, "files": 0.7, PROPERTIES: 0.7,
}  # fmt: skip


@dataclass
class Passage:
    section: str
    text: str
    # In a conversation or a transcript:
    line: int = 0
    speaker: str = ""
    day: str = ""
    request: str = ""

    whole: str = ""  # what to show, if that is more than the text that is matched


def weight(section: str) -> float:
    return _WEIGHTS.get(section, 1)
