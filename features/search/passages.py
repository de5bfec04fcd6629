"""A file of the vault as the index holds it: a few facts, and its text in short passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from vault_core.base import files
from vault_core.notes import document, layout, markdown, properties
from vault_core.notes.document import Document
from vault_core.notes.summarise import date_and_title
from vault_core.scope.checkout import TRUNKS
from vault_features.search import sections

MAX_TRANSCRIPT_BYTES = 32 * 1024 * 1024
_PASSAGE_CHARS = 400
_PIECE = re.compile(r"\s*(.{1,400}$|.{150,400}(?:[.!?](?=\s)|[。！？])|.{150,400}(?=\s)|.{1,400})")
_SUBHEADING = re.compile(r"^#{1,6}[ \t]+(?:Later$)?", re.MULTILINE)
_PROJECT_LINK = re.compile(r"^Project: \[\[projects/([^\n|\]]*)[^\n]*\]\]$", re.MULTILINE)


@dataclass
class Entry:
    session: str
    project: str
    author: str
    branch: str
    date: str
    updated: float
    title: str
    is_transcript: bool
    passages: list[tuple[str, str]]  # section and text, the weightiest first


def read(vault: Path, path: str) -> Entry:
    is_import = f"/{layout.IMPORTED}/" in path
    data = layout.read(vault, path, MAX_TRANSCRIPT_BYTES if is_import else document.MAX_BYTES)
    note = document.parse(files.decode(data or b"").replace("\0", " "))
    front = properties.read(note.front)
    name = path.rpartition("/")[2][:-3]
    moment, title = date_and_title(note, front, path)
    link = _PROJECT_LINK.search(note.preamble)
    tags = [tag for tag in front.tags if tag not in ("session", "chat-import") and tag[:8] != "project-"]
    labels = [front.author, front.branch * (front.branch not in TRUNKS), name * (not front.session_id), *tags]
    passages = [(sections.TITLE, title), (sections.PROPERTIES, " ".join(labels)), *_passages(note, is_import)]
    return Entry(
        session=front.session_id,
        project=front.project.strip("[]").partition("|")[0].rpartition("/")[2] or (link[1] if link else ""),
        author=front.author[:80],
        branch=front.branch[:250],
        date=moment.date().isoformat() if moment else "",
        updated=moment.timestamp() if moment else 0,
        title=title,
        is_transcript=is_import,
        passages=sorted(passages, key=lambda passage: -sections.weight(passage[0])),
    )


def _passages(note: Document, is_transcript: bool) -> Iterator[tuple[str, str]]:
    opening = _PROJECT_LINK.sub("", f"{note.above_title}\n\n{note.preamble}")
    yield from (("", text) for text in _packed(_pieces(opening)))
    for section in note.sections:
        pieces = _pieces(section.body)
        if section.key in ("", "files") or is_transcript:
            heading = "" if is_transcript else section.heading.strip("#* :")[:200]
            lead = [f"{heading}:"] if heading and not section.key else []
            yield from ((section.key or heading, text) for text in _packed([*lead, *pieces]))
        else:
            yield from ((section.key, text) for text in pieces)


def _pieces(body: str) -> list[str]:
    """Each item or paragraph, with long ones cut at sentences."""
    items = markdown.items(_SUBHEADING.sub("\n", body))
    return [
        part for item in items for part in ([item] if len(item) <= _PASSAGE_CHARS else _PIECE.findall(item))
    ]


def _packed(pieces: list[str]) -> list[str]:
    """In free text, short neighbours belong together."""
    packed: list[str] = []
    for piece in pieces:
        if packed and len(packed[-1]) + len(piece) < _PASSAGE_CHARS:
            packed[-1] += f" {piece}"
        else:
            packed.append(piece)
    return packed
