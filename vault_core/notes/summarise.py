"""Reads any note, ours or not, into a summary."""

import os
import re
from datetime import datetime

from vault_core.notes import by_hand, dates, drafted, markdown, outline, properties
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


def _name(path: str) -> str:
    return os.path.basename(path)[: -len(".md")]


def date_and_title(
    note: Document, front: Properties, path: str, blocks: list[outline.Block] | None = None
) -> tuple[datetime | None, str]:
    """A note by hand may have them only in its file's name, its folders or its text.

    `blocks` are its outline, if the caller has read that already.
    """
    moment = (
        front.updated
        or front.started
        or dates.parse(_name(path))
        or dates.parse(note.title)
        or dates.parse(path.split("/", 2)[-1])
        or dates.parse(by_hand.parts(blocks or outline.read(note)[1]).get(outline.DATE, ""))
    )
    return moment, (markdown.unescape(note.title) or front.title or _name(path))[:200]


def _our_parts(note: Document) -> dict[str, str]:
    parts = {key: note.body(key) for key in drafted.SECTIONS}
    if not any(section.key for section in note.sections):
        parts["left_off"] = "\n\n".join(
            text for key, text in drafted.own_parts(note).items() if key != "title"
        )
    return parts


def _parts_by_hand(day: list[outline.Block], titles: list[str], path: str) -> dict[str, str]:
    """The title and the loose text stand in for a goal and a state that have no heading."""
    parts = by_hand.parts(day)
    if (last := outline.latest_entry(day, outline.by_time)) is not day:
        # The day's last entry says what the work was. Its steps and findings may stand in an earlier one.
        earlier = {key: parts[key] for key in drafted.SECTIONS if key not in ("goal", "left_off", "done")}
        parts = by_hand.parts(last)
        parts |= {key: text for key, text in earlier.items() if key != "next_steps" or not parts[key]}
    loose = parts.get(outline.PROSE, "")
    if not (parts["left_off"] or parts["done"]):
        parts["left_off"], loose = f"{loose}\n\n{parts.get(by_hand.LATER_PROSE, '')}".strip(), ""
    subject = by_hand.subject([markdown.unescape(title) for title in titles], _name(path))
    if parts["left_off"] or parts["done"] or parts["next_steps"]:
        # What was done is not shown beside a state, and may be all that names the work.
        unshown = _items(loose) or _items(parts["done"] if parts["left_off"] else "")
        parts["goal"] = parts["goal"] or markdown.escape(". ".join(filter(None, [subject, *unshown[:1]])))
    return parts


def summarise(note: Document, path: str, project: str) -> Summary:
    front = properties.read(note.front)
    has_our_format = bool(re.search(r"(?m)^format:\W*\d", note.front))
    if has_our_format:
        moment, title = date_and_title(note, front, path)
        parts = _our_parts(note)
    else:
        plain_title, whole = outline.read(note)
        moment, title = date_and_title(note, front, path, whole)
        entry = outline.latest_entry(whole, outline.by_date, outline.by_number)
        parts = _parts_by_hand(entry, [entry[0].heading, plain_title, front.title], path)
        if entry is not whole:
            moment = dates.parse(entry[0].heading) or dates.parse(parts.get(outline.DATE, "")) or moment
    left_off = parts["left_off"].rpartition(drafted.LATER)[2]
    tells_of_work = left_off or parts["done"] or parts["files"] or parts["commits"]
    is_plan = not has_our_format and parts["goal"] and parts["next_steps"]
    steps = reversed(parts["next_steps"].split(drafted.LATER))
    is_drafted = any(not entry.startswith("title") for entry in front.drafted)
    # Old notes by hand and from other tools list steps that nobody would ever tick.
    is_ours = front.session_id and has_our_format and "ck" not in front.tags
    saved = drafted.own_parts(note).get("next_steps", "") if is_ours and parts["next_steps"] else ""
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
        rank="" if has_our_format else by_hand.rank(path.split("/", 2)[-1], title),
        date=moment.date().isoformat() if moment else "",
        status=front.status.lower()[:20],
        substantial=drafted.QUESTION_TAG not in front.tags,
        is_addition=not (tells_of_work or is_drafted or is_plan),
        title=title,
        goal=_sentences(parts["goal"]),
        left_off=_sentences(left_off),
        next_steps=[step for part in steps for step in _items(part, ticked=False)],
        saved_steps=_items(saved, ticked=False),
        ticked=[line for line, is_ticked in markdown.blocks(parts["next_steps"]) if is_ticked],
        done=_items(parts["done"]),
        decisions=_items(parts["decisions"]),
        dead_ends=_items(parts["dead_ends"]),
        blockers=_items(parts["blockers"], ticked=False),
        files=[item.split("`")[1] if item.startswith("`") else item for item in _items(parts["files"])],
        commits=[item.replace("`", "", 2) if item[0] == "`" else item for item in _items(parts["commits"])],
    )
