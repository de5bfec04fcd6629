"""Merges a draft into a note, and a manual save into both, without overwriting what a person wrote.

The `drafted` property holds a fingerprint of each section's drafted part. Once a part no longer matches, it
is the person's, and only items that they have not yet seen are added, under a "Later" heading.
"""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, field

from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import front_matter, markdown, properties
from vault_core.notes.authors import NOBODY, Author
from vault_core.notes.document import FORMAT, Document
from vault_core.notes.draft import WORDS, Draft

PARTS = (*WORDS, "files", "commits")
SECTIONS = PARTS[1:]  # all but the title
QUESTION_TAG = "question"
LATER = "### Later"
_UNTITLED = re.compile(r"Session \d{4}-\d\d-\d\d")  # what a note that was only saved is called
_OUR_PROPERTIES = (
    "format", "session_id", "project", "author", "author_id", "branch", "commit", "started", "updated",
    "status", "drafted", "full_transcript",
)  # fmt: skip
_PROSE = ("title", "goal", "left_off")
_CUMULATIVE = ("done", "decisions", "dead_ends", "files", "commits")
_PROJECT_LINK = re.compile(r"^Project: \[\[[^\n]*\]\]$", re.MULTILINE)
_MAX_DISMISSED = 400


class Seen(Struct):
    """Fingerprints of drafted items, by section: those in the note now, and those a person took over."""

    offered: dict[str, list[str]] = field(default_factory=dict)
    dismissed: dict[str, list[str]] = field(default_factory=dict)

    def dismiss(self, key: str) -> None:
        if offered := self.offered.pop(key, None):
            self.dismissed[key] = [*self.dismissed.get(key, []), *offered][-_MAX_DISMISSED:]


def _fingerprint(body: str) -> str:
    """Blind to what editors change by themselves: blank lines, spaces at line ends, the bullet sign."""
    lines = (re.sub(r"^[*+] ", "- ", " ".join(line.split())) for line in body.splitlines())
    return hashlib.sha256("\n".join(filter(None, lines)).encode(errors="replace")).hexdigest()[:8]


def _fingerprints(note: Document) -> dict[str, str]:
    return dict(entry.partition(" ")[::2] for entry in properties.read(note.front).drafted)


def _record(note: Document, fingerprints: dict[str, str], facts: Mapping[str, object]) -> None:
    drafted = [f"{key} {fingerprints[key]}" for key in PARTS if key in fingerprints]
    note.front = front_matter.update(note.front, {**facts, "drafted": drafted})


def _get(note: Document, key: str) -> str:
    if key == "title":
        return note.title
    return section.body if (section := note.section(key)) else ""


def _put(note: Document, key: str, body: str) -> None:
    if key == "title":
        note.title = body
    else:
        note.put(key, body)


def _split(body: str, fingerprint: str | None) -> tuple[str, bool]:
    """The person's part of a section, and whether the drafted part is still as it was."""
    if _fingerprint(body) == fingerprint:
        return "", True
    own, found, later = body.rpartition(LATER)
    return (own.rstrip(), True) if found and _fingerprint(later) == fingerprint else (body, False)


def _joined(own: str, drafted: str) -> str:
    return f"{own}\n\n{LATER}\n\n{drafted}" if own and drafted else own or drafted


def _lines(draft: Draft, key: str) -> list[str]:
    value: str | list[str] = getattr(draft, key)
    if isinstance(value, str):
        return [markdown.escape(value)] if value.strip() else []
    if key == "commits":
        parts = (commit.partition(" ") for commit in value)
        return [f"{markdown.code(short)} {markdown.escape(subject)}".strip() for short, _, subject in parts]
    return [(markdown.code if key == "files" else markdown.escape)(item) for item in value if item.strip()]


def _unseen(lines: list[str], present: str, dismissed: Sequence[str]) -> list[str]:
    return [line for line in lines if line not in present and _fingerprint(line) not in dismissed]


def _as_text(lines: list[str], key: str) -> str:
    return "".join(lines) if key in _PROSE else markdown.bullets(lines)


def project_link(project: str) -> str:
    return f"Project: [[projects/{project}|{project}]]"


def set_project(note: Document, project: str) -> None:
    note.preamble = _PROJECT_LINK.sub(lambda _: project_link(project), note.preamble)
    if "project" in front_matter.read(note.front):
        note.front = front_matter.update(note.front, {"project": project})


def blank(session_id: str, project: str) -> Document:
    front = front_matter.update("", {"format": FORMAT, "session_id": session_id, "project": project})
    return Document(front, preamble=project_link(project))


def merge(
    note: Document,
    draft: Draft,
    seen: Seen,
    *,
    later: Draft | None = None,
    author: Author = NOBODY,
    commit: str = "",
) -> None:
    """Bring the note up to date with the draft. Changes `note` and `seen`.

    `later` is a draft of the turns since a model wrote `draft`'s words, and goes below them.
    """
    before, fingerprints = properties.read(note.front), _fingerprints(note)
    if before.format > FORMAT:
        raise VaultlineError("the note is from a newer Vaultline", "upgrade Vaultline")
    has_own_text = False
    for key in PARTS:
        own, intact = _split(_get(note, key), fingerprints.pop(key, None))
        if not intact:
            seen.dismiss(key)
        has_own_text |= bool(own) and key != "title"
        dismissed = seen.dismissed.get(key, ())
        lines = _unseen(_lines(draft, key), own, dismissed)
        added = _lines(later, key) if later and key in WORDS and key != "title" else []
        added = _unseen(added, "\n".join([own, *lines]), dismissed)
        if own and key in ("title", "goal"):
            lines, added = [], []
        elif own:  # a section has one "Later" heading
            lines, added = (added or lines) if key in _PROSE else lines + added, []
        seen.offered[key] = [_fingerprint(line) for line in lines + added]
        part = _joined(_as_text(lines, key), _as_text(added, key))
        if part:
            fingerprints[key] = _fingerprint(part)
        _put(note, key, _joined(own, part))
    tags = [tag for tag in before.tags or ["session"] if tag != QUESTION_TAG]
    saved_since = has_own_text and before.updated and draft.updated and before.updated > draft.updated
    if before.author or before.author_id:
        author = Author(before.author, before.author_id)
    facts = {
        "author": author.name,
        "author_id": author.id,
        "branch": draft.branch or before.branch,
        "commit": commit or before.commit,
        "started": before.started or draft.started,
        "updated": before.updated if saved_since else draft.updated or before.updated,
        "status": before.status if saved_since else draft.status,
        "tags": tags if draft.substantial or has_own_text else [*tags, QUESTION_TAG],
    }
    _record(note, fingerprints, facts)


def save(note: Document, words: Document, seen: Seen, facts: Mapping[str, object]) -> None:
    """Put a person's own words in. They replace where things stand, and add to what has happened."""
    fingerprints = _fingerprints(note)
    for key in PARTS:
        body = words.title if key == "title" else words.body(key)
        if key == "left_off":
            body = "\n\n".join(filter(None, (words.above_title, words.preamble, body)))
        if not body:
            continue
        own, _ = _split(_get(note, key), fingerprints.pop(key, None))
        seen.dismiss(key)
        _put(note, key, _extended(own, body) if key in _CUMULATIVE else body)
    for section in (section for section in words.sections if section.key not in SECTIONS and section.body):
        if same := next((old for old in note.sections if old.heading == section.heading), None):
            same.body = _extended(same.body, section.body)
        else:
            note.sections.append(section)
    tags = [tag for tag in properties.read(note.front).tags if tag != QUESTION_TAG]
    _record(note, fingerprints, {**facts, "tags": tags})


def _extended(old: str, new: str) -> str:
    known = set(old.splitlines())
    added = (line for line in new.splitlines() if line not in known or not line.startswith(("- ", "* ")))
    return old if new in old else "\n".join([old, *added]).strip()


def own_parts(note: Document) -> dict[str, str]:
    """What a person wrote or saved, by section key, or by heading for sections of their own."""
    fingerprints = _fingerprints(note)
    parts = {key: _split(_get(note, key), fingerprints.get(key))[0] for key in PARTS}
    parts["preamble"] = _PROJECT_LINK.sub("", f"{note.above_title}\n{note.preamble}").strip()
    for section in note.sections:
        if section.key not in SECTIONS or section is not note.section(section.key):
            parts[section.heading] = f"{parts.get(section.heading, '')}\n{section.heading}\n{section.body}"
    return {key: text for key, text in parts.items() if text}


def preview(draft: Draft, session_id: str, project: str) -> str:
    note = blank(session_id, project)
    merge(note, draft, Seen())
    return documents.render(note)


def reword(note: Document, drafted_part: Callable[[str], str], typed_part: Callable[[str], str]) -> None:
    """Change the note's text, so that what was drafted still counts as drafted."""
    fingerprints = _fingerprints(note)
    ours = [note.section(key) for key in SECTIONS]
    for section in note.sections:
        if not any(section is other for other in ours):
            section.heading, section.body = typed_part(section.heading), typed_part(section.body)
    note.above_title = typed_part(note.above_title)
    lines = note.preamble.split("\n")
    note.preamble = "\n".join(line if _PROJECT_LINK.fullmatch(line) else typed_part(line) for line in lines)
    for key in PARTS:
        own, intact = _split(body := _get(note, key), fingerprints.pop(key, None))
        part = drafted_part(body.rpartition(LATER)[2].strip() if own else body) if intact else ""
        if part:
            fingerprints[key] = _fingerprint(part)
        _put(note, key, _joined(typed_part(own), part))
    if properties.read(note.front).drafted:
        _record(note, fingerprints, {})


def typed_text(note: Document, remaining: Document) -> Document | None:
    """What a person wrote in the note that `remaining` lacks, as a document of its own."""
    safe = own_parts(remaining)
    parts = {key: text for key, text in own_parts(note).items() if text not in safe.get(key, "")}
    if _UNTITLED.fullmatch(parts.get("title", "")):
        del parts["title"]
    front = _typed_properties(note)
    if not parts and front in ("", _typed_properties(remaining)):
        return None
    words = Document(front, parts.pop("title", ""), parts.pop("preamble", ""))
    for key, text in parts.items():
        heading = f"## {documents.HEADINGS[key]}" if key in documents.HEADINGS else ""
        words.sections.append(documents.Section(heading, "", text.strip()))
    return words


def _typed_properties(note: Document) -> str:
    tags = [tag for tag in properties.read(note.front).tags if tag not in ("session", QUESTION_TAG)]
    return front_matter.update(note.front, {**dict.fromkeys(_OUR_PROPERTIES), "tags": tags})
