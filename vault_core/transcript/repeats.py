"""Finds where a word that may be a secret came from, so that its label there can give it away.

Searching all tool output for secrets would make a read ten times slower. Only what is kept can reach a note,
so it is enough to look up its few odd words.
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from pathlib import Path

from vault_core.transcript import lines
from vault_core.transcript.records import RECORD, decode, text_of

_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
# Most words with a digit are short hashes, dates, long numbers and names such as sha256, and no secrets.
_ORDINARY = re.compile(rb"(?=.*[a-f])[0-9a-f]{,12}|\d{7,}|[A-Za-z]{1,4}\d{1,3}|\d+[A-Za-z]{1,5}")
_REACH = 4 << 20  # bytes before the end of the read
_MOST_WORDS, _MOST_PLACES, _CONTEXT = 64, 3, 400


def sources(transcript: Path, end: int, texts: Iterable[str]) -> Iterator[str]:
    """The passages of tool output in which the texts' words with a digit first appear."""
    every = " ".join(texts).encode(errors="replace").translate(_WORDS_ONLY).split()
    with_digits = dict.fromkeys(filterfalse(bytes.isalpha, every))
    words = [word for word in with_digits if len(word) >= 6 and not _ORDINARY.fullmatch(word)][-_MOST_WORDS:]
    if not words or (file := lines.open_file(transcript)) is None:
        return
    with file:
        data = os.pread(file.fileno(), min(end, _REACH), max(0, end - _REACH))
    for word in words:
        for line in _lines_with(word, data):
            record = decode(RECORD, line)
            if record and record.type == "assistant":
                break  # Claude knew the word by then, so no later output is its source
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
