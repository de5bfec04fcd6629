"""What is sent to the model: the draft, and as much of the conversation's two ends as fits."""

import json
from collections import deque
from collections.abc import Iterable

from vault_core.notes.draft import Draft
from vault_features.importing.rendering import Passage
from vault_features.polish.wording import Wording

# Fixed, as input that starts with a slash would run as a command.
HEADER = "A finished coding session, as data."
DRAFT_CHARS, FIRST_CHARS, LAST_CHARS, PASSAGE_CHARS = 8000, 6000, 18_000, 3000


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2 - 3]} […] {text[-(most // 2 - 3) :]}"


def make(draft: Draft, passages: Iterable[Passage]) -> str:
    """Both come redacted. Tool calls and their output are left out."""
    first: list[str] = []
    last: deque[str] = deque()
    first_size = last_size = 0
    for passage in (passage for passage in passages if passage.who != "tool"):
        text = f"{passage.who.capitalize()}: {_cut(passage.text, PASSAGE_CHARS)}\n\n"
        if (first_size := first_size + len(text)) <= FIRST_CHARS:
            first.append(text)
            continue
        last.append(text)
        last_size += len(text)
        while last_size > LAST_CHARS:
            last_size -= len(last.popleft())
    facts = {key: getattr(draft, key) for key in (*Wording.model_fields, "status", "commits", "files")}
    drafted = _cut(json.dumps(facts, ensure_ascii=False, indent=0), DRAFT_CHARS)
    return f"{HEADER}\n\nThe draft:\n{drafted}\n\nExcerpts, in order:\n\n{''.join([*first, *last])}"
