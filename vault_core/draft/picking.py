"""What the lists of a note have in common: the likeliest lines, each thing said once."""

from vault_core.draft import prose, wording
from vault_core.draft.story import Line

_SAME = 0.7  # of one line's terms are in another


def likely(lines: list[Line], kind: str, least: float) -> list[Line]:
    """The likeliest first. Each caller's `least` was chosen by cross-validation."""
    kept = [line for line in lines if line.scores[kind] >= least and line.sentence.is_whole]
    return sorted(kept, key=lambda line: -line.scores[kind])


def distinct(lines: list[Line], said: list[Line], most: int) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if len(kept) < most and not any(_repeats(line, other) for other in said + kept):
            kept.append(line)
    return kept


def _repeats(line: Line, other: Line) -> bool:
    return max(prose.share(line.terms, other.terms), prose.share(other.terms, line.terms)) >= _SAME


def is_in(line: str, text: str) -> bool:
    """Whether its first sentence is, apart from the capital and the full stop, or most of its terms are."""
    terms = wording.specifics(line)
    is_retold = len(terms) >= 6 and prose.share(terms, prose.terms(text)) >= _SAME
    return is_retold or (bool(text) and next(prose.split(line), "").rstrip(".:。!")[1:] in text)


def in_order(lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (line.turn, line.place))


def worded(lines: list[Line]) -> list[str]:
    return [_label(line) + prose.finished(line.text) for line in lines]


def _label(line: Line) -> str:
    """The work may have taken another way since the user answered. An item under a file's name needs it."""
    if line.source == "answer":
        return "The user's choice at the time: "
    heading = line.sentence.heading.rstrip(":")
    is_file = heading.startswith("`") and heading.endswith("`") and heading.count("`") == 2
    return f"{heading}: " if is_file and heading not in line.text else ""
