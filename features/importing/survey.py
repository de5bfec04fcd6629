"""Finds the sessions that have ended, reading only the start of those that have no record yet.

Claude Code deletes a transcript after 30 days by default, so older sessions cannot be found.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from vault_core.base import files, folders
from vault_core.scope import recognise
from vault_core.scope.resolve import Scope
from vault_core.session import owner
from vault_core.session.model import Session
from vault_core.state import registry, session_files
from vault_core.transcript import stream
from vault_core.transcript.cursor import Cursor
from vault_features.importing.origins import Origins


@dataclass
class Past:
    id: str
    transcript: Path
    folder: str  # where to look for its project
    name: str = ""  # of its project
    clues: "registry.Clues | None" = None  # to its repository, if that was not found


def _transcripts() -> dict[str, Path]:
    """A session that moved may have left a shorter file behind."""
    paths = sorted(Path(folders.claude("projects")).glob("*/*.jsonl"), key=files.size)
    return {
        p.stem: p for p in paths if session_files.is_session_id(p.stem) and not p.stem.startswith("agent-")
    }


def _opening(path: Path) -> Cursor:
    cursor = Cursor()
    try:
        next((event for event in stream.advance(path, cursor) if cursor.has_begun), None)
    except OSError:
        pass  # It is named when it is read in full.
    return cursor


def sessions() -> list[Past]:
    """Those that may be imported. Folders that still exist come first, so that they get the plain names."""
    running = {session_files.current(), *(session.id for session in owner.live() if not session.ended)}
    paths = {session_id: path for session_id, path in _transcripts().items() if session_id not in running}
    stored = {session_id: owner.load(session_id) for session_id in paths}
    openings = {key: _opening(paths[key]) for key, record in stored.items() if not (record and record.bound)}
    paths = {key: path for key, path in paths.items() if not (key in openings and openings[key].is_observer)}
    origins = Origins({paths[key]: cursor for key, cursor in openings.items() if key in paths})
    known, scopes, found = registry.load(), dict[str, Scope](), []
    for session_id, path in sorted(paths.items()):
        record = stored[session_id] or Session(session_id)
        if folder := origins.folders.get(path):
            scope = scopes[folder] = scopes.get(folder) or recognise.scope_of(folder, known)
            past, entry = Past(session_id, path, folder, scope.name, origins.clues.get(folder)), scope.entry
        else:
            past = Past(session_id, path, record.folder, record.name)
            entry = known["projects"].get(record.project)
        if not (record.deleted or record.is_off or registry.is_off(entry)):
            found.append(past)
    return sorted(found, key=lambda past: not os.path.isdir(past.folder))
