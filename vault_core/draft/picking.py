"""What the lists of a note have in common: the likeliest lines, each thing said once."""

from vault_core.draft import prose
from vault_core.draft.story import Line

_SAME = 0.7  # of one line's terms are in another


def likely(lines: list[Line], kind: str, least: float) -> list[Line]:
    """The likeliest first. Each caller's `least` was chosen by cross-validation."""
    kept = [line for line in lines if line.scores[kind] >= least and line.is_whole]
    return sorted(kept, key=lambda line: -line.scores[kind])


def distinct(lines: list[Line], said: list[Line], most: int) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if len(kept) < most and not any(_repeats(line, other) for other in said + kept):
            kept.append(line)
    return kept


def _repeats(line: Line, other: Line) -> bool:
    return max(prose.share(line.terms, other.terms), prose.share(other.terms, line.terms)) >= _SAME


def is_in(line: Line, text: str) -> bool:
    """Whether its first sentence is, apart from the capital and the full stop, or most of its terms are."""
    is_retold = len(line.terms) >= 6 and prose.share(line.terms, prose.terms(text)) >= _SAME
    return is_retold or next(prose.split(line.text)).rstrip(".:。!")[1:] in text


def in_order(lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: (line.turn, line.place))


def worded(lines: list[Line]) -> list[str]:
    return [prose.finished(line.text) for line in lines]
