"""Reads any note, ours or not, into a summary."""

import os
import re
from datetime import datetime

from vault_core.notes import dates, drafted, markdown, properties
from vault_core.notes.document import Document
from vault_core.notes.properties import Properties
from vault_core.notes.summary import Summary

MAX_ITEMS, MAX_ITEM_CHARS = 200, 2000


def _items(body: str, *, ticked: bool = True) -> list[str]:
    return [item[:MAX_ITEM_CHARS] for item in markdown.items(body, ticked=ticked)[:MAX_ITEMS]] if body else []


def _sentences(body: str) -> str:
    items = _items(body)
    joined = "".join(
        item + (" " if item.endswith((".", ":", "。", "!", "?")) else "; ") for item in items[:-1]
    )
    return (joined + "".join(items[-1:]))[:MAX_ITEM_CHARS]


def date_and_title(note: Document, front: Properties, path: str) -> tuple[datetime | None, str]:
    """A note by hand may have them only in its file's name."""
    name = os.path.basename(path)[: -len(".md")]
    moment = front.updated or front.started or dates.parse(name) or dates.parse(note.title)
    return moment, (markdown.unescape(note.title) or front.title or name)[:200]


def summarise(note: Document, path: str, project: str) -> Summary:
    front = properties.read(note.front)
    moment, title = date_and_title(note, front, path)
    left_off = note.body("left_off").rpartition(drafted.LATER)[2]
    if not any(section.key for section in note.sections):
        left_off = "\n\n".join(text for key, text in drafted.own_parts(note).items() if key != "title")
    steps = reversed(note.body("next_steps").split(drafted.LATER))
    is_drafted = any(not entry.startswith("title") for entry in front.drafted)
    # Old notes by hand and from other tools list steps that nobody would ever tick.
    is_ours = front.session_id and "format:" in note.front and "ck" not in front.tags
    saved = drafted.own_parts(note).get("next_steps", "") if is_ours and note.body("next_steps") else ""
    return Summary(
        path=path,
        project=project,
        session_id=front.session_id,
        author=front.author[:80],
        author_id=front.author_id[:64].lower(),
        branch=front.branch[:250],
        commit=front.commit if re.fullmatch(r"[0-9a-f]{7,64}", front.commit) else "",
        started=(front.started or moment).timestamp() if moment else 0,
        updated=moment.timestamp() if moment else 0,
        date=moment.date().isoformat() if moment else "",
        status=front.status.lower()[:20],
        substantial=drafted.QUESTION_TAG not in front.tags,
        is_addition=not (left_off or is_drafted or any(map(note.body, ("done", "files", "commits")))),
        title=title,
        goal=_sentences(note.body("goal")),
        left_off=_sentences(left_off),
        next_steps=[step for part in steps for step in _items(part, ticked=False)],
        saved_steps=_items(saved, ticked=False),
        ticked=[line for line, is_ticked in markdown.blocks(note.body("next_steps")) if is_ticked],
        done=_items(note.body("done")),
        decisions=_items(note.body("decisions")),
        dead_ends=_items(note.body("dead_ends")),
        blockers=_items(note.body("blockers"), ticked=False),
        files=[item.split("`")[1] if item.startswith("`") else item for item in _items(note.body("files"))],
        commits=[
            item.replace("`", "", 2) if item[0] == "`" else item for item in _items(note.body("commits"))
        ],
    )
