"""What a note says when a person wrote it: with other headings, with labels, or with neither."""

import re
from collections import defaultdict

from vault_core.base import plaintext
from vault_core.notes import dates, document
from vault_core.notes.document import Document
from vault_core.redact.pattern import Pattern

PROSE, DATE = "prose", "date"

_LABEL = Pattern(
    r"(?P<bullet>\s*[-*+] +)?[*_]{0,2}(?P<name>[^\W\d_][\w '’/-]{1,30})[*_]{0,2}[:：][*_]{0,2}(?:\s+|$)"
)
_DATE_LABEL = Pattern(r"(?i)date|(?:last )?updated|created|when")
_NOT_ABOUT_THE_WORK = Pattern(
    r"(?i)authors?|branch|tags?|project|time|duration|session(?: id)?|attendees|links|references|related"
)
_SUBJECT_LABEL = Pattern(r"(?i)topic|subject|focus|task|title|working on")
_PROSE_LABEL = Pattern(r"(?i)context|background|overview|notes?|tl;?dr")
_BOX = Pattern(r"\s*[-*+] \[([ xX])\]")
_MARKUP_ONLY = Pattern(r"\s*(?:\||<!--.*-->\s*$|(?:#[^\s#]+\s*)+$|!\[.*[)\]]\s*$|> ?\[!\w+\]\S*\s*$)")
# What a title may hold and still not say what the work was.
_FILLER = (
    r"(?=[a-f]*\d)[0-9a-f]{4,40}|\d+(?:st|nd|rd|th|[a-z])?"
    r"|(?:session|note|day|part|log)s?\d*|daily|dev(?:log)?|work(?:log)?|journal"
    r"|hand(?:off|over)|summary|context|status|progress|update|to-?dos?|untitled|readme|index|[ap]m"
    r"|morning|afternoon|evening|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_FILLERS = Pattern(rf"(?i)(?:[\W_]*+(?:{_FILLER})(?![^\W_]))*+")
_NUMBERING = Pattern(r"(?i)^(?:(?:session|day|part) ?\d+\b|\d+(?=[.):] )|[\s.):|—–-])+")
_TIMES_OF_DAY = {"morning": " 9 ", "afternoon": " 15 ", "evening": " 20 "}


def subject(titles: list[str], name: str = "") -> str:
    """What a title says of the work, else what the file's name does. "Session 3" says nothing."""
    from_name = re.sub(r"^(?:\d+ )+", "", re.sub(r"[-_\s]+", " ", dates.without(name)).lstrip())
    for text in (*(dates.without(title[:200]).replace("( )", "") for title in titles), from_name):
        text = re.sub(r"(?i)^session\s*[:|—–-]", "", text)
        words = " ".join(_NUMBERING.regex.sub("", text).rstrip(" :|—–-,").split())
        if sum(map(str.isalpha, _FILLERS.regex.sub("", words, count=1))) > 1:
            return words
    return ""


def rank(path: str, title: str) -> str:
    """Sorts notes of one date by their numbers, so that session-2 comes before session-10."""
    name = path[: -len(".md")].lower()
    for word, hour in _TIMES_OF_DAY.items():
        name = name.replace(word, hour)
    undated = dates.without(name) if dates.parse(name) else name
    numbers = re.findall(r"[0-9]+", undated) or re.findall(
        r"(?i)(?:session|day|part) #?([0-9]+)\b(?!-)", title
    )
    return "".join(f"{number[:12]:0>12}" for number in numbers[:6]) + f" {name}"


def latest_entry(note: Document) -> Document:
    """A diary in one file has a dated heading for each day, in either order. Any other note is one entry."""
    starts = {n: date for n, section in enumerate(note.sections) if (date := dates.parse(section.heading))}
    starts = {n: date for n, date in starts.items() if not note.sections[n].key}
    if len(starts) < 2:
        return note
    start = max(starts, key=lambda n: (starts[n], n))
    end = min((n for n in starts if n > start), default=len(note.sections))
    first, *rest = note.sections[start:end]
    return Document(note.front, first.heading.strip("#* "), first.body, rest)


def parts(note: Document) -> dict[str, str]:
    """Its text by section key. Text that no heading or label explains is PROSE."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    # In a file headed "# TODO" the title is a section's heading.
    opening = document.key_of(note.title) if len(note.title.split()) == 1 else ""
    _sort_lines(note.above_title, PROSE, found)
    _sort_lines(note.preamble, opening or PROSE, found)
    for section in note.sections:
        if section.key in ("", "description"):
            if not _NOT_ABOUT_THE_WORK.regex.fullmatch(section.heading.strip("#*: ")):
                _sort_lines(section.body, PROSE, found)
        else:
            _sort_lines(section.body, section.key, found)
    return {key: "\n".join(lines).strip() for key, lines in found.items()}


def _sort_lines(body: str, usual: str, found: defaultdict[str, list[str]]) -> None:
    """A label such as "**Next:**" starts a part. One in a list item covers only that item."""
    lines = body.split("\n")
    code, key, item_key = plaintext.fenced(lines), usual, ""
    for number, line in enumerate(lines):
        if number in code or _MARKUP_ONLY.regex.match(line):
            continue
        if not line.startswith((" ", "\t")):
            item_key = ""
        label = _LABEL.regex.match(line)
        is_plain_item = label and label["bullet"] and usual != PROSE
        if label and not is_plain_item and (named := _key_of_label(label["name"].strip(" _"))):
            line = line[label.end() :]
            found[named].append("")
            if label["bullet"] or named in (DATE, "other", "goal"):
                item_key = named
            if not label["bullet"]:
                key = usual if item_key and line else named
        box = _BOX.regex.match(line) if (item_key or key) == PROSE else None
        boxed = "" if not box else "next_steps" if box[1] == " " else "done"
        found[boxed or item_key or key].append(line.removeprefix("> "))
    found[key].append("")


def _key_of_label(name: str) -> str:
    if _DATE_LABEL.regex.fullmatch(name):
        return DATE
    if _NOT_ABOUT_THE_WORK.regex.fullmatch(name):
        return "other"
    if _SUBJECT_LABEL.regex.fullmatch(name):
        return "goal"
    if _PROSE_LABEL.regex.fullmatch(name):
        return PROSE
    key = document.key_of(name) if len(name.split()) <= 4 else ""
    return PROSE if key == "description" else key
