"""Removing notes for good: from the vault, from what is unpublished, and from caches."""

import os
from pathlib import Path

from vault_core.base import files
from vault_core.brief import cache
from vault_core.notes import catalog, database, layout, page, properties
from vault_core.notes import document as documents
from vault_core.notes.catalog import Catalog
from vault_core.notes.drafted import Seen
from vault_core.notes.layout import Project
from vault_core.notes.properties import Properties
from vault_core.session import briefs as build
from vault_core.session import holding, outbox, readings, withdrawing
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import session_files as marks
from vault_features.search import index

_HEAD_BYTES = 32 * 1024


def contents(project: Project) -> dict[str, Properties]:
    """Every note, conflict copy and imported transcript of the project."""
    if not (project.vault / project.notes).is_dir():
        return {}
    found = {
        note.path: Properties(session_id=note.session_id, author=note.author)
        for note in catalog.query(project, Catalog.newest)
    }
    for path, _ in layout.markdown_files(project.vault, project.notes):
        if path not in found:
            head = files.read_text(project.vault / path, _HEAD_BYTES)
            found[path] = properties.read(documents.parse(head).front)
    return dict(sorted(found.items()))


def matching(found: dict[str, Properties], wanted: str) -> list[list[str]]:
    """The files of each session that a file name, a path or the start of a session id could mean."""
    name = os.path.basename(wanted).removesuffix(".md")
    sessions: dict[str, list[str]] = {}
    for path, front in found.items():
        sessions.setdefault(front.session_id or path, []).append(path)
    return [
        paths
        for key, paths in sessions.items()
        if any(Path(path).stem == name for path in paths) or (len(wanted) >= 4 and key.startswith(wanted))
    ]


def forget(project: Project, found: dict[str, Properties], *, with_page: bool = False) -> None:
    """The caller holds the queue lock."""
    from vault_core.sync.commit import unpublished

    paths, goals = [*found, *([project.page] if with_page else [])], []
    # Recorded first, so that no kill can let a note come back.
    for session_id in {front.session_id for front in found.values() if marks.is_session_id(front.session_id)}:
        record = records.load(session_id) or Record(id=session_id, folder="")
        if record.place == project:  # git may have it under a name that it has since lost
            paths += [
                path for path in (*record.former, record.note) if path and not (project.vault / path).exists()
            ]
            goals += record.goals
        _bury(record)
    pages = [project.page] if goals and page.retract_goals(project, goals) else []
    if withdrawing.may_leave(project.vault):
        for path in {*paths, *pages} & set(unpublished(project.vault)):
            withdrawing.from_git(project.vault, path)
    outbox.add(project.vault, [*paths, *pages], due=True)
    for path in paths:
        files.remove(layout.inside(project.vault, path))
    layout.remove_empty_folders(project)
    catalog.query(project, Catalog.faults)  # which drops the notes that are gone
    database.discard(index.path(project.vault))  # whole, as FTS5 keeps deleted words until it merges
    for session_id in files.names(marks.news_path()):
        files.remove(marks.news_path(session_id))
    build.refresh(project)


def _bury(record: Record) -> None:
    record.deleted, record.note, record.reply, record.seen, record.absent = True, "", None, Seen(), []
    record.forgotten, record.goals, record.unsaved = True, [], []
    holding.end(record)
    readings.discard(record.id)
    files.remove(cache.card_path(record.id))
