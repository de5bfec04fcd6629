"""Reads the value after a label or a flag, and judges whether it is a secret.

A value is judged alone, never by the words after it, and the start of a harmless value is harmless.
That is what lets redacted text be cut and joined without raising a false alarm.
"""

import re
from enum import IntEnum
from functools import lru_cache

from vault_core.redact.noise import count_nonwords, is_generated, is_noise, pieces_of
from vault_core.redact.pattern import Patterns, Span
from vault_core.redact.words import is_ordinary


class Bar(IntEnum):
    """How much a value must look like a secret. The surer the context, the lower the bar."""

    ANY = 0  # anything but a placeholder
    LITERAL = 1  # my-secret-pw
    WORD = 2  # swordfish
    MIXED = 3  # hunter2
    TOKEN = 4  # abc123def456
    RANDOM = 5  # sixteen or more characters of noise


_SHORTEST = {Bar.ANY: 3, Bar.LITERAL: 4, Bar.WORD: 4, Bar.MIXED: 4, Bar.TOKEN: 8, Bar.RANDOM: 16}
_WINDOW = 200
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "『": "』", "«": "»", "„": "“"}
_SHAPES = Patterns("values")


def secret_at(text: str, start: int, bar: Bar, *, quoted_bar: Bar | None = None) -> Span | None:
    """The span of the value at `start`, less its quotes, if it clears the bar."""
    if text.startswith(('\\"', "\\'"), start):
        start += 1
    closer = _QUOTES.get(text[start : start + 1])
    if closer:
        start += 1
        bar = bar if quoted_bar is None else quoted_bar
        if text[start : start + 1] in "),;+ \t\r\n":
            bar = Bar.RANDOM  # That quote probably closed a string, as in input("Password: ").
        end = _closing_quote(text, start, closer)
        if end is not None and is_secret(text[start:end], bar, quoted=True):
            return start, end
    end = _bare_end(text, start)
    value = text[start:end]
    if text.startswith("…", end) and value.isalpha():
        return None  # Half a word, left by a cut.
    if not is_secret(value, bar, quoted=bool(closer)):
        return None
    while (further := _bare_end(text, end)) > end:
        end = further
    if end - start >= 40 and (wrapped := _SHAPES.wrapped.match(text, end)):
        end = wrapped.end()
    return start, start + len(_trimmed(text[start:end]))


def _bare_end(text: str, start: int) -> int:
    match = _SHAPES.bare.match(text, start)
    return match.end() if match else start


def _closing_quote(text: str, start: int, closer: str) -> int | None:
    end = text.find(closer, start, start + _WINDOW)
    if text[start - 2 : start - 1] == "\\":
        return end - 1 if end > start and text[end - 1] == "\\" else None
    while end > 0 and text[end - 1] == "\\":
        end = text.find(closer, end + 1, start + _WINDOW)
    return end if end > 0 else None


def _trimmed(value: str) -> str:
    """Less the punctuation of the sentence or the markup around it."""
    return value.removesuffix("**").rstrip(".,;:)]}>|\\").removesuffix("**")


def is_secret(value: str, bar: Bar, *, quoted: bool = False) -> bool:
    if len(value) < _SHORTEST[bar]:
        return False
    return _judge(value[:_WINDOW], bar, quoted)


@lru_cache(maxsize=256)
def _judge(value: str, bar: Bar, quoted: bool) -> bool:
    value = value.replace("\\", "") if value[1:2] != ":" else value
    if marker := _SHAPES.marker.search(value, 1):
        value = value[: marker.start()]
    if _SHAPES.system_path.match(value):
        return False
    if is_generated(value):
        return True
    if _SHAPES.placeholder.match(value):
        return False
    if not quoted and _SHAPES.code.match(value) and not is_noise(value.partition("(")[0]):
        return False
    value = _trimmed(value).rstrip("!?*").strip()
    if bar is Bar.ANY:
        return not any(word.startswith(value.lower()) for word in ("password", "passwd", "pwd", "token"))
    if len(value) < _SHORTEST[bar] or _SHAPES.quantity.match(value):
        return False
    if len(words := value.split()) > 1:
        is_message = words[0].istitle() and is_ordinary(words[0])
        return bar <= Bar.WORD and not is_message and any(is_secret(word, bar) for word in words)
    if _SHAPES.path.match(value):
        return value[0] == "/" and "." not in value and "-" not in value and count_nonwords(value) >= 10
    if bar is Bar.RANDOM and _SHAPES.uuid.match(value):
        return False
    if is_noise(value):
        return True
    if bar is Bar.LITERAL and _SHAPES.phrase.match(value):
        return True
    if bar is Bar.RANDOM or _is_name(value, quoted):
        return False
    if bar is Bar.TOKEN:
        has_both = any(c.isdigit() for c in value) and any(c.isalpha() for c in value)
        return (has_both and not _SHAPES.design_token.match(value)) or count_nonwords(value) >= 4
    return (
        bool(_SHAPES.symbol.search(value))
        or count_nonwords(value) >= 4
        or (bar <= Bar.WORD and value.isascii())
    )


def _is_name(value: str, quoted: bool) -> bool:
    """An ordinary word, a compound of them, or a variable."""
    head = re.split("[;&,=]", value, maxsplit=1)[0]
    if head != value and len(head) > 3 and is_ordinary(head):
        return True
    parts = _SHAPES.separator.split(_SHAPES.standard.sub("", value))
    if all(is_ordinary(part) or _is_camel_case(part) for part in parts):
        return True
    if quoted:
        return False
    if _SHAPES.member.match(value):
        return True
    pieces = pieces_of(value)
    is_variable = value.replace("_", "").isalpha() and len(pieces) > 1 and count_nonwords(value) < 3
    return is_variable and (is_ordinary(pieces[0]) or len(pieces[0]) < 4 or value.isupper())


def _is_camel_case(part: str) -> bool:
    words = re.findall("[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+|.", part)
    return all(is_ordinary(word) for word in words) and count_nonwords(part) < 4
