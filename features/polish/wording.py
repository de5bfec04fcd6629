"""What the model may reword, and the check of its answer against what it was shown."""

import dataclasses
import re
from typing import Annotated

from pydantic import BaseModel, Field

from vault_core.notes.draft import Draft
from vault_core.redact import redact

Sentence = Annotated[str, Field(max_length=600)]
Items = Annotated[list[Sentence], Field(max_length=12)]

_CODE_SPAN = re.compile(r"`([^`]+)`")
_WORD = re.compile(r"[\w.@~/\\-]+", re.ASCII)
_PATH = re.compile(r"[/\\]|\w\w\.[A-Za-z]|^\.[A-Za-z]|^\w\.[A-Za-z]{2}")
_HASH = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b", re.ASCII | re.IGNORECASE)


class Wording(BaseModel):
    """Files, commits, status and dates are not here: they stay as the rules found them."""

    title: Annotated[str, Field(max_length=120)]
    goal: Sentence
    left_off: Sentence
    next_steps: Items
    done: Items
    decisions: Items
    dead_ends: Items
    blockers: Items


def _is_grounded(item: str, source: str) -> bool:
    """Whether each path, hash and code span in the item is in the source, as a whole name."""
    words = (word.rstrip("./-").removeprefix("./") for word in _WORD.findall(item))
    names = [*_CODE_SPAN.findall(item), *filter(_PATH.search, words)]
    return all(re.search(rf"\b{short}", source, re.ASCII) for short in _HASH.findall(item)) and all(
        re.search(rf"(?<!\w){re.escape(name)}(?!\w)", source, re.ASCII) for name in names
    )


def _checked(items: list[str], source: str) -> list[str]:
    lines = ("".join(filter(str.isprintable, " ".join(redact(item).split()))) for item in items)
    return list(dict.fromkeys(line for line in map(redact, lines) if line and _is_grounded(line, source)))


def apply(wording: Wording, draft: Draft, source: str) -> Draft:
    """A section keeps the rules' text when nothing that the model wrote for it can be trusted."""
    polished = dataclasses.replace(draft)
    for key, value in wording:
        if isinstance(value, str):
            setattr(polished, key, "".join(_checked([value], source)) or getattr(draft, key))
        else:
            setattr(polished, key, value and (_checked(value, source) or getattr(draft, key)))
    return polished
