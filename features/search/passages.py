"""A file as the index holds it: a few facts, and its text in short passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from vault_core.base import files, plaintext
from vault_core.notes import document, layout, markdown, properties
from vault_core.notes.document import Document
from vault_core.notes.summarise import date_and_title
from vault_core.scope.checkout import TRUNKS
from vault_features import narration
from vault_features.search import sections
from vault_features.search.sections import Passage

_PASSAGE_CHARS, _WHOLE_CHARS = 400, 1000  # in a note: what is matched, and what is shown
_SPOKEN_CHARS, _JOINED_CHARS = 700, 300  # in a conversation: one paragraph, and several short ones
_SHORT_PASSAGE, _REQUEST_CHARS, _SHORT_REQUEST = 150, 200, 30
_PIECE = re.compile(r"\s*(.{1,400}$|.{150,400}(?:[.!?](?=\s)|[。！？])|.{150,400}(?=\s)|.{1,400})")
_SPEAKER = re.compile(r"## (User|Claude)(?:, (\d{4}-\d\d-\d\d) .*)?")
_SPOKEN_HEADING = re.compile(r"\*\*([^*]{1,150})\*\*|#{1,6} (.{1,150})")
_BOLD = re.compile(r"(?<![\w*/`])\*\*(?=\S)([^*]{1,300})\*\*(?![\w*/])")
_SAYS_NOTHING = re.compile(r"[\s|:\\-]*|```+\w*|Co-Authored-By:.*|.*─{10}.*", re.IGNORECASE)
_MAY_NARRATE = re.compile(r"[Ll]et me |I'll |^Now ")
_SUBHEADING = re.compile(r"^#{1,6}[ \t]+(?:Later$)?", re.MULTILINE)
_PROJECT_LINK = re.compile(r"^Project: \[\[projects/([^\n|\]]*)[^\n]*\]\]$", re.MULTILINE)


@dataclass
class Entry:
    title: str
    date: str
    passages: list[Passage]  # the weightiest first
    session: str = ""
    project: str = ""
    author: str = ""
    branch: str = ""
    updated: float = 0
    is_transcript: bool = False
    note: str = ""  # the path of a conversation's note
    is_private: bool = False  # a conversation that was not shared along with its note


def read(vault: Path, path: str) -> Entry:
    is_import = f"/{layout.IMPORTED}/" in path
    limit = sections.MAX_TRANSCRIPT_BYTES if is_import else document.MAX_BYTES
    text = layout.read_text(vault, path, limit)
    note = document.parse(text)
    front = properties.read(note.front)
    moment, title = date_and_title(note, front, path)
    link = _PROJECT_LINK.search(note.preamble)
    labels = [
        front.author,
        "" if front.branch in TRUNKS else front.branch,
        "" if front.session_id else path.rpartition("/")[2][:-3],
        *(tag for tag in front.tags if tag not in ("session", "chat-import") and tag[:8] != "project-"),
    ]
    passages = [
        Passage(sections.TITLE, title),
        Passage(sections.PROPERTIES, " ".join(labels)),
        *(_spoken(text) if is_import else _written(note)),
    ]
    return Entry(
        session=front.session_id,
        project=front.project.strip("[]").partition("|")[0].rpartition("/")[2] or (link[1] if link else ""),
        author=front.author[:80],
        branch=front.branch[:250],
        date=moment.date().isoformat() if moment else "",
        updated=moment.timestamp() if moment else 0,
        title=title,
        is_transcript=is_import,
        passages=sorted(passages, key=lambda passage: -sections.weight(passage.section)),
    )


def of_conversation(file: str, note: Entry) -> Entry:
    """It has its note's title, date, author and branch."""
    passages = [Passage(sections.TITLE, note.title), *_spoken(files.read_text(file))]
    return replace(note, is_transcript=True, passages=passages)


def _written(note: Document) -> Iterator[Passage]:
    yield from _packed(_pieces("", _PROJECT_LINK.sub("", f"{note.above_title}\n\n{note.preamble}")))
    for section in note.sections:
        if section.key == "files":
            yield from _packed(_pieces(section.key, section.body))
        elif section.key:
            yield from _pieces(section.key, section.body)
        else:
            heading = section.heading.strip("#* :")[:200]
            lead = [Passage(heading, f"{heading}:", whole=f"{heading}:")] if heading else []
            yield from _packed([*lead, *_pieces(heading, section.body)])


def _pieces(section: str, body: str) -> list[Passage]:
    """Each item or paragraph. A long one is matched a few sentences at a time, and still shown whole."""
    return [
        Passage(section, piece, whole=item if len(item) <= _WHOLE_CHARS else piece)
        for item in markdown.items(_SUBHEADING.sub("\n", body))
        for piece in _cut(item, _PASSAGE_CHARS)
    ]


def _cut(text: str, most: int) -> list[str]:
    return [text] if len(text) <= most else _PIECE.findall(text)


def _packed(pieces: list[Passage]) -> list[Passage]:
    """In free text, short neighbours belong together."""
    packed: list[Passage] = []
    for piece in pieces:
        if packed and len(packed[-1].text) + len(piece.text) < _PASSAGE_CHARS:
            packed[-1].text += f" {piece.text}"
            if piece.whole == piece.text or not packed[-1].whole.endswith(piece.whole):
                packed[-1].whole += f"\n{piece.whole}"
        else:
            packed.append(piece)
    return packed


def _spoken(transcript: str) -> list[Passage]:
    """Neighbouring lines of one speaker under one heading, in short passages, so that more can be shown."""
    lines = transcript.split("\n")
    start = len(lines) - document.split_front(transcript)[1].count("\n")  # the line after the front matter
    code = plaintext.fenced(lines)
    passages: list[Passage] = []
    speaker = day = heading = request = asked = ""
    is_open = False  # whether the last passage may take more
    for number, line in enumerate(lines[start - 1 :], start):
        is_code = number - 1 in code
        if not is_code and (turn := _SPEAKER.fullmatch(line)):
            request = asked if len(asked) > _SHORT_REQUEST else request or asked  # "yes" says too little
            speaker, day, heading, asked, is_open = turn[1], turn[2] or day, "", "", False
            continue
        if _SAYS_NOTHING.fullmatch(line) or (line.startswith("# ") and not (speaker or passages)):
            continue
        text = line.strip() if is_code else _without_narration(markdown.unescape(line.strip()), speaker)
        if not is_code:
            text = _BOLD.sub(r"\1", text)
        if speaker == "User" and len(asked) < _REQUEST_CHARS:
            asked = f"{asked} {text[:_REQUEST_CHARS]}".strip()
        if not is_code and (named := _SPOKEN_HEADING.fullmatch(line)):
            text = heading = markdown.unescape(named[1] or named[2]).rstrip(":") + ":"
            is_open = is_open and len(passages[-1].text) < _SHORT_PASSAGE
        # Code and wrapped lines carry on from the line before, so a passage avoids ending there.
        room = _SPOKEN_CHARS if is_code or line[0].islower() or line[0] == " " else _JOINED_CHARS
        for index, piece in enumerate(_cut(text, _SPOKEN_CHARS) if text else ()):
            if is_open and len(passages[-1].text) + len(piece) < room:
                passages[-1].text += f" {piece}" if index else f"\n{piece}"
                continue
            opening = piece if piece == heading else f"{heading} {piece}".strip()
            replies_to = request if speaker == "Claude" and not heading else ""
            passages.append(Passage("", opening, number, speaker, day, replies_to))
            is_open = True
    return passages


def _without_narration(line: str, speaker: str) -> str:
    if speaker != "Claude" or not _MAY_NARRATE.search(line):
        return line
    return "".join(narration.remove([line]))
