"""Shrinks a line of JSON that is too long to hold in memory, and keeps its shape.

Images are emptied, a long string keeps its two ends, and a long list or object keeps its first members.
"""

import re
from collections.abc import Iterator

_STRING_END = 200_000  # bytes kept at each end of a long string
_RECORD_ROOM = 16 << 20  # halved at each level, so that a full list leaves room for the fields after it
_LEAST_ROOM = 1 << 16
_DEEPEST = 1000
_IMAGE_KEYS = (b'"data":', b'"data": ', b'"base64":', b'"base64": ')
# Text after one of these may be secret, which nothing would show once the opening is cut out.
_OPENS_SECRET = (b"<private", b"-----begin")

_TOKEN = re.compile(rb'["\[\]{},]')
_UP_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"[^"]*+")*+')
# A cut before one of these splits no escape, character or key.
_BREAK = re.compile(rb"[ \xc0-\xff]|(?<!\\)\\")
_UP_TO_LAST_BREAK = re.compile(rb".*(?=%b)" % _BREAK.pattern, re.DOTALL)


class _Line:
    """A place in a line that arrives in chunks."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._data, self._at = chunks, b"", 0
        self._masked = b""  # the data with its escaped quotes blanked, so that each quote left is JSON's own

    def _read_on(self) -> bool:
        chunk = next(self._chunks, b"")
        masked = (b"\\" if self._masked.endswith(b"\\") else b" ") + chunk  # an escape may span two chunks
        if b"\\" in masked:
            masked = masked.replace(b"\\\\", b"__").replace(b'\\"', b"__")
        self._data, self._masked, self._at = chunk, masked[1:], 0
        return bool(chunk)

    def tokens(self) -> Iterator[tuple[bytes, bytes]]:
        """Each quote, bracket and comma, after the text that comes before it."""
        while self._at < len(self._data) or self._read_on():
            found = _TOKEN.search(self._masked, self._at)
            start, self._at = self._at, found.end() if found else len(self._data)
            yield (self._data[start : found.start()], found[0]) if found else (self._data[start:], b"")

    def string_pieces(self) -> Iterator[bytes]:
        """The string whose opening quote was the last token."""
        while (end := self._masked.find(b'"', self._at)) < 0:
            yield self._data[self._at :]
            if not self._read_on():
                return
        yield self._data[self._at : end]
        self._at = end + 1

    def skip_plain_values(self) -> None:
        if found := _UP_TO_BRACKET.match(self._masked, self._at):
            self._at = found.end()


def _both_ends(pieces: Iterator[bytes]) -> bytes:
    text, is_cut, may_be_secret = b"", False, False
    for piece in pieces:
        text += piece
        if len(text) > 2 * _STRING_END:
            lowered = text[_STRING_END - 16 :].lower()
            may_be_secret |= any(opening in lowered for opening in _OPENS_SECRET)
            text, is_cut = text[:_STRING_END] + text[-_STRING_END:], True
    if not is_cut:
        return text
    head = _UP_TO_LAST_BREAK.match(text, 0, _STRING_END)
    tail = None if may_be_secret else _BREAK.search(text, _STRING_END + 1)
    return (head[0] if head else b"") + rb"\n[...]\n" + (text[tail.start() :] if tail else b"")


def shrink(chunks: Iterator[bytes]) -> bytes:
    """The line, or nothing if it cannot be a record; then some chunks may be left unread."""
    line, kept = _Line(chunks), bytearray()
    starts: list[int] = []  # of each open list or object, in `kept`
    full_at = 0  # the depth of the one whose further members are left out
    for before, token in line.tokens():
        if not full_at:
            kept += before
        if token == b'"' and (full_at or kept.endswith(_IMAGE_KEYS)):
            for _ in line.string_pieces():
                pass
            token = b'""'
        elif token == b'"':
            token = b'"%b"' % _both_ends(line.string_pieces())
        elif token in (b"[", b"{"):
            starts.append(len(kept))
        elif token in (b"]", b"}") and starts:
            if full_at == len(starts):
                full_at = 0
            starts.pop()
        elif token == b"," and starts and not full_at:
            room = max(_RECORD_ROOM >> (len(starts) - 1), _LEAST_ROOM)
            full_at = len(starts) if len(kept) - starts[-1] > room else 0
        if full_at:
            line.skip_plain_values()
        else:
            kept += token
        if len(starts) > _DEEPEST or len(kept) > 2 * _RECORD_ROOM:
            return b""
    return bytes(kept)
