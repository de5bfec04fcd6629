"""Tells the words of ordinary talk and code from those that could be a secret or a name."""

import os
from bisect import bisect_left
from functools import cache

_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")
# No list holds every participle and adjective, and few people choose one for a password.
_GRAMMAR = ("ed", "ing", "ly", "able", "ible", "tion", "sion", "ment", "less", "ive", "ous", "ical")


@cache
def listed(name: str) -> frozenset[str]:
    """One of the word lists in the folder `lists`."""
    with open(os.path.join(os.path.dirname(__file__), "lists", f"{name}.txt"), encoding="utf-8") as file:
        return frozenset(word for line in file if not line.startswith("#") for word in line.split())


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
def _listed() -> list[str]:
    return sorted(listed("ordinary"))


def _nearest(word: str) -> str:
    words = _listed()
    return words[min(bisect_left(words, word), len(words) - 1)]


def is_ordinary(word: str) -> bool:
    """True for the start of an ordinary word too, so that cutting a text cannot make a secret of one."""
    word = word.lower()
    if _nearest(word).startswith(word) or (len(word) > 5 and word.isalpha() and word.endswith(_GRAMMAR)):
        return True
    for size in (1, 2, 3):
        stem, ending = word[:-size], word[-size:]
        if len(stem) < 2 or not any(known.startswith(ending) for known in _ENDINGS):
            continue
        if _nearest(stem) == stem or _nearest(stem + "e") == stem + "e":
            return True
    return False
