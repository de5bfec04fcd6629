"""A full transcript as markdown. Its own lists, tables, bold and code stay; nothing else in it is markup."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from vault_core.base import plaintext
from vault_core.notes import markdown

_CALL_CHARS = 160
# Obsidian and its plugins run the code blocks that are excluded here.
_LANGUAGE = re.compile(r"(?!dataview|datacore|query$|base$|tasks$|mermaid$)[a-z0-9+]{1,12}")
_LIST_MARK = re.compile(r"[ \t]*(?:(?:[-*+]|\d{1,3}[.)]) +(?=\S))?")
_HEADING = re.compile(r" {0,3}#{1,6} +(?=\S)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+")
_ESCAPED_BOLD = re.compile(r"\\\*\\\*(?=\S)([^*]{1,300})(?<=[^\s\\])\\\*\\\*")


class Passage(NamedTuple):
    who: Literal["user", "claude", "tool"]
    text: str
    at: datetime | None = None
    tool: str = ""


def parts(title: str, passages: Iterable[Passage]) -> Iterator[str]:
    """Everything below the front matter."""
    yield f"# {markdown.escape(title)}"
    before = ""
    for passage in passages:
        if passage.who == "user":
            yield f"\n\n## User{f', {passage.at.astimezone():%Y-%m-%d %H:%M}' if passage.at else ''}"
        elif before in ("", "user"):
            yield "\n\n## Claude"
        if passage.who == "tool":
            yield ("\n" if before == "tool" else "\n\n") + _call(passage)
        else:
            yield "\n\n" + "\n".join(_lines(passage.text)).strip("\n")
        before = passage.who
    yield "\n"


def render(title: str, passages: Iterable[Passage]) -> str:
    return "".join(parts(title, passages))


def _call(passage: Passage) -> str:
    subject = " ".join(passage.text.split())
    subject = subject if len(subject) <= _CALL_CHARS else f"{subject[:_CALL_CHARS]}…"
    return f"- {markdown.escape(passage.tool[:80])} {subject and markdown.code(subject)}".rstrip()


def _lines(text: str) -> Iterator[str]:
    lines = text.splitlines()
    has_table = "|" in text and any(map(_TABLE_RULE.fullmatch, lines))
    fences, end = plaintext.fences(lines), -1
    for number, line in enumerate(lines):
        if number <= end:
            continue
        if number in fences:
            end = fences[number]
            yield from _code(line, lines[number + 1 : end])
        elif has_table and "|" in line:
            # Cell by cell, as a table cuts a code span at its bars.
            yield line if _TABLE_RULE.fullmatch(line) else " | ".join(map(_inline, line.split("|"))).strip()
        elif heading := _HEADING.match(line):
            yield f"**{markdown.escape(line[heading.end() :].replace('**', ''))}**"
        else:
            rest_of_line = _LIST_MARK.sub("", line, count=1)
            yield rest_of_line and line[: -len(rest_of_line)] + _inline(rest_of_line)


def _inline(text: str) -> str:
    return _ESCAPED_BOLD.sub(r"**\1**", markdown.escape(text))


def _code(opening: str, lines: list[str]) -> list[str]:
    """Fenced anew, at the margin and always closed, so that no reader can differ on where the code ends."""
    indent = opening.removesuffix(opening.lstrip())
    language = "".join(opening.strip().lstrip("`~").split()[:1])
    code = [line.removeprefix(indent) for line in lines]
    fence = "`" * max(map(len, re.findall(r"``+", "\n".join(["``", *code])))) + "`"
    return [fence + (language if _LANGUAGE.fullmatch(language) else ""), *code, fence]
