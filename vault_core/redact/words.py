"""Tells the words of ordinary talk and code from those that could be a secret or a name."""

from functools import cache

from vault_core.redact.pattern import rows

_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")
_ENDINGS_AND_THEIR_STARTS = (*_ENDINGS, "e", "i", "in", "l")
# No list holds every participle and adjective, and few people choose one for a password.
_GRAMMAR = ("ed", "ing", "ly", "able", "ible", "tion", "sion", "ment", "less", "ive", "ous", "ical")


@cache
def listed(name: str) -> frozenset[str]:
    """One of the word lists in the folder `data`."""
    return frozenset(" ".join(rows(name)).split())


def is_listed(word: str, name: str) -> bool:
    """Whether the list holds this lower-case word, or the word that it is a form of."""
    words = listed(name)
    stems = [word.removesuffix(end) for end in (*_ENDINGS, "er", "est") if word.endswith(end)]
    return word in words or any(
        stem in words
        or stem + "e" in words
        or (stem[-1] == "i" and stem[:-1] + "y" in words)
        or (stem[-1] == stem[-2] and stem[:-1] in words)
        for stem in stems
        if len(stem) > 2
    )


@cache
def _ordinary_starts() -> frozenset[str]:
    return frozenset(word[:size] for word in listed("ordinary") for size in range(len(word) + 1))


def is_ordinary(word: str) -> bool:
    """True for the start of an ordinary word too, so that cutting a text cannot make a secret of one."""
    word = word.lower()
    if word in _ordinary_starts() or (len(word) > 5 and word.isalpha() and word.endswith(_GRAMMAR)):
        return True
    stems = (word.removesuffix(end) for end in _ENDINGS_AND_THEIR_STARTS if word.endswith(end))
    return any(len(stem) > 1 and {stem, stem + "e"} & listed("ordinary") for stem in stems)
