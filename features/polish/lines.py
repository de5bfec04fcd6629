"""Splits markdown into short, redacted lines of plain text: paragraphs, list items and table rows."""

import re
import textwrap
from collections.abc import Iterator

from vault_core.base import plaintext
from vault_core.redact.hidden import Hidden

LONGEST_LINE, LONGEST_CODE = 600, 200

_HEADING = re.compile(r"#{1,6} +(.*)")
_STARTS_ITEM = re.compile(r"[-*+•] |\d{1,3}[.)] |\|")
_TRAILER = re.compile(r"(?:co-authored-by|signed-off-by|[\w-]+-session):|\W*generated with \[?claude", re.I)
_BOLD = re.compile(r"(?<![A-Za-z0-9`/])\*\*(?=[^\s/])([^*]{1,300})\*\*")


def redacted(text: str, hidden: Hidden) -> str:
    """Invisible characters go first, as they can break up a secret."""
    return hidden.redact("\n".join(" ".join(plaintext.visible(row).split()) for row in text.splitlines()))


def one_line(text: str, hidden: Hidden) -> str:
    """Of redacted text. It is redacted again, as joining rows and dropping marks can reveal a secret."""
    return hidden.redact(_BOLD.sub(r"\1", " ".join(text.split())))


def split(text: str, hidden: Hidden) -> list[str]:
    found: list[str] = []
    for block in _blocks(redacted(text, hidden)):
        if any(map(str.isalnum, block)):
            found += _shorten(one_line(block, hidden))
    return found


def _blocks(text: str) -> Iterator[str]:
    block: list[str] = []
    rows, end = [row.strip() for row in text.splitlines()], -1
    fences = plaintext.fences(rows)
    for number, row in enumerate(rows):
        if number <= end:
            continue
        fence, heading = number in fences, _HEADING.match(row)
        is_skipped = not row or _TRAILER.match(row) or "─────" in row
        if fence or heading or is_skipped or _STARTS_ITEM.match(row):
            yield " ".join(block)
            block = []
        if fence:
            end = fences[number]
            yield _code(rows[number + 1 : end])
        elif heading:
            yield heading[1].rstrip(":") + ":"
        elif not is_skipped:
            block.append(row)
    yield " ".join(block)


def _code(rows: list[str]) -> str:
    """The start of a code block: enough for a command or an error message."""
    start = textwrap.shorten(
        " ⏎ ".join(filter(None, rows))[: 2 * LONGEST_CODE], LONGEST_CODE, placeholder=" …"
    )
    return f"`{start}`"


def _shorten(block: str) -> Iterator[str]:
    """A long paragraph becomes several lines, broken between sentences where it can be."""
    line = ""
    for sentence in plaintext.sentences(block):
        if line and len(line) + len(sentence) > LONGEST_LINE:
            yield from textwrap.wrap(line, LONGEST_LINE, break_on_hyphens=False)
            line = ""
        line += sentence
    yield from textwrap.wrap(line, LONGEST_LINE, break_on_hyphens=False)
