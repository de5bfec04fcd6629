"""What a note's front matter says. A value that cannot be understood counts as absent."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from vault_core.notes import dates, front_matter
from vault_core.notes.front_matter import Value


def _text(value: Value) -> str:
    text = (value if isinstance(value, str) else ", ".join(value)).strip()
    return "" if text in ("null", "~") else text


def _list(value: Value) -> list[str]:
    return [item for item in (re.split(r",\s*", value) if isinstance(value, str) else value) if item]


def _format(value: Value) -> int:
    return int(value) if isinstance(value, str) and re.fullmatch(r"[0-9]{1,4}", value) else 1


_START_KEYS = ("started", "date", "created", "created_at", "date created", "timestamp", "last_updated")
_TEXTS = ("session_id", "project", "title", "author", "author_id", "branch", "commit", "status")


class Properties(NamedTuple):
    format: int = 1
    session_id: str = ""
    project: str = ""
    title: str = ""
    author: str = ""
    author_id: str = ""
    branch: str = ""
    commit: str = ""
    status: str = ""
    started: datetime | None = None
    updated: datetime | None = None
    tags: Sequence[str] = ()
    drafted: Sequence[str] = ()


def read(front: str) -> Properties:
    """By hand, as every turn reads a note and importing pydantic would take a third of its time."""
    values = front_matter.read(front)
    starts = (dates.parse(_text(values[key])) for key in _START_KEYS if key in values)
    return Properties(
        format=_format(values.get("format", "")),
        started=next(filter(None, starts), None),
        updated=dates.parse(_text(values.get("updated", ""))),
        tags=_list(values.get("tags", "")),
        drafted=_list(values.get("drafted", "")),
        **{key: _text(values.get(key, "")) for key in _TEXTS},
    )
