"""Runs only the finders that a text holds a cue for, so that most text costs one pass over its words."""

import re
from collections.abc import Iterator

from vault_core.redact.keys import private_keys
from vault_core.redact.labels import LABEL_CUES, labelled
from vault_core.redact.pattern import Span, any_of, fold, offsets
from vault_core.redact.places import PLACES, before_labels, in_places, in_tables
from vault_core.redact.vendors import vendor_tokens

_CUES = {*PLACES, *LABEL_CUES, "private"}
_SIGNS = [cue for cue in _CUES if cue.isascii() and not cue.isalpha()]
_WORD_CUES = _CUES - {*_SIGNS}
_ANY_WORD_CUE = re.compile(any_of(_WORD_CUES))
_LIKELY_CUES = ("pass", "pwd", "secret", "token", "key", "otp", "bearer", "authoriz", "://")
_TO_NEXT_LINES_END = re.compile(r"(?!pass(?:e[ds]|ing)|://(?![^\s/]*@))(.*)\n?.*")
_LETTERS_ONLY = bytes(byte if chr(byte).isalpha() or byte > 127 else ord(" ") for byte in range(256))


class _CuesByWord(dict[bytes, tuple[str, ...]]):
    """Words come again and again, so each is searched once."""

    def __missing__(self, word: bytes) -> tuple[str, ...]:
        text = word.decode()
        cues = tuple(cue for cue in _WORD_CUES if cue in text) if _ANY_WORD_CUE.search(text) else ()
        if len(word) < 40 and len(self) < 50_000:
            self[word] = cues
        return cues


_cues_of = _CuesByWord().__getitem__


def secrets_in(text: str) -> list[Span]:
    folded = fold(text)
    words = folded.encode(errors="replace").translate(_LETTERS_ONLY).split()
    cues = {sign for sign in _SIGNS if sign in folded}.union(*filter(None, map(_cues_of, words)))
    spans = [*vendor_tokens(text), *in_places(text, folded, cues)]
    if "private" in cues:
        spans += private_keys(text)
    if "password" in cues or "securestring" in cues:
        spans += before_labels(text, folded)
    if labels := cues & LABEL_CUES:
        spans += (*labelled(text, folded, labels), *in_tables(text))
    return sorted(spans)


def likely_lines(text: str) -> Iterator[str]:
    """Each line with a common label or a URL's login, and the next. Far quicker than `secrets_in`."""
    folded, done = fold(text), 0
    for at in sorted(at for cue in _LIKELY_CUES if cue in folded for at in offsets(folded, cue)):
        if at >= done and (rest := _TO_NEXT_LINES_END.match(folded, at)):
            done = rest.end(1)
            yield text[text.rfind("\n", 0, at) + 1 : rest.end()]
