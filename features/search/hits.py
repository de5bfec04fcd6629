"""Searches vaults: one hit for each session or file, best first, with the passage to show."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from vault_core.base import copies
from vault_core.notes import versions
from vault_features.search import index as indexes
from vault_features.search import ranking, sections, words
from vault_features.search.filters import Filters
from vault_features.search.query import Query
from vault_features.search.ranking import Scored

_NOTE_SUFFICES = 0.7  # of its transcript's score: the note is the quicker read
_AGREEMENT = 0.3  # of the lesser score, when both a note and its transcript match
_OPENING_PASSAGES = 100


@dataclass
class Hit:
    vault: Path
    score: float
    section: str
    passage: str
    tokens: frozenset[str]
    path: str  # relative to the vault
    project: str
    author: str
    title: str
    date: str
    updated: float
    session: str
    is_transcript: bool


def search(
    vaults: dict[Path, Filters], query: Query | None, limit: int, progress: indexes.Progress = iter
) -> tuple[list[Hit], list[str]]:
    """The hits, and why some files were passed over. With no query, the newest files."""
    hits, faults = [], []
    for vault, filters in vaults.items():
        found, unread = indexes.use(vault, partial(_ask, vault, filters, query, limit), progress)
        links = (link for link in indexes.links(vault) if filters.admits(indexes.project_of(link)))
        hits += found
        faults += [*unread, *(f"{vault / link} is a link" for link in links)]
    # Rounded, so that the date decides between notes that are all but equal.
    hits = sorted(_one_per_session(hits), key=lambda hit: (-round(hit.score, 2), -hit.updated, hit.path))
    return hits[:limit], faults


def _ask(
    vault: Path, filters: Filters, query: Query | None, limit: int, index: sqlite3.Connection
) -> tuple[list[Hit], list[str]]:
    lists = query is None or query.only_period
    query = query or Query([], [], [], [], only_period=False)
    scored = (lists and ranking.newest(index, query, filters, limit)) or ranking.ranked(
        index, query, filters, limit
    )
    wanted = [filters.section] if filters.section else [*query.sections, "left_off", "goal"]
    hits = [_hit(index, vault, one if one.passage else _with_opening(index, one, wanted)) for one in scored]
    waiting = indexes.waiting_sessions(index)
    hits = [
        hit
        for hit in hits
        if versions.is_waiting(hit.path) or (hit.session, hit.is_transcript) not in waiting
    ]
    unread = index.execute("SELECT project, fault FROM sources WHERE fault != ''")
    return hits, [fault for project, fault in unread if filters.admits(project)]


def _hit(index: sqlite3.Connection, vault: Path, found: Scored) -> Hit:
    facts = index.execute(
        "SELECT path, project, author, title, date, updated, session, is_transcript"
        " FROM sources JOIN files USING (id) WHERE id = ?",
        (found.id,),
    ).fetchone()
    if not facts:
        raise sqlite3.DatabaseError("a match without its file")
    return Hit(vault, found.score, found.section, found.passage, found.tokens, *facts)


def _with_opening(index: sqlite3.Connection, found: Scored, wanted: list[str]) -> Scored:
    """For when no passage matched: the first wanted section that the file has, else its start."""
    rows = index.execute(
        "SELECT section, text FROM passages WHERE rowid BETWEEN ? AND ? AND section NOT IN (?, ?) LIMIT ?",
        (*indexes.passage_range(found.id), sections.TITLE, sections.PROPERTIES, _OPENING_PASSAGES),
    ).fetchall()
    for token in map(words.section_token, wanted):
        if matching := [row for row in rows if words.section_token(row[0]) == token]:
            return replace(found, section=matching[0][0], passage=" · ".join(row[1] for row in matching[:5]))
    return replace(found, section=rows[0][0], passage=rows[0][1]) if rows else found


def _one_per_session(hits: list[Hit]) -> list[Hit]:
    """A transcript joins its session's note. A copy is shown only when the note itself does not match."""
    sessions: dict[str, list[Hit]] = defaultdict(list)
    by_path = {(hit.vault, hit.path[:-3]): hit for hit in hits}
    for hit in sorted(hits, key=lambda hit: versions.precedence(hit.path, hit.session, hit.updated)):
        original = by_path.get((hit.vault, copies.original(hit.path[:-3])), hit)
        identity = versions.identity(original.path, original.session, original.title, original.date)
        sessions[original.session or f"{hit.vault}/{identity}"].append(hit)
    kept = []
    for same in sessions.values():
        note = next((hit for hit in same if not hit.is_transcript), same[0])
        transcript = next((hit for hit in same if hit.is_transcript), None)
        if transcript and transcript is not note:
            low, high = sorted((note.score, transcript.score))
            shown = note if note.score >= _NOTE_SUFFICES * transcript.score else transcript
            note = replace(shown, score=high + _AGREEMENT * low * bool(note.tokens))
        kept.append(note)
    return kept
