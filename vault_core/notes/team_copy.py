"""What changes when a note is written for a team, or copied to another vault."""

import dataclasses
import re

from vault_core.base import files, folders
from vault_core.notes import document as documents
from vault_core.notes import drafted, full_transcripts, markdown
from vault_core.notes.draft import Draft
from vault_core.redact.colleagues import for_colleagues, masked

_BLANK_ITEM = re.compile(r"^- *\n?$", re.MULTILINE)


def _worded(text: str) -> str:
    return for_colleagues(text, folders.home())


def draft_for_team(draft: Draft) -> Draft:
    return dataclasses.replace(
        draft.reworded(_worded), files=[masked(path, folders.home()) for path in draft.files]
    )


def copy_for(project: str, data: bytes, *, to_team: bool) -> bytes:
    """A note or full transcript as it should stand in that project. A team gets no link to a private note."""
    if not files.is_utf8(data):
        return data  # it will not pass the secret scan, which says why
    text = files.decode(data)
    if full_transcripts.is_untouched(text):
        front, body = documents.split_front(text)
        body = _worded(markdown.without_links(body)) if to_team else body
        front = "".join(map(_worded_entry, front.splitlines(keepends=True))) if to_team else front
        return full_transcripts.join(front, {"project": project}, body).encode()
    note = documents.parse(text)
    before = documents.render(note)
    if to_team:
        drafted.reword(
            note,
            drafted_part=lambda part: _BLANK_ITEM.sub("", _worded(part)).strip(),
            typed_part=lambda part: masked(markdown.without_links(part), folders.home()),
        )
    drafted.set_project(note, project)
    return data if (after := documents.render(note)) == before else after.encode()


def _worded_entry(line: str) -> str:
    """A transcript's title is its first prompt, which may need masking. Its heading says it again."""
    return "" if _worded(line.strip()) != line.strip() else line
