"""One lesson, and its markdown file."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Literal

from vault_core.base import plaintext
from vault_core.notes import document, front_matter, markdown
from vault_core.redact import redact

LONGEST_RULE = 300

Status = Literal["active", "proposed", "retired", "dismissed"]


@dataclass
class Lesson:
    text: str
    error: str = ""  # the signature of a fix's error; a rule has none
    source: str = ""  # session, built-in, user, claude, prompt, polish, page or team
    date: str = ""
    author: str = ""  # of one that was shared
    sessions: list[str] = field(default_factory=list)  # that taught it

    # These are not in its file. The library fills them in.
    path: str = ""
    status: Status = "proposed"
    is_own: bool = False  # its file is among the user's private lessons
    readers: str = ""  # the team vault whose sessions may see it, or `*` for any
    shared_copies: list[str] = field(default_factory=list)  # paths in the team vault
    met_in: list[str] = field(default_factory=list)  # the sessions that had its error, oldest first
    age: int = 0  # the project's sessions since the last of those

    @property
    def kind(self) -> str:
        return "fix" if self.error else "rule"

    @property
    def is_private(self) -> bool:
        return not self.readers

    @property
    def hash(self) -> str:
        """Consent is given to this, so a lesson whose words change is another lesson."""
        return hashlib.sha256(f"{self.error}\n{self.text}".encode(errors="replace")).hexdigest()[:32]

    @property
    def likeness(self) -> str:
        """A dismissal is kept by this too, so that a full stop or an afterthought does not undo it."""
        text = self.text.partition(". ")[0] if self.error else self.text
        return Lesson(text.lower().rstrip(".!"), self.error.lower()).hash

    @property
    def id(self) -> str:
        return self.hash[:12]

    @property
    def name(self) -> str:
        return "-".join([*re.findall(r"[a-z0-9]{1,20}", self.text.lower())[:6], self.id])


def one_line(text: str) -> str:
    return " ".join(plaintext.visible(text).split()).lstrip("•◦▪–—・ ")


def _words_of(body: str) -> str:
    """Without the headings and bullets that a person may have typed."""
    *first, last = [line for line, _ in markdown.blocks(body)] or [body.lstrip("# \n")]
    lines = [line if line.endswith((".", "!", ":", ";")) else f"{line};" for line in first]
    return markdown.unescape(one_line(" ".join([*lines, last])))


def parse(content: str) -> Lesson:
    front, body = document.split_front(content)
    values = front_matter.read(front.replace("\xa0", " "))  # as pasted from a web page
    error, source, date, author = (
        one_line(value) if isinstance(value := values.get(key), str) else ""
        for key in ("error", "source", "date", "author")
    )
    sessions = values.get("sessions")
    text, error = redact(_words_of(body)), redact(error)
    return Lesson(text, error, source, date[:10], author, sessions if isinstance(sessions, list) else [])


def render(lesson: Lesson) -> str:
    keys = ("kind", "error", "source", "date", "author", "sessions")
    front = front_matter.update("", {key: getattr(lesson, key) for key in keys})
    return f"---\n{front}---\n{markdown.escape(lesson.text)}\n"


def with_sessions(content: str, sessions: list[str]) -> str:
    """The file with other evidence, and all else as it was typed."""
    front, body = document.split_front(content)
    return f"---\n{front_matter.update(front, {'sessions': sessions})}---\n{body}"
