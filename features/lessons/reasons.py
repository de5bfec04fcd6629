"""Picks, for each file, the latest decision or dead end that is about it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vault_core.base import plaintext
from vault_core.notes.summary import Summary

_FILE_NAME = re.compile(r"(?<![\w./@-])(?:\./)?((?:[\w.@-]+/)*[\w.-]*\w\.[A-Za-z]\w{0,9})(?![\w/-])")
# Opened for every kind of work, so a past reason seldom bears on this one.
_ABOUT_EVERYTHING = re.compile(
    r"(?i)(?:readme|changelog|claude|agents|todo|release-?notes)\.md|package\.json"
)
# These tell of a bug or a change that is over and done with, and do not bear on the next one.
_IS_A_REPORT = re.compile(
    r"(?i)\.\w+`?:\d|\blines? \d|root cause|previously|silently|\bfixed\b"
    r"|^(?:\w+: )?(?:fix|add|remove|update)"
)
# A draft also files the causes of bugs under dead ends. A real one tells of an attempt, or of a lasting trap.
_IS_A_WARNING = re.compile(
    r"(?i)\b(?:tried|trying|attempt\w*|revert\w*|abandon\w*|gave up|did(?: not|n't) (?:work|help)|not being"
    r"|can(?:not|'t)|fail(?:s|ed)|breaks|broke|made|deadlock\w*|too \w+|must|never)\b"
)
_IS_A_CHOICE = re.compile(r"(?i)(?:I |we )?(?:chose|decided|went with|opted|kept) .{1,300} because ")
_LEAST_WORDS = 4
_SUBJECT = 140  # a file that is first named after this many characters is named in passing


@dataclass(frozen=True)
class Reason:
    file: str
    label: str
    text: str
    note: Summary


def by_file(notes: Iterable[Summary]) -> list[Reason]:
    """`notes` are newest first."""
    latest: dict[str, Reason] = {}
    for note in notes:
        for reason in _reasons_in(note):
            latest.setdefault(reason.file, reason)
    return list(latest.values())


def _reasons_in(note: Summary) -> Iterator[Reason]:
    dead_ends = list(filter(_IS_A_WARNING.search, note.dead_ends))
    # A draft says each thing once, so a choice may stand among what was done.
    said = [*note.done, *map(str.strip, plaintext.sentences(note.left_off))]
    decisions = [*filter(_IS_A_CHOICE.match, said), *note.decisions]
    for label, texts in (("Decision", decisions), ("Dead end", dead_ends)):
        for text in reversed(texts):
            names = list(_FILE_NAME.finditer(text[:1000]))
            if len(names) <= 3 and len(text.split()) >= _LEAST_WORDS and not _IS_A_REPORT.search(text):
                files = (_file_meant(name[1], note.files) for name in names if name.start() < _SUBJECT)
                yield from (Reason(file, label, text, note) for file in files if file)


def _file_meant(name: str, changed: list[str]) -> str:
    """The one file of the session that has this name. Any other name is taken as a path from the root."""
    if _ABOUT_EVERYTHING.fullmatch(name.rpartition("/")[2]):
        return ""
    matches = [file for file in changed if f"/{file}".endswith(f"/{name}")]
    if len(matches) > 1:
        return name if name in matches else ""
    return matches[0] if matches else name
