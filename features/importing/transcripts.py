"""Writes a session's full transcript. It always goes to a private vault; `sharing` copies it from there."""

import re
from datetime import datetime
from itertools import chain
from pathlib import Path

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import front_matter, markdown, properties
from vault_core.notes.layout import Project
from vault_core.redact import redact
from vault_core.session import notefile, outbox, readings, saving, work
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import problems as health
from vault_features.importing import dialogue, linking
from vault_features.importing import rendering as imported
from vault_features.importing.rendering import Passage
from vault_features.importing.shelf import Shelf

_TITLE_CHARS = 70


def home(record: Record, vault: str = "") -> Project:
    """Where it was first imported to, else `vault`, else the session's own vault unless that is shared."""
    own = folders.private_vault() if record.shared else record.vault
    vault = next(iter(record.imported), vault or own)
    return (
        record.place
        if vault == record.vault
        else Project(Path(vault), notefile.scope_of(record).name_in(vault))
    )


def is_due(record: Record, shelf: Shelf, vault: str = "", *, force: bool = False) -> bool:
    """`force` is also for one that is up to date or was deleted, but not for one that was edited."""
    size, covered = readings.transcript_size(record), next(iter(record.imported.values()), None)
    if not (record.bound and size) or record.is_off or record.deleted or (covered == size and not force):
        return False
    text = shelf.read(home(record, vault), record.id)
    return imported.is_untouched(text) if text else force or covered is None


def update(
    session_id: str, shelf: Shelf, vault: str = "", *, force: bool = False, links: bool = True
) -> bool:
    """True if it was written."""
    stored = records.load(session_id)
    if not stored or not is_due(record := stored.model_copy(deep=True), shelf, vault, force=force):
        return False
    project, size = home(record, vault), readings.transcript_size(record)
    passages = dialogue.passages(record)
    if not (first := next(passages, None)):
        return False
    title = _title(record, first)
    body = imported.render(title, chain([first], passages))
    if len(body.encode(errors="replace")) > outbox.MAX_FILE_BYTES - (1 << 20):
        raise VaultlineError(f"its conversation is larger than {outbox.MAX_FILE_BYTES >> 20} MB")
    keywords = linking.tags(body)
    body = linking.link(body, shelf.names(project.vault)) if links else body
    with work.briefly():
        before = shelf.read(project, session_id)
        if not records.is_at_rest(session_id, stored) or (before and not imported.is_untouched(before)):
            return False
        if record.note:
            notefile.find(record)
        if not record.deleted:
            stem = Path(record.note).stem
            if not stem or project != record.place:
                project = notefile.prepare(notefile.scope_of(record), str(project.vault))
                stem = stem or Path(notefile.free_path(project, session_id, first.at)).stem
            front = _front(imported.split(before)[0], record, project, title, first.at, keywords)
            shelf.write(record, project, stem, imported.join(front, {}, body))
            record.imported[str(project.vault)] = size
        records.save(record)
    health.clear(f"import {session_id}")
    return not record.deleted


def _title(record: Record, first: Passage) -> str:
    data = record.note and notefile.read(record.place, record.note)
    title = markdown.unescape(documents.parse(data.decode(errors="replace")).title) if data else ""
    return redact(title) or " ".join(first.text.split())[:_TITLE_CHARS] or "Session"


def _front(
    before: str, record: Record, project: Project, title: str, began: datetime | None, keywords: list[str]
) -> str:
    """Properties and tags that the user added stay."""
    old = properties.read(before)
    tags = ["chat-import", "project-" + re.sub(r"[^\w-]+", "-", project.name.lower()), *keywords, *old.tags]
    facts = {
        "title": title,
        "session_id": record.id,
        "project": project.name,
        "author": old.author or saving.user_of(project.vault),
        "tags": list(dict.fromkeys(tags)),
        "source": "claude",
        "origin": "code",
        "cwd": redact(folders.with_tilde(record.folder)),
        "created": began,
        "processed": datetime.now(),
        "status": "imported",
        "type": "chat",
    }
    front = front_matter.update(before, facts)
    # Quoting can make a harmless title look like a secret's label and value, which would stop the commit.
    return front if redact(front) == front else front_matter.update(front, {"title": "Session"})
