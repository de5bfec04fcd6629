"""A markdown file as front matter, title and sections, whoever wrote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from vault_core.base import plaintext

FORMAT = 1
MAX_BYTES = 2 * 1024 * 1024

HEADINGS = {
    "goal": "Goal", "left_off": "Left off", "next_steps": "Next steps", "done": "Done",
    "decisions": "Decisions", "dead_ends": "Dead ends", "blockers": "Blockers",
    "files": "Files", "commits": "Commits",
    # Project pages
    "description": "Description", "stack": "Stack", "constraints": "Constraints",
    "earlier_goals": "Earlier goals",
}  # fmt: skip

# Headings as people and the predecessors' models word them. The first match wins.
_WORDINGS = {
    "dead_ends": r"dead.?ends?|(did not|didn.t) work|failed (attempts|approaches)",
    "constraints": r"constraints?|^do not do|^don.ts?$",
    "left_off": r"left.off|^(current )?(state|status)$|^in.progress$"
    r"|where (we|i|things) (are|am|stand|stopped)",
    "next_steps": r"next.steps?|^next\b|what.s next|open (questions|items|issues|threads)|^to.?dos?( list)?$"
    r"|follow.ups?|^(pending|remaining|outstanding|action items)|(not( yet)?|to be) done"
    r"|^(up next|tomorrow|(still|left) to.?do|what.s left)$|^to.?dos? (\(|for )",
    "decisions": r"decisions?",
    "blockers": r"blockers?|^blocked",
    "goal": r"^(current |session |project )?(goals?|objectives?)$",
    "done": r"\bdone$|what (we|i) did|accomplish|\bcompleted?$|^(session )?summary( of changes)?$"
    r"|^(key )?changes( made)?$|^what (happened|changed)$|^progress( so far| made)?$"
    r"|^what (we|i) (worked on|built|changed)$|^summary of (the )?(work|session)$",
    "files": r"^(changed |modified )?files( changed| modified| touched)?$",
    "commits": r"^commits$",
    "description": r"^description$|^what this is$",
    "stack": r"^(tech )?stack$",
}
_WORDING = [(key, re.compile(pattern)) for key, pattern in _WORDINGS.items()]
_KEYS = {heading: key for key, heading in HEADINGS.items()}
_FRONT = re.compile(r"\s*---[ \t]*\n(|.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\xa0\u3000]+(.*))?|\*\*([^*]{1,60})\*\*:?\s*")
_UNDERLINE = re.compile(r"(={3,}|-{3,})\s*")
_FEW_WORDS = re.compile(r"\w+(?: \w+)?")
_BOLD_LEVEL = 7


@dataclass
class Section:
    heading: str  # the whole line
    key: str  # one of HEADINGS, or empty
    body: str


@dataclass
class Document:
    front: str = ""
    title: str = ""
    preamble: str = ""
    sections: list[Section] = field(default_factory=list)
    above_title: str = ""

    def body(self, key: str) -> str:
        return "\n\n".join(section.body for section in self.sections if section.key == key)

    def section(self, key: str) -> Section | None:
        """The section that we write to: the one under our own heading, if several mean the same."""
        found = [section for section in self.sections if section.key == key]
        exact = [section for section in found if section.heading == f"## {HEADINGS[key]}"]
        return next(iter(exact or found), None)

    def put(self, key: str, body: str) -> None:
        """Replace a section, add it in its usual place, or with no body remove it."""
        if section := self.section(key):
            section.body = body
            self.sections = [other for other in self.sections if body or other is not section]
        elif body:
            later = list(HEADINGS)[list(HEADINGS).index(key) + 1 :]
            place = next(
                (i for i, other in enumerate(self.sections) if other.key in later), len(self.sections)
            )
            self.sections.insert(place, Section(f"## {HEADINGS[key]}", key, body))


def words_of(heading: str) -> str:
    """In lower case, and without the marks, number or emoji around them."""
    return re.sub(r"^[\W\d_]+", "", " ".join(heading[:80].split())).rstrip(" #:：*_").lower()


def key_of(heading: str, *, whole: bool = False) -> str:
    """With `whole`, the heading may hold no other words: "Done", and not "Login is done"."""
    if heading in _KEYS:
        return _KEYS[heading]
    words, matches = words_of(heading), re.Pattern.fullmatch if whole else re.Pattern.search
    return next((key for key, wording in _WORDING if matches(wording, words)), "")


def headings(lines: list[str], *, any_underlined: bool = False) -> Iterator[tuple[str, int, str]]:
    """Each line, with its depth and words if it is a heading. An underlined one comes with its underline.

    Dashes below unknown words may be only a rule. With `any_underlined`, a few such words are a heading too.
    """
    fenced, number = plaintext.fenced(lines), 0
    while number < len(lines):
        line, depth, words = lines[number], 0, ""
        below = lines[number + 1] if number + 1 < len(lines) else ""
        if number in fenced:
            pass
        elif heading := _HEADING.fullmatch(line):
            depth, words = len(heading[1] or "") or _BOLD_LEVEL, heading[2] or heading[3] or ""
        elif (
            line[:1].isalpha()
            and _UNDERLINE.fullmatch(below)
            and (below[0] == "=" or key_of(line) or (any_underlined and _FEW_WORDS.fullmatch(line)))
        ):
            line, depth, words, number = f"{line}\n{below}", 1 if below[0] == "=" else 2, line, number + 1
        yield line, depth, words.strip()
        number += 1


def split_front(text: str) -> tuple[str, str]:
    """The front matter, without its rules, and the rest."""
    front = _FRONT.match(text)
    return (front[1], text[front.end() :]) if front else ("", text)


def parse(text: str) -> Document:
    front, body = split_front(text)
    document = Document(front)
    bodies: list[list[str]] = [[]]
    level = _BOLD_LEVEL
    for line, depth, words in headings(body.split("\n")):
        if not depth:
            bodies[-1].append(line)
            continue
        key = key_of(words)
        names_section = not front and words.capitalize() in _KEYS
        # A deeper heading is part of its section, unless that section is only a wrapper.
        in_known = bool(document.sections and document.sections[-1].key)
        if depth == 1 and words and not (document.title or document.sections or names_section):
            document.title, document.above_title = words, "\n".join(bodies[0]).strip()
            bodies[0].clear()
        elif (key and not in_known) or depth <= max(2, level if key else min(level, 6)):
            document.sections.append(Section(line.rstrip(), key, ""))
            bodies.append([])
            level = depth
        else:
            bodies[-1].append(line)
    document.preamble, *rest = ("\n".join(lines).strip("\n").rstrip() for lines in bodies)
    for section, content in zip(document.sections, rest, strict=True):
        section.body = content
    return document


def render(document: Document) -> str:
    parts = [document.above_title, document.title and f"# {document.title}", document.preamble]
    for section in document.sections:
        parts += [section.heading, section.body]
    front = f"---\n{document.front}---\n" if document.front else ""
    return front + "\n\n".join(part for part in parts if part) + "\n"
