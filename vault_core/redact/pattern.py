"""What every finder shares: spans, and patterns that cost nothing until a text needs them.

To stay linear, a pattern either bounds its repeats or consumes what it has scanned.
"""

import re
from functools import cached_property

Span = tuple[int, int]


class Pattern:
    """A regular expression that is compiled on first use. Every match starts with one of `cues`."""

    def __init__(self, source: str, *cues: str) -> None:
        self.source = source
        self.cues = cues

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source)

    def matches(self, text: str, folded: str) -> list[re.Match[str]]:
        """Matches in `text` where `folded` has a cue, in order. `str.find` skips far faster than `re`."""
        found = []
        for cue in self.cues:
            at = folded.find(cue)
            while at >= 0:
                match = self.regex.match(text, at)
                if match:
                    found.append(match)
                at = folded.find(cue, max(at + 1, match.end() if match else 0))
        return sorted(found, key=re.Match.start) if len(found) > 1 else found


def fold(text: str) -> str:
    """Lower case with every offset kept. Only the dotted capital I would grow."""
    return text.replace("İ", "i").lower()
