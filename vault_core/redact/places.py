"""Secrets known by their place: in a URL, a command, a call, a file of credentials or a table."""

import re
from collections.abc import Iterator

from vault_core.redact.pattern import Pattern, Span, pattern_rows
from vault_core.redact.values import Bar, is_secret, secret_at

# The value comes first: "use S3cret! as the password", and a string piped to ConvertTo-SecureString.
_LABEL_LAST = Pattern(r"password|convertto-securestring")
_VALUE_FIRST = Pattern(
    r"(?<!\S)(?:\$\w+=)?[`(]?(\S+)\s+(?:(?:as(?:\s+(?:the|my|your|a))?|is\s+(?:the|my|our|your))\s+(?:\w+\s+)?|\|\s+(?=c))\w$"
)
_HASH = Pattern(r"(?!abc|123)[0-9a-f]+")
_TABLE = Pattern(r"(?m)^(\|.*)\n[ |:-]++\n((?:\|.*\n?)+)")
_COLUMN = Pattern(r"(?i)\W*(?:password|secret|token|api key|パスワード|密码|비밀번호)\W*")


class Place:
    """One row of data/places.txt, which explains the format."""

    def __init__(self, bar: str, source: str) -> None:
        self.bar = Bar[bar]
        first, _, following = source.partition("<NEXT>")
        self.first = Pattern(f"(?x){first}")
        self.following = Pattern(f"(?x){following}") if following else None

    def secrets(self, text: str, folded: str, cue: str) -> Iterator[Span]:
        done = 0
        while match := self._find(text, folded, cue, done):
            while match:
                span = self._value(match)
                if span:
                    yield span
                done = max(match.end(), span[1] if span else 0)
                match = self.following.regex.match(text, done) if self.following else None

    def _find(self, text: str, folded: str, cue: str, at: int) -> re.Match[str] | None:
        if len(cue) == 1:  # Too common to stop at.
            return self.first.regex.search(text, at)
        while (at := folded.find(cue, at)) >= 0:  # str.find skips far faster than re.
            if match := self.first.regex.match(text, at):
                return match
            at += 1
        return None

    def _value(self, match: re.Match[str]) -> Span | None:
        if not match.lastgroup:
            return secret_at(match.string, match.end(), self.bar)
        return match.span("value") if is_secret(match["value"], self.bar, quoted=True) else None


def _read_places() -> dict[str, list[Place]]:
    places: dict[str, list[Place]] = {}
    for bar, rest in pattern_rows("places"):
        cues, source = rest.split(maxsplit=1)
        place = Place(bar, source)
        for cue in cues.split(","):
            places.setdefault(cue, []).append(place)
    return places


PLACES = _read_places()


def in_places(text: str, folded: str, cues: set[str]) -> Iterator[Span]:
    for cue in cues:
        for place in PLACES.get(cue, ()):
            yield from place.secrets(text, folded, cue)


def before_labels(text: str, folded: str) -> Iterator[Span]:
    for label in _LABEL_LAST.regex.finditer(folded):
        word = _VALUE_FIRST.regex.search(folded, max(0, label.start() - 100), label.start() + 1)
        span = word and secret_at(text, word.start(1), Bar.MIXED)
        if span and not _HASH.regex.fullmatch(text, *span):
            yield span


def in_tables(text: str) -> Iterator[Span]:
    """The cells of a markdown table under a heading such as Password."""
    if "|\n|" not in text:
        return
    for table in _TABLE.regex.finditer(text):
        headings = table[1].split("|")
        columns = {
            n: name for n, name in enumerate(headings) if len(name) < 60 and _COLUMN.regex.fullmatch(name)
        }
        if not columns:
            continue
        at = table.start(2)
        for row in table[2].split("\n"):
            for n, cell in enumerate(row.split("|")):
                if n in columns:
                    bar = Bar.RANDOM if "token" in columns[n].lower() else Bar.MIXED
                    value = cell.strip(" `*")
                    if is_secret(value, bar):
                        start = at + cell.index(value)
                        yield start, start + len(value)
                at += len(cell) + 1
