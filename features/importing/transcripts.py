"""Writes a session's full transcript. It always goes to a private vault; `sharing` copies it from there.

A whole conversation tells far more than a note, so the user is asked again each time that one has grown.
"""

import re
from datetime import datetime
from itertools import chain
from pathlib import Path

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import front_matter, full_transcripts, markdown, properties
from vault_core.notes.layout import Project
from vault_core.redact import redact
from vault_core.session import notefile, observing, owner, sending, vaults
from vault_core.session.model import Session
from vault_core.state import problems
from vault_features.importing import dialogue, linking, rendering
from vault_features.importing.rendering import Passage
from vault_features.importing.shelf import Shelf

_TITLE_CHARS = 70


def home(session: Session, vault: str = "") -> Project:
    """Where it was first imported to, else `vault`, else the session's own vault unless that is shared."""
    own = folders.private_vault() if session.shared else session.vault
    vault = next(iter(session.imported), vault or own)
    if vault == session.vault:
        return session.place.project
    return Project(Path(vault), notefile.scope_of(session).name_in(vault))


def is_due(session: Session, shelf: Shelf, vault: str = "", *, force: bool = False) -> bool:
    """`force` is also for one that is up to date or was deleted, but not for one that was edited."""
    size, covered = observing.transcript_size(session), next(iter(session.imported.values()), None)
    if not (session.is_recorded and size) or (covered == size and not force):
        return False
    text = shelf.read(home(session, vault), session.id)
    return full_transcripts.is_untouched(text) if text else force or covered is None


def update(
    session_id: str, shelf: Shelf, vault: str = "", *, force: bool = False, links: bool = True
) -> bool:
    """True if it was written. It holds only turns for which consent has been decided."""
    session = owner.load(session_id)
    if not (session and session.is_retired and is_due(session, shelf, vault, force=force)):
        return False
    project = home(session, vault)
    passages = dialogue.passages(session)
    if not (first := next(passages, None)):
        return False
    title = _title(session, first)
    body = rendering.render(title, chain([first], passages))
    if len(body.encode(errors="replace")) > sending.MAX_FILE_BYTES - (1 << 20):
        raise VaultlineError(f"its conversation is larger than {sending.MAX_FILE_BYTES >> 20} MB")
    keywords = linking.tags(body)
    body = linking.link(body, shelf.names(project.vault)) if links else body
    with shelf.step() as sessions:
        own, before = sessions.get(session_id), shelf.read(project, session_id)
        if not own or own.session != session or (before and not full_transcripts.is_untouched(before)):
            return False  # the session was resumed or forgotten meanwhile, or the file was edited
        if session.note:
            own.find_note()
        if own.session.deleted:
            return False
        stem = Path(own.session.note).stem
        if not stem or project != session.place.project:
            project = vaults.prepare(notefile.scope_of(session), str(project.vault), shared=False)
            stem = stem or Path(notefile.free_path(project, session_id, first.at)).stem
        front = _front(documents.split_front(before)[0], session, project, title, first.at, keywords)
        shelf.write(own, project, stem, full_transcripts.join(front, {}, body), session.read)
    problems.clear(f"import {session_id}")
    return True


def _title(session: Session, first: Passage) -> str:
    data = session.note and vaults.read(Path(session.vault), session.note)
    title = markdown.unescape(documents.parse(data.decode(errors="replace")).title) if data else ""
    return redact(title) or " ".join(first.text.split())[:_TITLE_CHARS] or "Session"


def _front(
    before: str, session: Session, project: Project, title: str, began: datetime | None, keywords: list[str]
) -> str:
    """Properties and tags that the user added stay."""
    old, user = properties.read(before), vaults.user_of(project.vault)
    tags = ["chat-import", "project-" + re.sub(r"[^\w-]+", "-", project.name.lower()), *keywords, *old.tags]
    facts = {
        "title": title,
        "session_id": session.id,
        "project": project.name,
        "author": old.author or user.name,
        "author_id": old.author_id if old.author else user.id,
        "tags": list(dict.fromkeys(tags)),
        "source": "claude",
        "origin": "code",
        "cwd": redact(folders.with_tilde(session.folder)),
        "created": began,
        "processed": datetime.now(),
        "status": "imported",
        "type": "chat",
    }
    front = front_matter.update(before, facts)
    # Quoting can make a harmless title look like a secret's label and value, which would stop the commit.
    return front if redact(front) == front else front_matter.update(front, {"title": "Session"})
