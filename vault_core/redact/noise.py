"""Tells random text from names. Entropy cannot: a short secret and a long identifier score alike."""

from vault_core.redact.pattern import Pattern
from vault_core.redact.words import is_ordinary

_PIECE = Pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_CONSONANTS = Pattern(r"(?i)[b-df-hj-np-tv-xz]{4}|q[^u]")
_MIXED_CASE = Pattern(r"(?=.*[a-z])(?=.*[A-Z])\S{12,}$")
_SHORT_WORDS = frozenset(
    ("as", "at", "by", "db", "id", "if", "in", "is", "my", "of", "on", "or", "os", "to", "up")
)


def pieces_of(value: str) -> list[str]:
    """getUser2FA is get, User, 2 and FA."""
    return _PIECE.regex.findall(value)


def count_nonwords(value: str) -> int:
    """How many of its pieces are no words: a name has few, and random text has little else."""
    return sum(map(_weight, pieces_of(value)))


def _weight(piece: str) -> int:
    if len(piece) < 3 or piece.isdigit():
        return piece.lower() not in _SHORT_WORDS
    if len(piece) < 5:
        return not is_ordinary(piece)
    clusters = len(_CONSONANTS.regex.findall(piece))
    return 0 if not clusters or is_ordinary(piece) else clusters + 1


def is_noise(value: str) -> bool:
    return len(value) >= 16 and count_nonwords(value) >= 6


def is_generated(value: str) -> bool:
    """Noise through and through, whatever its punctuation makes it look like."""
    if not _MIXED_CASE.regex.match(value):
        return False
    letters = sum(map(str.isalnum, value))
    return count_nonwords(value) >= max(6, letters / 3.6)
