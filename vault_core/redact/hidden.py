"""What was hidden once stays hidden: remembers it as keyed hashes, and removes its repeats.

Texts are compared word by word, so letter case, markup and escapes make no difference. A run of up to four
words is remembered if it is telling enough: one name, two everyday words, or any four words.

A paraphrase stays. The word lists are mostly English, so more is removed in other languages. A password that
is a very common word, such as `postgres`, is removed only where it stands in quotes or backticks.
"""

import os
import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import pairwise
from unicodedata import normalize

from vault_core.redact import PRIVATE, REDACTED, take_out
from vault_core.redact.pattern import Pattern
from vault_core.redact.tags import TAG
from vault_core.redact.words import is_listed

MOST_HASHES = 20_000
# Long texts stop short of the bound, so that they cannot crowd out a later password or name.
_MOST_FOR_WORDS = 16_000
_MOST_FOR_RUNS = 12_000
_TELLING = 4
_LONGEST_RUN = 4
_LONGEST_EDGE = 8

# In scripts that are written without spaces, each character counts as a word.
_SYLLABLES = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc"
_IDEOGRAPHS = "\u3400-\u9fff\uac00-\ud7a3"
_LETTER = rf"[^\W_{_SYLLABLES}{_IDEOGRAPHS}]"
_ACCENTS = Pattern("[\u0300-\u036f]")
_WORD = Pattern(
    r"([A-Za-z]++(?=[ -/:-~\n])"  # Most words, quickly.
    rf"|\d{{1,3}}(?:,\d{{3}}){{1,5}}(?![^\W_])"
    rf"|{_LETTER}++(?:[\u0300-\u036f]++{_LETTER}*+)*+|[{_SYLLABLES}{_IDEOGRAPHS}]"
    r"|\[(?:redacted|private)\\?\])"
)
# An option or an escape that runs into the next word: -pVALUE, \nVALUE, %20VALUE.
_GLUED = Pattern(r"[-\\%](?:(?<=-)(?<![\w\]]-)[A-Za-z]|(?<=\\)[nrt]|(?<=%)[0-9A-F]{2})(?=([^\W_]+))")
_NO_PUNCTUATION = bytes(
    byte if chr(byte).isalnum() or byte > 127 or byte == ord(",") else ord(" ") for byte in range(256)
)
_UNGLUE = "\uffff"
_KEY_LINE = Pattern(r"-{3,5} ?(?:BEGIN|END) [A-Z0-9 ]{1,50}-{3,5}|\[(?:redacted|private)\]")
_QUOTES = tuple("`\"'“”‘’「」«»")


class Hidden:
    """`hashes` never holds text, and never grows past MOST_HASHES. An empty key means a random one."""

    def __init__(self, key: bytes = b"", hashes: Iterable[str] = ()) -> None:
        self.hashes = set(hashes)
        self._keyed = blake2b(key=blake2b(key or os.urandom(32)).digest(), digest_size=8)

    def learn(self, text: str) -> None:
        """Remember what `redact` would take out of the text."""
        self._redact_and_learn(text)

    def redact(self, text: str) -> str:
        """Redact the text, remember what went, and remove the repeats of all that is remembered."""
        return self.remove(self._redact_and_learn(text))

    def remove(self, text: str) -> str:
        """Every repeat of something learned becomes [redacted] or [private]."""
        if not self.hashes:
            return text
        unglued = _GLUED.regex.sub(self._unglued, text)
        known = {word for word in _distinct_words(unglued) if self._has(_plain(word))}
        if not known:
            return text
        alone = {word for word in known if self._marker(_plain(word), f"={word}", f"`{_plain(word)}")}
        parts = _WORD.regex.split(unglued)  # Words are at the odd places.
        places = [at for at in range(1, len(parts), 2) if parts[at] in known]
        repeats: list[tuple[int, int, str]] = []
        for first, following in pairwise([*places, 0]):
            if following != first + 2 and parts[first] not in alone:
                continue
            for last, marker in self._runs_from(parts, first, known):
                if repeats and first <= repeats[-1][1]:
                    repeats[-1] = (repeats[-1][0], max(last, repeats[-1][1]), repeats[-1][2])
                else:
                    repeats.append((first, last, marker))
        for first, last, marker in repeats:
            self._strip_edges(parts, first, last)
            parts[first : last + 1] = [marker] + [""] * (last - first)
        return "".join(parts).replace(_UNGLUE, "")

    def _hash(self, entry: str) -> str:
        keyed = self._keyed.copy()
        keyed.update(entry.encode(errors="replace"))
        return keyed.hexdigest()

    def _has(self, entry: str) -> bool:
        return self._hash(entry) in self.hashes

    def _redact_and_learn(self, text: str) -> str:
        redacted, taken = take_out(text)
        for marker, value in dict.fromkeys(taken):
            for spelling in _spellings(_KEY_LINE.regex.sub(" ", TAG.regex.sub(" ", value)).strip(), marker):
                for entries, limit in _entries(_WORD.regex.split(spelling), marker):
                    if len(self.hashes) + len(entries) <= limit:
                        self.hashes.update(map(self._hash, entries))
        return redacted

    def _unglued(self, glue: re.Match[str]) -> str:
        return (
            glue[0] + _UNGLUE
            if self._has(_plain(glue[1])) and not self._has(_plain(glue[0][1:] + glue[1]))
            else glue[0]
        )

    def _runs_from(self, parts: list[str], first: int, known: set[str]) -> Iterator[tuple[int, str]]:
        """Where each remembered run that starts with this word ends, and its marker."""
        run: list[str] = []
        for last in range(first, min(first + 2 * _LONGEST_RUN, len(parts)), 2):
            if parts[last] not in known:
                return
            run.append(_plain(parts[last]))
            forms = [" ".join(run)]
            if last == first:
                forms.append(f"={parts[first]}")
                if parts[first - 1].endswith(_QUOTES) and parts[first + 1].startswith(_QUOTES):
                    forms.append(f"`{run[0]}")
            if marker := self._marker(*forms):
                yield last, marker

    def _marker(self, *forms: str) -> str:
        """The marker that one of these forms was learned with, or ""."""
        for marker in (REDACTED, PRIVATE):
            for form in forms:
                if self._has(marker + form):
                    return marker
        return ""

    def _strip_edges(self, parts: list[str], first: int, last: int) -> None:
        """Take the punctuation that a value starts or ends with, as in $ecret1!!, from the gaps around it."""
        before, after = parts[first - 1], parts[last + 1]
        for size in range(1, _LONGEST_EDGE + 1):
            if self._has(_edge(before[-size:], parts[first], "")):
                parts[first - 1] = before[:-size]
            if self._has(_edge("", parts[last], after[:size])) and not after[:size].endswith("\\"):
                parts[last + 1] = after[size:]


def _distinct_words(text: str) -> set[str]:
    """Splitting bytes is far faster than the pattern, which then sees each piece once."""
    pieces = set(text.encode(errors="replace").translate(_NO_PUNCTUATION).split())
    return set(_WORD.regex.findall(b" ".join(pieces).decode()))


def _plain(word: str) -> str:
    """Without letter case, accents, or the commas of a number."""
    if not word.isascii():
        word = _ACCENTS.regex.sub("", normalize("NFD", word))
    return word.casefold().replace(",", "")


def _edge(before: str, word: str, after: str) -> str:
    return f"{before} {_plain(word)} {after}".replace("\\", "")


def _spellings(value: str, marker: str) -> Iterable[str]:
    """A secret may come back with or without URL escapes, and a name or number without its spaces."""
    if marker == PRIVATE:
        numbers = re.findall(r"\d+(?:[ .-]\d+)+", value)
        joined = [value.replace(" ", "")] if value.count(" ") in (1, 2) else []
        return [value, *joined, *(re.sub(r"\D", "", number) for number in numbers)]
    from urllib.parse import quote, unquote  # Slow to import, and most sessions hide nothing.

    if len(value) > 100:
        return [value]
    return dict.fromkeys([value, unquote(value), quote(value, safe="", errors="replace")])


def _entries(parts: list[str], marker: str) -> Iterator[tuple[list[str], int]]:
    """What to remember of one hidden text, and how full the store may be for that. The surest comes first."""
    words = parts[1::2]
    plain = [_plain(word) for word in words]
    if not words:
        return
    if marker == REDACTED:
        yield [_edge(parts[0], words[0], "")] if parts[0] else [], MOST_HASHES
        yield [_edge("", words[-1], parts[-1])] if parts[-1] else [], MOST_HASHES
    is_common = _is_very_common(plain[0]) or (marker == REDACTED and is_listed(plain[0], "everyday"))
    if len(words) == 1 and is_common:
        yield [plain[0], f"{marker}`{plain[0]}"], MOST_HASHES
        if marker == PRIVATE and words[0].istitle():
            yield [f"{marker}={words[0]}"], MOST_HASHES
        return
    if len(words) <= _LONGEST_RUN:
        yield [*plain, marker + " ".join(plain)], MOST_HASHES
    word_limit = MOST_HASHES if len(words) < 30 else _MOST_FOR_WORDS
    is_phrase = any(gap.isspace() for gap in parts[2:-1:2])
    weights = [_weight(word) if marker == PRIVATE else _secret_weight(word, is_phrase) for word in words]
    for at, word in enumerate(words):
        if weights[at] == _TELLING:
            yield [plain[at], marker + plain[at]], word_limit
        elif marker == PRIVATE and at and word.istitle() and len(word) > 2 and parts[2 * at] in (" ", ", "):
            yield [plain[at], f"{marker}={word}"], word_limit  # A name that is also a word, such as Bill.
    for size in range(_LONGEST_RUN, 1, -1):
        for at in range(min(len(words), _MOST_FOR_RUNS) - size + 1):
            if sum(weights[at : at + size]) >= _TELLING:
                run = plain[at : at + size]
                yield [*run, marker + " ".join(run)], _MOST_FOR_RUNS


def _is_very_common(word: str) -> bool:
    is_short = len(word) == 1 or (len(word) == 2 and word.isalpha() and word.isascii())
    return is_short or is_listed(word, "ordinary") or is_listed(word, "defaults")


def _weight(word: str) -> int:
    """How much one word of private text gives away."""
    plain = _plain(word)
    if len(word) == 1:
        return 2 if word >= "\u3400" else 1
    if plain.isdigit():
        return 2 if len(plain) < 3 or re.fullmatch(r"20[0-3]\d|\d00|40\d", plain) else _TELLING
    if _is_very_common(plain):
        return 1
    if is_listed(plain, "everyday") or (len(word) < 4 and word.islower()):
        return 2
    return _TELLING


def _secret_weight(word: str, is_phrase: bool) -> int:
    """Only a random-looking part of a secret tells alone. The words of a passphrase tell in pairs."""
    if len(word) >= 8 and not (word.isalpha() and word[1:].islower()) and _weight(word) == _TELLING:
        return _TELLING
    return min(_weight(word), 2) if is_phrase else 1
