"""Checks the model's answer against the lines that it cites, and makes a note of what holds."""

import dataclasses
import re
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from vault_core.notes.draft import Draft
from vault_core.redact.hidden import Hidden
from vault_features.lessons import matching, safety, signatures
from vault_features.lessons.lesson import LONGEST_RULE, Lesson
from vault_features.polish import grounding, lines
from vault_features.polish.digest import Digest
from vault_features.polish.prompt import SECTIONS

LONGEST_TITLE, LONGEST_SENTENCE = 120, 500

_CITATION = re.compile(r" [\[(](?:lines? )?\d[\d, –-]*[\])](?=[.。]?$)")


class Dropped(NamedTuple):
    text: str  # redacted
    reason: str


class Checked(NamedTuple):
    note: Draft | None  # None when no sentence held, so that the draft stands
    dropped: list[Dropped]


class _Sentence(BaseModel):
    text: str
    lines: list[int] = []


def check(answer: object, digest: Digest, draft: Draft, hidden: Hidden) -> Checked:
    """Files, commits, status and dates stay the draft's, as does a section whose sentences all fail."""
    given = answer if isinstance(answer, dict) else {}
    dropped: list[Dropped] = []
    written: dict[str, Any] = {}
    seen: set[str] = set()
    for section, most in SECTIONS.items():
        items = given.get(section) or []
        kept = []
        for item in items if isinstance(items, list) else [items]:
            text, fault = _judge(item, digest, hidden)
            if fault:
                dropped.append(Dropped(text, fault))
            elif text not in seen:
                seen.add(text)
                kept.append(text)
        if isinstance(getattr(draft, section), str):
            written[section] = " ".join(kept[:most]) or getattr(draft, section)
        elif kept or not items:
            written[section] = kept[:most]
    if not seen:
        return Checked(None, dropped)
    if isinstance(given.get("title"), str):
        title = _clean(given["title"], hidden).rstrip(".")
        if fault := _fault(title, list(digest.lines.values()), LONGEST_TITLE):
            dropped.append(Dropped(title, fault))
        else:
            written["title"] = title
    return Checked(dataclasses.replace(draft, **written), dropped)


def lessons(answer: object, digest: Digest, hidden: Hidden) -> list[Lesson]:
    """The rules and fixes that it proposes. A fix must pass the checks of one that was mined."""
    given = answer if isinstance(answer, dict) else {}
    proposed = []
    for kind in ("rules", "fixes"):
        for item in given[kind][:2] if isinstance(given.get(kind), list) else ():
            text, fault = _judge(item, digest, hidden)
            if fault or len(text) > LONGEST_RULE:
                continue
            if kind == "rules":
                proposed.append(Lesson(text, source="polish"))
            elif (error := _cited_error(item, digest)) and safety.is_safe(text):
                proposed.append(Lesson(text, error, "polish"))
    return proposed


def _cited_error(item: dict[str, Any], digest: Digest) -> str:
    error = matching.plain(words) if isinstance(words := item.get("error"), str) else ""
    cited = (matching.plain(digest.lines.get(number, "")) for number in _Sentence(**item).lines)
    return signatures.signature(error) if any(error in line for line in cited) else ""


def _judge(item: object, digest: Digest, hidden: Hidden) -> tuple[str, str]:
    """The sentence, and what is wrong with it."""
    try:
        sentence = _Sentence.model_validate(item)
    except ValidationError:
        return "", "it is not a sentence with its lines"
    text = _clean(sentence.text, hidden)
    if (citation := _CITATION.search(text)) and _repeats(citation[0], sentence.lines):
        text = text[: citation.start()] + text[citation.end() :]
    cited = [digest.lines[number] for number in set(sentence.lines) if number in digest.lines]
    return text, _fault(text, cited, LONGEST_SENTENCE)


def _repeats(citation: str, cited: list[int]) -> bool:
    return set(re.findall(r"\d+", citation)) <= set(map(str, cited))


def _clean(text: str, hidden: Hidden) -> str:
    return lines.one_line(lines.redacted(text.replace("\\@", "@"), hidden), hidden)


def _fault(text: str, cited: list[str], longest: int) -> str:
    if not any(map(str.isalpha, text)):
        return "it is empty"
    if len(text) > longest:
        return f"it is longer than {longest} characters"
    if not cited:
        return "it cites no line"
    if missing := grounding.unsupported(text, "\n".join(cited)):
        return f"its lines do not have {', '.join(missing)}"
    return ""
