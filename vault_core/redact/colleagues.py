"""A shared note is written for colleagues: no addresses, card numbers, home folder, swearing or asides."""

import os
import re
from collections.abc import Iterator
from functools import cache
from unicodedata import normalize
from urllib.parse import quote

from vault_core.base import plaintext
from vault_core.redact.pattern import Pattern
from vault_core.redact.swearing import without_asides, without_swearing

# Not of a script without spaces, where an address runs into the words around it.
_LETTER = r"[^\W_\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7a3]"
_EMAIL = Pattern(
    rf"""(?x)(?<!{_LETTER})(?={_LETTER})
    (?P<user>(?:{_LETTER}|[._+-]|'(?=\w)|\\(?=[_.+-])){{1,64}}+)(?:\\?@|%40)
    (?:(?:{_LETTER}|-){{1,63}}+\\?\.){{1,8}}(?P<ending>[a-zA-Z]{{2,24}}+|рф)
    (?!{_LETTER}|\.[a-zA-Z0-9])(?P<path>:[\w~/])?"""
)
_FILE_ENDINGS = "png jpg jpeg gif svg webp js ts css json service socket timer patch tgz x"
_DIGITS = Pattern(
    r"[0-9](?<![0-9A-Za-z/-][0-9])(?<!\w_[0-9])[0-9]*+"
    r"(?:(?:[ .\xa0\u2009\u202f–-]|\\-| - |  )[0-9]++)*+"
)
# The first digits and the length that card networks use. Timestamps start with 1 or 20.
_CARD = Pattern(
    r"4\d{12}(?:\d{3}){0,2}|(?:5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:6\d|50)\d{17}"
)

_LINE = Pattern(r"(?s)([\s>]*+(?:(?:[-*+]|\d{1,3}[.)]|#{1,6}) ++(?:\[[ x]\] )?)?)(.*?)(\r?)")
_MOST_PASSES = 6


def masked(text: str, home: str) -> str:
    """E-mail addresses become [e-mail], card numbers [card], and the home folder ~."""
    if "@" in text or "%40" in text:
        text = _EMAIL.regex.sub(_masked_address, text)
    text = _DIGITS.regex.sub(_masked_cards, text)
    return _home_pattern(home).sub("~", text) if home.strip("/") else text


def for_colleagues(text: str, home: str) -> str:
    """Masked, and without swearing or asides. A line that held nothing else goes, so this may return ""."""
    # Taking a word out can bring two others together, so go on until nothing changes.
    for _ in range(_MOST_PASSES):
        before, text = text, "\n".join(_worded_lines(masked(text, home)))
        if text == before:
            break
    return text if text.strip() else ""


def _worded_lines(text: str) -> Iterator[str]:
    lines = text.split("\n")
    code = plaintext.fenced(lines)
    for number, line in enumerate(lines):
        parts = _LINE.regex.fullmatch(line)
        if number in code or not parts:
            yield line
            continue
        bullet, said, line_end = parts.groups()
        kept = without_asides(without_swearing(said))
        if kept == said or any(map(str.isalnum, kept)):
            yield bullet + kept + line_end


def _masked_address(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 200) : match.start()]
    is_login = re.search(r"(?:://[^\s/]*|\b(?:ssh|scp|sftp)(?: -\w(?: \S+)?)* )\Z", before)
    if is_login or match["path"] or match["user"] == "git" or match["ending"] in _FILE_ENDINGS.split():
        return match[0]
    return "[e-mail]"


def _masked_cards(match: re.Match[str]) -> str:
    """A card may have other numbers beside it, such as its expiry date."""
    if len(match[0]) < 13:
        return match[0]
    parts = re.split(r"(\D+)", match[0])
    is_start_of_id = re.match(r"[A-Za-z]|[_-]\w", match.string[match.end() : match.end() + 2])
    last_group = len(parts) - (3 if is_start_of_id else 1)
    for first in range(0, last_group + 1, 2):
        for last in range(min(first + 8, last_group), first - 1, -2):
            groups = parts[first : last + 1 : 2]
            is_inside_id = {"-", "."} & {*parts[max(first - 1, 0) : first], *parts[last + 1 : last + 2]}
            if not is_inside_id and _is_card(groups):
                parts[first : last + 1] = ["[card]"] + [""] * (last - first)
                break
    return "".join(parts)


def _is_card(groups: list[str]) -> bool:
    digits = "".join(groups)
    if not _CARD.regex.fullmatch(digits) or any(len(group) not in (4, 5, 6, 8) for group in groups[:-1]):
        return False
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


@cache
def _home_pattern(home: str) -> re.Pattern[str]:
    paths = {
        normalize(form, path)
        for path in (home.rstrip("/"), os.path.realpath(home))
        for form in ("NFC", "NFD")
    }
    paths |= {quote(path, errors="replace") for path in paths}
    spellings = [
        "".join(char if char.isalnum() else r"\\{0,2}" + re.escape(char) for char in path)
        for path in sorted(paths, key=len, reverse=True)
    ]
    return re.compile(
        rf"(?=[/\\])(?:(?<![A-Za-z0-9.~])|(?<=\s-[A-Za-z])|(?<=\\n))(?:{'|'.join(spellings)})(?![A-Za-z0-9]|\\?[._-]\w)"
    )
