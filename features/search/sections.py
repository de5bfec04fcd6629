"""How much a match counts in each part of a note."""

TITLE, PROPERTIES = ":title", ":properties"

_WEIGHTS = {
    TITLE: 1.35, "decisions": 1.25, "dead_ends": 1.2, "constraints": 1.2, "goal": 1.1, "left_off": 1.05,
    "commits": 0.9, "files": 0.7, PROPERTIES: 0.7,
}  # fmt: skip


def weight(section: str) -> float:
    return _WEIGHTS.get(section, 1)
