"""Text as tokens, the same for notes and queries. SQLite only ever sees these, with spaces between."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from vault_features.search.stems import stem

# Scripts that do not part their words with spaces, or that glue particles on. They are indexed as pairs of
# characters. These patterns are slow to compile, so they wait for text that needs them.
_UNSPACED = {
    "hiragana": "\u3041-\u309f",
    "katakana": "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f",
    "han": "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff",
    "other": "\u0e01-\u0eff\u1100-\u11ff\uac00-\ud7a3",
}
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_ASCII_WORD = re.compile(r"\b[CcFf](?:\+\+|#)(?!\w)|\w+", re.ASCII)
_PART_BREAK = re.compile(
    r"_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z](?!s\b)[a-z])|(?<=[A-Za-z]{3})(?=\d{1,3}$)"
)
_HASH = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,64}")
_SHORT_HASH = 7
_MAX_CHARS = 100
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "+": "p", "#": "sharp"}
)


class Word(NamedTuple):
    parts: tuple[str, ...]  # of an identifier, in order; or each pair of characters
    whole: str  # an identifier's parts run together, or the last character of unspaced text
    script: str = ""


@lru_cache(1)
def _any_word() -> re.Pattern[str]:
    runs = "|".join(f"(?P<{script}>[{letters}]+)" for script, letters in _UNSPACED.items())
    unspaced = "".join(_UNSPACED.values())
    return re.compile(rf"{runs}|(?a:\b[CcFf](?:\+\+|#)(?!\w))|(?:[^\W{unspaced}]|[{_MARKS}])+")


def find(text: str) -> Iterator[re.Match[str]]:
    # Typographic quotes and dashes are common, and need no more than the plain pattern.
    is_plain = text.isascii() or all(c < "\x80" or unicodedata.category(c)[0] in "PSZ" for c in set(text))
    return (_ASCII_WORD if is_plain else _any_word()).finditer(text)


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text)
    kept = (letter for letter in letters if letter >= "\u0900" or not unicodedata.combining(letter))
    return unicodedata.normalize("NFC", "".join(kept))


def fold(text: str) -> str:
    """Without case or accents."""
    return _unaccented(text).casefold().translate(_LETTERS)


@lru_cache(1 << 16)
def word(text: str, script: str | None = None) -> Word:
    if script:
        text = unicodedata.normalize("NFKC", text)
        pairs = tuple(text[start : start + 2] for start in range(len(text) - 1))
        return Word(pairs, text[-1], script) if pairs else Word((text,), "", script)
    text = _unaccented(text[:_MAX_CHARS])
    if _HASH.fullmatch(text):
        return Word((text[:_SHORT_HASH],), "")
    parts = [fold(part) for part in _PART_BREAK.split(text) if part]
    return Word(tuple(map(stem, parts)), stem("".join(parts)) if len(parts) > 1 else "")


@lru_cache(1 << 17)
def _chunk(chunk: str) -> tuple[str, str]:
    found = [word(match[0], match.lastgroup) for match in find(chunk)]
    return " ".join(part for one in found for part in one.parts), " ".join(w.whole for w in found if w.whole)


def tokens(text: str) -> str:
    """Whole forms come last, where they break no phrase."""
    chunks = list(map(_chunk, text.split()))
    return " ".join([parts for parts, _ in chunks if parts] + [whole for _, whole in chunks if whole])


def spans(text: str, wanted: Collection[str]) -> list[tuple[int, int]]:
    """Where the text has these tokens. One that ends in `*` is a prefix."""
    prefixes = tuple(token[:-1] for token in wanted if token.endswith("*"))
    found: list[tuple[int, int]] = []
    for match in find(text):
        parts, whole, script = word(match[0], match.lastgroup)
        for offset, token in enumerate((*parts, whole)):
            if token and (token in wanted or token.startswith(prefixes)):
                start, end = match.span()
                if script:
                    start = min(start + offset, end - 1)
                    end = min(start + (2 if token in wanted else 1), end)
                if found and start <= found[-1][1]:
                    start = found.pop()[0]
                found.append((start, end))
    return found


@lru_cache(256)
def section_token(section: str) -> str:
    """Marks a section's passages. No text can produce it."""
    return "§" + "".join(filter(str.isalnum, fold(section)))
