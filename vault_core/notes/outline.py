"""A note by hand as a list of headings with what each one means, and the latest entry of a diary."""

import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from vault_core.notes import dates, document
from vault_core.notes.document import Document
from vault_core.redact.pattern import Pattern, Patterns

PROSE, DATE, OTHER = "prose", "date", "other"

_SESSION_NUMBER = Pattern(r"(?i)\b(?:session|day) #?([0-9]{1,9})\b(?![-:/.][0-9])")
_STARTS_AS_ENTRY = Pattern(r"(?i)\W*(?:(?:session|day) #?\d+|\d+[-:/.]\d)")
_DATE_LINE = Pattern(r"(?i)(?:[-*+] )?[*_]*(?:session )?date[*_]*:")
_BELOW_HEADINGS = 8


class Block(NamedTuple):
    """A heading and the lines up to the next one. The lines above every heading have depth 0."""

    depth: int
    heading: str
    key: str  # what the heading means, else what the one around it does, else nothing
    is_subheading: bool  # its key is that of the heading around it
    lines: list[str]


@cache
def _wordings() -> Patterns:
    return Patterns("headings", os.path.dirname(__file__), verbose=False)


@lru_cache(maxsize=1024)  # notes from one template repeat their headings
def meaning(heading: str, *, whole: bool = False) -> str:
    """A section's key, a row of headings.txt, or nothing. With `whole`, no other words may stand beside."""
    wordings, words = _wordings(), document.words_of(heading)
    key = next((key for key in wordings.sources if getattr(wordings, key).fullmatch(words)), "")
    key = key or document.key_of(heading, whole=whole)
    if not (key or whole) and (start := wordings.next_steps.match(words)) and words[start.end()] == " ":
        return "next_steps"
    return PROSE if key == "description" else key


def read(note: Document) -> tuple[str, list[Block]]:
    """The title, and the note in plain markdown."""
    from vault_core.notes import dialects  # a turn reads only our own notes, and has no need of it

    text = dialects.plain_markdown(document.render(replace(note, front="")))
    title, blocks = "", [Block(0, "", PROSE, False, [])]
    around: list[Block] = []
    for line, depth, words in document.headings(text.split("\n"), any_underlined=True):
        if not depth:
            blocks[-1].lines.append(line)
            continue
        if depth == 1 and note.title and not title:
            # In a file headed "# TODO" the title is a section's heading.
            title, key = words, document.key_of(words) if len(words.split()) == 1 else ""
            blocks.append(Block(depth, words, key or PROSE, False, []))
            continue
        around = [block for block in around if block.depth < depth]
        outer = around[-1].key if around and depth > 2 and around[-1].key != PROSE else ""
        # "Login is done" names a piece of work when it is a subheading, or follows a date.
        key = meaning(words, whole=bool(outer or _STARTS_AS_ENTRY.regex.match(words)))
        blocks.append(Block(depth, words, key or outer, bool(outer and not key), []))
        around.append(blocks[-1])
    return title, [part for block in blocks for part in _split_at_dates(block)]


def _split_at_dates(block: Block) -> list[Block]:
    """A diary with no headings starts each entry with a line such as "Date: 2026-03-05"."""
    starts = [n for n, line in enumerate(block.lines) if _DATE_LINE.regex.match(line)]
    if len(starts) < 2:
        return [block]
    entry = block._replace(depth=_BELOW_HEADINGS, heading="", is_subheading=True)
    entries = (entry._replace(lines=block.lines[start:end]) for start, end in pairwise([*starts, None]))
    return [block._replace(lines=block.lines[: starts[0]]), *entries]


def by_date(block: Block) -> float | None:
    date = dates.parse(block.heading) or dates.parse(next(filter(_DATE_LINE.regex.match, block.lines), ""))
    return date.timestamp() if date else None


def by_number(block: Block) -> float | None:
    found = _SESSION_NUMBER.regex.search(block.heading)
    return int(found[1]) if found else None


def by_time(block: Block) -> float | None:
    return dates.time_of_day(block.heading)


def _entries(blocks: list[Block], order: Callable[[Block], float | None]) -> dict[int, float]:
    """The outermost headings, two or more, that have a place in time. The days of a plan are no entries."""
    by_depth: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for n, block in enumerate(blocks):
        tells_of_work = block.is_subheading and block.key in ("done", "left_off")
        if (tells_of_work or block.key not in document.HEADINGS) and (place := order(block)) is not None:
            by_depth[block.depth][n] = place
    return next((found for _, found in sorted(by_depth.items()) if len(found) > 1), {})


def latest_entry(blocks: list[Block], *orders: Callable[[Block], float | None]) -> list[Block]:
    """A diary's latest entry, then its sections that belong to no entry. Any other note comes back as it is.

    A diary may run in either direction. Of `orders`, the one that places the most headings is used.
    """
    found = max((_entries(blocks, order) for order in orders), key=len)
    if not found:
        return blocks
    first, *_, last = found
    direction = -1 if found[first] > found[last] else 1
    start = max(found, key=lambda n: (found[n], by_number(blocks[n]) or 0, direction * n))
    end = min((n for n in found if n > start), default=len(blocks))
    entry = blocks[start]
    kept = [
        entry._replace(key=entry.key if entry.key in document.HEADINGS else PROSE),
        *blocks[start + 1 : end],
    ]
    is_shared = False
    for n, block in enumerate(blocks):
        if first <= n < max(end, last + 1):
            is_shared = False
        elif block.depth <= (2 if n < first else entry.depth - 1):
            is_shared = block.key in document.HEADINGS
        if is_shared:
            kept.append(block)
    return kept
