"""Finds where a word that may be a secret came from, so that its label there can give it away.

Searching all tool output for secrets would make a read ten times slower. Only what is kept can reach a note,
so it is enough to look up its few odd words.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from vault_core.transcript import lines
from vault_core.transcript.records import RECORD, decode, text_of

_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_COMMIT = re.compile(rb"[0-9a-f]{7}")  # the most common of odd words, and no secret
_REACH = 4 << 20  # bytes before the end of the read
_MOST_WORDS, _MOST_PLACES, _CONTEXT = 64, 3, 400


def sources(transcript: Path, end: int, texts: Iterable[str]) -> Iterator[str]:
    """The passages of tool output in which the texts' words with a digit first appear."""
    every = dict.fromkeys(" ".join(texts).encode(errors="replace").translate(_WORDS_ONLY).split())
    odd = (word for word in every if not word.isalpha() and len(word) >= 6 and not _COMMIT.fullmatch(word))
    words = list(odd)[-_MOST_WORDS:]
    if not words or (file := lines.open_file(transcript)) is None:
        return
    with file:
        data = os.pread(file.fileno(), min(end, _REACH), max(0, end - _REACH))
    for word in words:
        for line in _lines_with(word, data):
            record = decode(RECORD, line) if b'"tool_result"' in line else None
            for block in record.blocks() if record else ():
                output = text_of(block.content)
                if (at := output.find(word.decode())) >= 0:
                    yield _around(output, at)


def _lines_with(word: bytes, data: bytes) -> Iterator[bytes]:
    end = 0
    for _ in range(_MOST_PLACES):
        if (at := data.find(word, end)) < 0:
            return
        end = data.find(b"\n", at) + 1 or len(data)
        yield data[data.rfind(b"\n", 0, at) + 1 : end]


def _around(output: str, at: int) -> str:
    """To the end of its line, with the line before, which may hold the label."""
    start = output.rfind("\n", 0, max(0, output.rfind("\n", 0, at))) + 1
    return output[max(start, at - _CONTEXT) : at] + output[at : at + _CONTEXT].partition("\n")[0]
