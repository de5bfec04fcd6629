"""One SQLite file for each vault. Before every search, the project's part is brought up to date."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import database, layout, versions
from vault_features.conversations import store
from vault_features.search import sections, sources, words
from vault_features.search.filters import Filters

if TYPE_CHECKING:
    from vault_features.search.passages import Entry

T = TypeVar("T")
Progress = Callable[[list[str]], Iterable[str]]
Test = Callable[[str], bool]
Reader = Callable[[str], "Entry"]

# A passage's rowid is its file's id and then its own number, so a match names its file without a look-up.
PASSAGE_BITS = 22
_BATCH_FILES, _BATCH_WORDS = 1000, 500_000  # commits let other searches in, and keep an interrupted build

_VERSION = 9  # also of the way in which text becomes tokens
# `files` has only what filters need, as a common word reads every row of it. `owner` is the project in lower
# case, and empty for a file that belongs to all. `opens` is the file's own path, or a conversation's note's.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, owner TEXT, date TEXT, updated REAL, length INTEGER, is_transcript INTEGER,
    writer TEXT, branch TEXT, session TEXT, is_private INTEGER);
CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, opens TEXT, project TEXT, author TEXT, title TEXT,
    fault TEXT);
CREATE INDEX IF NOT EXISTS faults ON sources (fault) WHERE fault != '';
CREATE TABLE IF NOT EXISTS totals (
    project TEXT PRIMARY KEY, files INTEGER, note_length REAL, transcript_length REAL, listing TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS wholes USING fts5(tokens, tokenize = ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    tokens, section UNINDEXED, text UNINDEXED, line UNINDEXED, speaker UNINDEXED, day UNINDEXED,
    request UNINDEXED, tokenize = ascii)
"""
PASSAGE = "section, text, line, speaker, day, request"
_TOTALS = (
    "count(*), avg(CASE WHEN NOT is_transcript THEN length END), avg(CASE WHEN is_transcript THEN length END)"
)


def path(vault: Path) -> str:
    return str(store.index_folder() / f"{folders.name_for(str(vault))}.sqlite")


def use(
    vault: Path, project: str | None, ask: Callable[[sqlite3.Connection], T], progress: Progress = iter
) -> T:
    """Bring the index up to date, and ask it. Other projects' files are not even looked at."""

    def work(index: sqlite3.Connection) -> T:
        try:
            _refresh(index, vault, project, progress)
            index.execute("BEGIN")  # one view, whatever other processes write meanwhile
            return ask(index)
        except sqlite3.OperationalError as error:
            # Damage can also show as text that does not decode, or as a table that FTS5 cannot open.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR:
                raise sqlite3.DatabaseError(error) from error
            raise

    return database.use(path(vault), _SCHEMA, _VERSION, work)


def _refresh(index: sqlite3.Connection, vault: Path, project: str | None, progress: Progress) -> None:
    found = sources.in_vault(vault, project)
    # Comparing one text is several times faster than reading a row for each file.
    listing = "\n".join([*found, *found.values(), *sources.stamps_of_the_rest(vault)])
    key = project or ""
    if index.execute("SELECT listing FROM totals WHERE project = ?", (key,)).fetchone() == (listing,):
        return
    from vault_features.search import passages  # needs PyYAML, which a warm search does not

    is_wanted = is_scanned = _belongs_to(project)
    # A first build reads all notes, from which it learns how rare each word is.
    if not index.execute("SELECT 1 FROM totals").fetchone():
        found, is_scanned = sources.in_vault(vault, None), _belongs_to(None)
    lessons = sources.lessons(vault, project)
    found = {file: stamp for file, stamp in found.items() if not sources.is_lesson(vault, file)}
    found |= {file: f"{entry.title} {files.stamp(file)}" for file, entry in lessons.items()}
    notes: dict[str, Entry] = {}

    def read(file: str) -> Entry:
        if found[file] == sources.LINK:
            raise VaultlineError(f"{vault / file} is a link")
        if file in notes:
            return passages.of_conversation(file, notes[file])
        return lessons.get(file) or passages.read(vault, file)

    _update_all(index, progress, found, _stamps(index, is_scanned, "opens = path"), read)
    notes = _notes_with_conversations(index, vault, is_wanted)
    kept = {file: f"{files.stamp(file)} {note}" for file, note in notes.items()}
    found |= kept
    _update_all(index, progress, kept, _stamps(index, is_wanted, "opens != path"), read)
    with index:
        index.execute("DELETE FROM totals WHERE project = ?", (key,))
        expected = {file: stamp for file, stamp in found.items() if is_wanted(file)}
        if _stamps(index, is_wanted) == expected:  # unless another process has seen other files meanwhile
            index.execute(f"INSERT INTO totals SELECT ?, {_TOTALS}, ? FROM files", (key, listing))


def _belongs_to(project: str | None) -> Test:
    """Whether a path is one of those that `sources.in_vault` lists for the project."""
    own, wanted = f"chats/{project}/", Filters(project)
    return lambda file: file.startswith(own) or wanted.admits(sources.project_of(file))


def _notes_with_conversations(index: sqlite3.Connection, vault: Path, is_wanted: Test) -> dict[str, Entry]:
    """By the conversation's path. One whose note is gone is no longer searched."""
    from vault_features.search.passages import Entry

    usual = store.folder_for(vault)
    kept = {name[:-3]: folder for folder in {usual, store.folder()} for name in files.names(folder)}
    rows = index.execute(
        "SELECT path, session, updated, title, date, project, author, branch"
        " FROM sources JOIN files USING (id) WHERE NOT is_transcript"
    )
    own = (row for row in rows if row[1] in kept and is_wanted(row[0]))
    best_last = sorted(own, key=lambda row: versions.precedence(*row[:3]), reverse=True)
    return {
        f"{kept[session]}/{session}.md": Entry(
            title,
            date,
            [],
            session,
            project,
            author,
            branch,
            updated,
            note=note,
            is_private=kept[session] != usual,
        )
        for note, session, updated, title, date, project, author, branch in best_last
    }


def _update_all(
    index: sqlite3.Connection, progress: Progress, found: dict[str, str], known: dict[str, str], read: Reader
) -> None:
    changed = sorted({file for file, _ in found.items() ^ known.items()})
    batch_files = batch_words = 0
    for file in progress(changed):
        if not index.in_transaction:
            index.execute("BEGIN IMMEDIATE")
            index.execute("DELETE FROM totals")
        batch_words += _update(index, file, found.get(file), read)
        batch_files += 1
        if batch_files >= _BATCH_FILES or batch_words >= _BATCH_WORDS:
            index.commit()
            batch_files = batch_words = 0


def totals(index: sqlite3.Connection) -> tuple[int, tuple[float, float]]:
    """The number of files, and the mean length in tokens of notes and of transcripts."""
    stored = index.execute("SELECT files, note_length, transcript_length FROM totals").fetchone()
    count, note, transcript = stored or index.execute(f"SELECT {_TOTALS} FROM files").fetchone()
    return count, (note or 1, transcript or 1)


def waiting_sessions(index: sqlite3.Connection) -> set[tuple[str, bool]]:
    """Each session with a file that waits to be published, and whether that file is its transcript."""
    rows = index.execute(
        "SELECT path, session, is_transcript FROM sources CROSS JOIN files USING (id)"
        " WHERE path GLOB ? AND session != ''",
        (f"chats/*/{layout.UNPUBLISHED}/*",),
    )
    return {(row[1], bool(row[2])) for row in rows if not versions.is_conflict_copy(row[0])}


def passage_range(file_id: int) -> tuple[int, int]:
    return file_id << PASSAGE_BITS, ((file_id + 1) << PASSAGE_BITS) - 1


def _stamps(index: sqlite3.Connection, is_wanted: Test, condition: str = "1") -> dict[str, str]:
    rows = index.execute(f"SELECT path, stamp, opens FROM sources WHERE {condition}")
    return {file: stamp for file, stamp, opens in rows if is_wanted(opens)}


def _update(index: sqlite3.Connection, file: str, stamp: str | None, read: Reader) -> int:
    """Index the file anew, or without a stamp remove it. Returns the number of tokens added."""
    if old := index.execute("SELECT id, stamp FROM sources WHERE path = ?", (file,)).fetchone():
        if old[1] == stamp:
            return 0
        for table in ("sources", "files", "wholes"):
            index.execute(f"DELETE FROM {table} WHERE rowid = ?", old[:1])
        index.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", passage_range(old[0]))
    return _add(index, file, stamp, read) if stamp else 0


def _add(index: sqlite3.Connection, file: str, stamp: str, read: Reader) -> int:
    source, project = "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", sources.project_of(file)
    try:
        entry = read(file)
    except (VaultlineError, OSError) as error:
        index.execute(source, (file, stamp, file, project, "", "", str(error)))
        return 0
    project = project or entry.project
    added = index.execute(source, (file, stamp, entry.note or file, project, entry.author, entry.title, ""))
    file_id = added.lastrowid or 0
    tokens = [f"{words.tokens(one.text)} {words.section_token(one.section)}" for one in entry.passages]
    index.executemany(
        f"INSERT INTO passages (rowid, tokens, {PASSAGE}) VALUES (?,?,?,?,?,?,?,?)",
        (
            (rowid, own, one.section, one.whole or one.text, one.line, one.speaker, one.day, one.request)
            for rowid, own, one in zip(range(*passage_range(file_id)), tokens, entry.passages, strict=False)
        ),
    )
    titles = [own for own, one in zip(tokens, entry.passages, strict=True) if one.section == sections.TITLE]
    whole = " ".join(tokens + titles)
    index.execute("INSERT INTO wholes (rowid, tokens) VALUES (?, ?)", (file_id, whole))
    length = whole.count(" ")
    facts = (entry.date, entry.updated, length, entry.is_transcript, words.fold(entry.author), entry.branch)
    index.execute(
        "INSERT INTO files VALUES (?,?,?,?,?,?,?,?,?,?)",
        (file_id, project.casefold(), *facts, entry.session, entry.is_private),
    )
    return length
