"""Searches vaults: one hit for each session or file, best first, with the passages that may answer."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from vault_core.base import copies
from vault_core.notes import versions
from vault_features.search import index as indexes
from vault_features.search import ranking, sections, words
from vault_features.search.filters import Filters
from vault_features.search.query import Query
from vault_features.search.ranking import Scored
from vault_features.search.sections import Passage

_NOTE_SUFFICES = 0.7  # of its imported transcript's score: the note is the quicker read
_AGREEMENT = 0.3  # of the lesser score, when both a note and its transcript match
_COUNTED = 0.5  # of the best score, for a further hit to be worth a mention
_OPENING_PASSAGES = 100


@dataclass
class Hit:
    vault: Path
    score: float
    matches: list[Scored]  # in the file, and in its session's conversation
    path: str  # relative to the vault
    is_conversation: bool
    project: str
    author: str
    title: str
    date: str
    updated: float
    session: str
    is_transcript: bool
    is_private: bool  # though it is in a team's vault
    passages: list[tuple[float, Passage]] = field(default_factory=list)  # with their scores, best first

    @property
    def tokens(self) -> frozenset[str]:
        """Those that were looked for. A hit that is only listed has none."""
        return self.matches[0].tokens


@dataclass
class Found:
    hits: list[Hit] = field(default_factory=list)
    more: int = 0  # good hits beyond the limit
    faults: list[str] = field(default_factory=list)  # why some files were passed over


def search(
    vaults: dict[Path, Filters], query: Query | None, limit: int, progress: indexes.Progress = iter
) -> Found:
    """With no query, the newest files."""
    parts = [
        indexes.use(vault, filters.project, partial(_ask, vault, filters, query, limit), progress)
        for vault, own in vaults.items()
        for filters in (own, *own.parents)
    ]
    hits = _one_per_session([hit for part in parts for hit in part.hits])
    more = len(hits[limit:]) + sum(part.more for part in parts)
    faults = [fault for part in parts for fault in part.faults]
    return Found(hits[:limit], more, faults)


def _ask(vault: Path, filters: Filters, query: Query | None, limit: int, index: sqlite3.Connection) -> Found:
    lists = query is None or query.only_period
    query = query or Query([], [], [], [], only_period=False)
    scored = (ranking.newest if lists else ranking.ranked)(index, query, filters, limit)
    waiting = indexes.waiting_sessions(index)
    hits = _one_per_session(
        [
            hit
            for hit in (_hit(index, vault, one) for one in scored)
            if versions.is_waiting(hit.path) or (hit.session, hit.is_transcript) not in waiting
        ]
    )
    wanted = [filters.section] if filters.section else [*query.sections, "left_off", "goal"]
    for hit in hits[:limit]:
        found = [passage for match in hit.matches for passage in ranking.answers(index, match, query)]
        hit.passages = sorted(found, key=lambda one: -one[0]) or _opening(index, hit.matches[0].id, wanted)
    unread = index.execute("SELECT project, fault FROM sources WHERE fault != ''")
    more = sum(hit.score >= _COUNTED * hits[0].score for hit in hits[limit:])
    if len(scored) == ranking.most_candidates(limit) and more == len(hits[limit:]):
        more = max(more, ranking.full_matches(index, query, filters) - limit)
    return Found(hits[:limit], more, [fault for owner, fault in unread if filters.admits(owner)])


def _hit(index: sqlite3.Connection, vault: Path, found: Scored) -> Hit:
    facts = index.execute(
        "SELECT opens, opens != path, project, author, title, date, updated, session, is_transcript,"
        " is_private FROM sources JOIN files USING (id) WHERE id = ?",
        (found.id,),
    ).fetchone()
    if not facts:
        raise sqlite3.DatabaseError("a match without its file")
    return Hit(vault, found.score, [found], *facts)


def _opening(index: sqlite3.Connection, file_id: int, wanted: list[str]) -> list[tuple[float, Passage]]:
    """For when no passage matched: the first wanted section that the file has, else its start."""
    rows = index.execute(
        "SELECT section, text FROM passages WHERE rowid BETWEEN ? AND ? AND section NOT IN (?, ?) LIMIT ?",
        (*indexes.passage_range(file_id), sections.TITLE, sections.PROPERTIES, _OPENING_PASSAGES),
    ).fetchall()
    for token in map(words.section_token, wanted):
        if matching := [row for row in rows if words.section_token(row[0]) == token]:
            return [(0, Passage(matching[0][0], " · ".join(dict.fromkeys(row[1] for row in matching[:5]))))]
    return [(0, Passage(*row)) for row in rows[:1]]


def _one_per_session(hits: list[Hit]) -> list[Hit]:
    """Best first. A copy of a note is shown only when the note itself does not match."""
    sessions: dict[str, list[Hit]] = defaultdict(list)
    by_path = {(hit.vault, hit.path[:-3]): hit for hit in hits}
    for hit in sorted(hits, key=lambda hit: versions.precedence(hit.path, hit.session, hit.updated)):
        original = by_path.get((hit.vault, copies.original(hit.path[:-3])), hit)
        identity = versions.identity(original.path, original.session, original.title, original.date)
        sessions[original.session or f"{hit.vault}/{identity}"].append(hit)
    # Rounded, so that the date decides between notes that are all but equal.
    return sorted(map(_joined, sessions.values()), key=lambda h: (-round(h.score, 2), -h.updated, h.path))


def _joined(same: list[Hit]) -> Hit:
    """A session's note together with its conversation, or else the better of it and its transcript."""
    note = next((hit for hit in same if not hit.is_transcript), None)
    spoken = max((hit for hit in same if hit.is_transcript), key=lambda h: h.is_conversation, default=None)
    if not (note and spoken):
        return note or spoken or same[0]
    low, high = sorted((note.score, spoken.score))
    score = high + _AGREEMENT * low if note.tokens else high
    if spoken.is_conversation and spoken.vault == note.vault:
        matches = [*note.matches, *spoken.matches]
        return replace(note, score=score, matches=matches, is_private=spoken.is_private)
    return replace(note if note.score >= _NOTE_SUFFICES * spoken.score else spoken, score=score)
