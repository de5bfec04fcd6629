"""What every finder shares: spans, tables, and patterns that cost nothing until a text needs them.

To stay linear, a pattern either bounds its repeats or consumes what it has scanned.
"""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

Span = tuple[int, int]
_DATA = os.path.join(os.path.dirname(__file__), "data")


class Pattern:
    """A regular expression that is compiled on first use, and cached on disk. It must hold no user text."""

    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)


def rows(name: str, folder: str = _DATA) -> list[str]:
    """The rows of a data file, less comments. An indented line continues its row."""
    with open(os.path.join(folder, f"{name}.txt"), encoding="utf-8") as file:
        lines = [line.partition("  # ")[0].rstrip() for line in file if not line.startswith("#")]
    return [row for row in "\n".join(lines).replace("\n ", " ").split("\n") if row]


def pattern_rows(name: str, folder: str = _DATA) -> Iterator[tuple[str, str]]:
    """Each row's first word and its rest. A row such as `<WORD> ...` names a part that later rows use."""
    parts: dict[str, str] = {}
    for row in rows(name, folder):
        first, rest = re.sub("<[A-Z0-9_]+>", lambda part: parts.get(part[0], part[0]), row).split(maxsplit=1)
        if first.startswith("<"):
            parts[first] = rest
        else:
            yield first, rest


class Patterns:
    """A file of named patterns, compiled on first use. Spaces are layout: all, or else only runs of them."""

    def __init__(self, name: str, folder: str = _DATA, *, verbose: bool = True) -> None:
        self.sources, self._flags = dict(pattern_rows(name, folder)), re.VERBOSE if verbose else re.NOFLAG

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name not in self.sources:
            raise AttributeError(name)
        setattr(self, name, compiled := re.compile(re.sub("  +", "", self.sources[name]), self._flags))
        return compiled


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
