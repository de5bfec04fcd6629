"""What a note says when a person wrote it: with other headings, with labels, or with neither.

Notes are ordered by their dates and then by the numbers in their names, never by file times, which a clone or
a sync changes.
"""

import os
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from vault_core.notes import dates, document
from vault_core.notes.document import Document
from vault_core.redact.pattern import Pattern, Patterns

PROSE, DATE, _OTHER = "prose", "date", "other"

_LABEL = Pattern(
    r"(?P<bullet>\s*[-*+] +|\| )?[*_]{0,2}(?P<name>[^\W\d_][\w '’/;-]{1,30})[*_]{0,2}"
    r"(?::[*_]{0,2}(?:\s+|$)|：[*_]{0,2}\s*)"
)
_HEADING = Pattern(r"(#{1,6} |\*\*(?=[^*]+\*\*:?\s*$))(.{1,80})")
_BOX = Pattern(r"\s*[-*+] \[([ xX])\]")
# What a title may hold and still not say what the work was.
_FILLER = (
    r"(?=[a-f]*\d)[0-9a-f]{4,40}|\d+(?:st|nd|rd|th|[a-z])?"
    r"|(?:session|note|day|part|log|week)s?\d*|daily|dev(?:log)?|work(?:log)?|journal"
    r"|scratch(?:pad)?|wip|stand-?up|active|current|w\d\d"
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


def tidied(note: Document) -> Document:
    """The note in plain markdown, with a heading or label wherever its writer meant one."""
    from vault_core.notes import dialects  # a turn reads only our own notes, and has no need of it

    lines = dialects.plain_markdown(document.render(replace(note, front=""))).split("\n")
    marked = map(_with_heading_marked, lines, [*lines[1:], ""])
    return document.parse(
        "\n".join(["---", "---", *marked])
    )  # so that a rule at the top opens no front matter


def _with_heading_marked(line: str, below: str) -> str:
    """A heading gets our wording. A bare "NEXT", or an outline's "- Next" above its items, gets a colon."""
    if heading := _HEADING.regex.fullmatch(line):
        key = _meaning(heading[2])
        if key in document.HEADINGS and not line.startswith("# "):
            return f"{heading[1].replace('**', '## ')}{document.HEADINGS[key]}"
        return "" if line == "### Later" else line  # which in our own notes marks newer text
    words = line.strip().removeprefix("- ")
    has_items = len(below) - len(below.lstrip()) > len(line) - len(line.lstrip())
    may_be_heading = has_items if line.lstrip().startswith("- ") else line[:1].isalpha()
    is_bare = len(words) < 30 and words[-1:].isalpha() and not below.startswith(("--", "=="))
    if may_be_heading and is_bare and (_meaning(words) or document.key_of(words, whole=True)):
        return f"{line.rstrip()}:"
    return line


@cache
def _wordings() -> Patterns:
    return Patterns("headings", os.path.dirname(__file__), verbose=False)


def _meaning(heading: str) -> str:
    """The name of the row of headings.txt that it matches, or nothing."""
    wordings, words = _wordings(), document.words_of(heading)
    return next((key for key in wordings.sources if getattr(wordings, key).fullmatch(words)), "")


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
    """A tidied note's text by section key. Text that no heading or label explains is PROSE."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    # In a file headed "# TODO" the title is a section's heading.
    opening = document.key_of(note.title) if len(note.title.split()) == 1 else ""
    _sort_lines(note.above_title, PROSE, found)
    _sort_lines(note.preamble, opening or PROSE, found)
    for section in note.sections:
        key = section.key or _meaning(section.heading)
        if key != _OTHER:
            _sort_lines(section.body, PROSE if key in ("", "description") else key, found)
    return {key: "\n".join(lines).strip() for key, lines in found.items()}


def _sort_lines(body: str, usual: str, found: defaultdict[str, list[str]]) -> None:
    """A label such as "**Next:**" starts a part. One in a list item or a table's row covers only that."""
    key, item_key = usual, ""
    for line in body.split("\n"):
        if not line.startswith((" ", "\t")):
            item_key = ""
        label = _LABEL.regex.match(line)
        is_plain_item = label and label["bullet"] and usual != PROSE
        if label and not is_plain_item and (named := _key_of_label(label)):
            line = line[label.end() :]
            found[named].append("")
            if label["bullet"] or named in (DATE, _OTHER, "goal"):
                item_key = named
            if not label["bullet"]:
                key = usual if item_key and line else named
        elif line.startswith("#") and document.key_of(line, whole=True) == "next_steps":
            key = "next_steps"  # a subheading, often of what was done
        elif line.startswith("| "):
            line = "" if key == PROSE else f"- {line[2:]}"  # with no heading, a table is only data
        elif label and not label["bullet"]:
            found[key].append("")  # an unknown label still starts a new sentence
        box = _BOX.regex.match(line) if (item_key or key) in (PROSE, "done") else None
        boxed = "" if not box else "next_steps" if box[1] == " " else "done"
        found[boxed or item_key or key].append(line)
    found[key].append("")


def _key_of_label(label: re.Match[str]) -> str:
    name = label["name"].strip(" _")
    if name.lower() in ("when", "data"):  # the latter is Portuguese for a date, and English for much else
        return DATE if dates.parse(label.string) else ""
    key = _meaning(name) or (document.key_of(name) if len(name.split()) <= 4 else "")
    return PROSE if key == "description" else key
