"""Between plain text and markdown: escaping, and the items of a list however it was typed."""

import re
from collections.abc import Callable
from itertools import groupby

from vault_core.base import plaintext

_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)[^\n]{1,500}?(?<!`)\1(?!`)")
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
# What Obsidian would turn into a tag, link, embed, image, HTML, comment, formula, highlight or emphasis.
_ACTIVE = re.compile(
    rf"\\(?={_PUNCTUATION}|$)|[`*$]|<(?!\s)|(?<!\w)#(?=[^\s\d]|\d{{1,40}}[^\W\d]|\d{{1,40}}[-/])"
    r"|(?<=[\[!^])\[|\[(?=[\[^])|(?<=\])[(\[]|%(?=%)|=(?==)|~(?=~)|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w{1,30};)"
)
_BLOCK_START = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[-+>#|=•\[]))(.)")
_ESCAPED = re.compile(rf"\\({_PUNCTUATION})")
_BULLET = re.compile(r"\s*(?:[-*+•◦▪–—]|\d{1,3}[.)])(?:\s+|$)(?:\[([ xX])\]\s*)?|\s*[•・]")
_BOLD = re.compile(r"(?<![\\*])\*\*(?=\S)([^*\n]{1,300})(?<!\\)\*\*")
_LINK = re.compile(
    r"(?P<ticks>`++)(?:[^\n]+?(?P=ticks))?|\\."
    r"|\[\[(?:(?:(?!\[\[)[^\]|\n])*+\|)?(?P<shown>(?:(?!\[\[)[^\]\n])*+)\]\]"
)
_NOTHING = re.compile(
    r"[-_*(\s]*(?:(?:none|n/a|nothing)(?: for now| yet| so far)?)?[-_*).\s]*", re.IGNORECASE
)


def _outside_code(text: str, change: Callable[[str], str]) -> str:
    parts, end = [], 0
    for span in _CODE_SPAN.finditer(text):
        parts += [change(text[end : span.start()]), span[0]]
        end = span.end()
    return "".join([*parts, change(text[end:])])


def escape(text: str) -> str:
    """One line of markdown that shows as `text` does; only its code spans stay markup."""
    line = _outside_code(" ".join(text.split()), lambda part: _ACTIVE.sub(r"\\\g<0>", part))
    return _BLOCK_START.sub(lambda m: m[0] if m[2] == "•" else f"{m[1]}\\{m[2]}", line)


def unescape(line: str) -> str:
    return _outside_code(line, lambda part: _ESCAPED.sub(r"\1", _BOLD.sub(r"\1", part)))


def outside_fences(body: str, change: Callable[[str], str]) -> str:
    lines = body.split("\n")
    code = plaintext.fenced(lines)
    runs = (
        (is_code, "\n".join(lines[n] for n in run))
        for is_code, run in groupby(range(len(lines)), code.__contains__)
    )
    return "\n".join(text if is_code else change(text) for is_code, text in runs)


def without_links(body: str) -> str:
    """Each wikilink becomes the words that it showed."""
    return outside_fences(body, lambda text: _LINK.sub(lambda found: found["shown"] or found[0], text))


def code(text: str) -> str:
    text = " ".join(text.split())
    return escape(text) if "`" in text else f"`{text}`"


def blocks(body: str) -> list[tuple[str, bool]]:
    """Each list item or paragraph as one line of markdown, and whether its box is ticked."""
    found: list[tuple[list[str], bool]] = []
    continues = False
    for line in body.splitlines():
        if not line.strip() or line.lstrip().startswith(("```", "~~~")) or re.match(r"#{1,6}\s", line):
            continues = False
        elif bullet := _BULLET.match(line):
            found.append(([line[bullet.end() :]], bullet[1] in ("x", "X")))
            continues = True
        elif continues:
            found[-1][0].append(line)
        else:
            found.append(([line], False))
            continues = True
    return [(" ".join(" ".join(lines).split()), ticked) for lines, ticked in found]


def items(body: str, *, ticked: bool = True) -> list[str]:
    """A section's content as plain text, without fillers such as "None"."""
    kept = [line for line, is_ticked in blocks(body) if ticked or not is_ticked]
    return [unescape(line) for line in kept if len(line) > 20 or not _NOTHING.fullmatch(line)]


def bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)
