"""Shrinks a line of JSON that is too long to hold in memory, and keeps its shape.

Images are emptied, and a long string keeps its two ends.
"""

import re
from collections.abc import Iterator
from itertools import groupby

_STRING_END = 200_000  # bytes kept at each end of a long string
_LARGEST = 32 << 20  # bytes, once shrunk
_IMAGE_KEYS = (b'"data":', b'"data": ', b'"base64":', b'"base64": ')
# Text after one of these may be secret, which nothing would show once the opening is cut out.
_OPENS_SECRET = (b"<private", b"-----begin")

# A cut before one of these splits no escape, character or key.
_BREAK = re.compile(rb"[ \xc0-\xff]|(?<!\\)\\")
_UP_TO_LAST_BREAK = re.compile(rb".*(?=%b)" % _BREAK.pattern, re.DOTALL)


def _between_quotes(chunks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    """The line in pieces, each with the number of JSON's own quotes that come before it."""
    quotes, masked = 0, b""
    for chunk in chunks:
        carried = b"\\" if masked.endswith(b"\\") else b" "  # an escape may span two chunks
        masked = (carried + chunk).replace(b"\\\\", b"__").replace(b'\\"', b"__")[1:]
        start = 0
        while (end := masked.find(b'"', start)) >= 0:
            yield quotes, chunk[start:end]
            quotes, start = quotes + 1, end + 1
        yield quotes, chunk[start:]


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
    """The line, or nothing if it is still too large; then some chunks may be left unread."""
    kept = bytearray()
    for quotes, numbered in groupby(_between_quotes(chunks), key=lambda piece: piece[0]):
        pieces = (piece for _, piece in numbered)
        if quotes % 2 == 0:
            kept += _both_ends(pieces)
        elif kept.endswith(_IMAGE_KEYS):
            kept += b'""'
        else:
            kept += b'"%b"' % _both_ends(pieces)
        if len(kept) > _LARGEST:
            return b""
    return bytes(kept)
