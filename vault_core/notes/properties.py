"""What a note's front matter says, validated. A value that cannot be understood counts as absent."""

import re
from datetime import datetime
from typing import Annotated

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from vault_core.notes import dates, front_matter
from vault_core.notes.front_matter import Value


def _text(value: Value) -> str:
    text = (value if isinstance(value, str) else ", ".join(value)).strip()
    return "" if text in ("null", "~") else text


def _list(value: Value) -> list[str]:
    return [item for item in (re.split(r",\s*", value) if isinstance(value, str) else value) if item]


def _format(value: Value) -> int:
    return int(value) if isinstance(value, str) and re.fullmatch(r"[0-9]{1,4}", value) else 1


Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[list[str], BeforeValidator(_list)]
Moment = Annotated[datetime | None, BeforeValidator(lambda value: dates.parse(_text(value)))]


class Properties(BaseModel):
    format: Annotated[int, BeforeValidator(_format)] = 1
    session_id: Text = ""
    project: Text = ""
    title: Text = ""
    author: Text = ""
    author_id: Text = ""
    branch: Text = ""
    commit: Text = ""
    started: Moment = Field(None, validation_alias=AliasChoices("started", "date", "created"))
    updated: Moment = None
    status: Text = ""
    tags: Texts = []
    drafted: Texts = []


def read(front: str) -> Properties:
    return Properties.model_validate(front_matter.read(front))
