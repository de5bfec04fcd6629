"""One ck project, in the shape of its `context.json`. Fields that we do not know are kept."""

import json
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from vault_core.notes import markdown


def as_text(value: object) -> str:
    """ck stores whatever a model gave it, so any value may stand where text should."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.strip()


def _as_list(value: object) -> object:
    if isinstance(value, str):
        return markdown.items(as_text(value))
    return [] if value is None else [value] if isinstance(value, dict) else value


Text = Annotated[str, BeforeValidator(as_text)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]


class _Open(BaseModel):
    model_config = ConfigDict(extra="allow", alias_generator=to_camel, populate_by_name=True)


class Decision(_Open):
    what: Text = ""
    why: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"what": value} if isinstance(value, str | None) else value


class Session(_Open):
    id: Text = ""
    date: Text = ""
    summary: Text = ""
    left_off: Text = ""
    next_steps: Texts = []
    decisions: Annotated[list[Decision], BeforeValidator(_as_list)] = []
    blockers: Texts = []
    git_activity: Text = ""


class Context(_Open):
    version: int = Field(2, le=2)
    name: Text = ""
    display_name: Text = ""
    path: Text = ""
    description: Text = ""
    stack: Texts = []
    goal: Text = ""
    constraints: Texts = []
    repo: Text = ""
    created_at: Text = ""
    sessions: Annotated[list[Session], BeforeValidator(_as_list)]  # oldest first
