"""What every finder shares: spans, tables, and patterns that cost nothing until a text needs them.

To stay linear, a pattern either bounds its repeats or consumes what it has scanned.
"""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

Span = tuple[int, int]


class Pattern:
    """A regular expression that is compiled on first use."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)


def rows(name: str) -> list[str]:
    """The rows of a file in the folder `data`, less comments. An indented line continues its row."""
    with open(os.path.join(os.path.dirname(__file__), "data", f"{name}.txt"), encoding="utf-8") as file:
        lines = [line.partition("  # ")[0].rstrip() for line in file if not line.startswith("#")]
    return [row for row in "\n".join(lines).replace("\n ", " ").split("\n") if row]


def any_of(words: Iterable[str]) -> str:
    """A pattern for these words, grouped by first letter so that one branch is tried at each offset."""
    rests: dict[str, list[str]] = {}
    for word in sorted(words, reverse=True):
        rests.setdefault(word[0], []).append(re.escape(word[1:]))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in rests.items())


def offsets(text: str, cue: str) -> Iterator[int]:
    """str.find skips far faster than a pattern can search."""
    at = -1
    while (at := text.find(cue, at + 1)) >= 0:
        yield at


def fold(text: str) -> str:
    """Lower case with every offset kept. Only the dotted capital I would grow."""
    return text.replace("İ", "i").lower()
