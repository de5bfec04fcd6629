"""Tables and lists of names, as people type them in markdown."""

import re

from vault_core.notes import markdown

_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")
_COMMA = re.compile(r"[,;、·](?![^(]*\))")


def table(body: str) -> tuple[list[list[str]], str]:
    """The rows of cells below the header, and the text that is not part of a table."""
    rows: list[list[str]] = []
    rest = []
    lines = body.splitlines()
    inside = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_header = "|" in line and "|" in following and bool(_RULE.fullmatch(following))
        inside = is_header or line.lstrip().startswith("|") or (inside and "|" in line)
        if not inside:
            rest.append(line)
        elif not is_header and not _RULE.fullmatch(line):
            cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
            rows.append([markdown.unescape(cell.strip()) for cell in cells])
    return rows, "\n".join(rest)


def names(body: str) -> list[str]:
    """One for each bullet or table row, or for each part of a line with commas."""
    rows, rest = table(body)
    items = markdown.items(rest)
    if len(items) == 1:
        items = [part.strip() for part in _COMMA.split(items[0]) if part.strip()]
    return items + [": ".join(filter(None, row)) for row in rows]
