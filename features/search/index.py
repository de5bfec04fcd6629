"""One SQLite file for each vault, brought up to date with the markdown before every search."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from vault_core.base import copies, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import database, layout, versions
from vault_features.search import sections, words

T = TypeVar("T")
Progress = Callable[[list[str]], Iterable[str]]

# A passage's rowid is its file's id and then its own number, so a match names its file without a look-up.
PASSAGE_BITS = 22
_BATCH_FILES, _BATCH_WORDS = 1000, 500_000  # commits let other searches in, and keep an interrupted build
_SKIPPED = "node_modules"

_VERSION = 2  # also of the way in which text becomes tokens
# `files` has only what filters need, as a common word reads every row of it. `owner` is the project in lower
# case, and empty for a file that belongs to all.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, owner TEXT, date TEXT, updated REAL, length INTEGER, is_transcript INTEGER,
    writer TEXT, branch TEXT, session TEXT);
CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, project TEXT, author TEXT, title TEXT, fault TEXT);
CREATE INDEX IF NOT EXISTS faults ON sources (fault) WHERE fault != '';
CREATE TABLE IF NOT EXISTS totals (files INTEGER, mean_length REAL, listing TEXT);
CREATE VIRTUAL TABLE IF NOT EXISTS wholes USING fts5(tokens, tokenize = ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    tokens, section UNINDEXED, text UNINDEXED, tokenize = ascii)
"""


def path(vault: Path) -> str:
    return folders.cache("search", f"{folders.name_for(str(vault))}.sqlite")


def use(vault: Path, ask: Callable[[sqlite3.Connection], T], progress: Progress = iter) -> T:
    """Bring the vault's index up to date, and ask it."""

    def work(index: sqlite3.Connection) -> T:
        try:
            _refresh(index, vault, progress)
            index.execute("BEGIN")  # one view, whatever other processes write meanwhile
            return ask(index)
        except sqlite3.OperationalError as error:
            # Damage can also show as text that does not decode, or as a table that FTS5 cannot open.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) == sqlite3.SQLITE_ERROR:
                raise sqlite3.DatabaseError(error) from error
            raise

    return database.use(path(vault), _SCHEMA, _VERSION, work)


def project_of(file: str) -> str:
    """The project that a file belongs to by its place."""
    top, _, rest = file.partition("/")
    if top == "projects":
        return rest.partition("/")[0] if "/" in rest else copies.original(rest[:-3])
    return rest.partition("/")[0] if top == "chats" and "/" in rest else ""


def links(vault: Path, folder: str = "") -> Iterator[str]:
    """The links to markdown files and to folders, which are never followed."""
    try:
        with os.scandir(vault / folder) as listing:
            entries = [entry for entry in listing if not entry.is_file(follow_symlinks=False)]
    except OSError:
        return
    for entry in entries:
        if entry.name[0] == "." or entry.name == _SKIPPED:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from links(vault, f"{folder}{entry.name}/")
        elif entry.is_symlink() and entry.name.lower().endswith(".md"):
            yield folder + entry.name
        elif os.path.isdir(entry):
            yield f"{folder}{entry.name}/"


def _refresh(index: sqlite3.Connection, vault: Path, progress: Progress) -> None:
    found = versions.without_superseded(layout.markdown_files(vault, skip=_SKIPPED))
    found.pop("CLAUDE.md", None)  # our guide to the vault
    # Comparing one text is several times faster than reading a row for each file.
    listing = "\n".join([*found, *found.values()])
    if index.execute("SELECT listing FROM totals").fetchone() == (listing,):
        return
    known = _stamps(index)
    changed = sorted({file for file, _ in found.items() ^ known.items()})
    batch_files = batch_words = 0
    for file in progress(changed):
        if not index.in_transaction:
            index.execute("BEGIN IMMEDIATE")
            index.execute("DELETE FROM totals")
        batch_words += _update(index, vault, file, found.get(file))
        batch_files += 1
        if batch_files >= _BATCH_FILES or batch_words >= _BATCH_WORDS:
            index.commit()
            batch_files = batch_words = 0
    with index:
        index.execute("DELETE FROM totals")
        if _stamps(index) == found:  # unless another process has seen other files meanwhile
            index.execute("INSERT INTO totals SELECT count(*), avg(length), ? FROM files", (listing,))


def totals(index: sqlite3.Connection) -> tuple[int, float]:
    """The number of files, and their mean length in tokens."""
    stored = index.execute("SELECT files, mean_length FROM totals").fetchone()
    count, length = stored or index.execute("SELECT count(*), avg(length) FROM files").fetchone()
    return count, length or 1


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


def _stamps(index: sqlite3.Connection) -> dict[str, str]:
    return dict(index.execute("SELECT path, stamp FROM sources"))


def _update(index: sqlite3.Connection, vault: Path, file: str, stamp: str | None) -> int:
    """Index the file anew, or without a stamp remove it. Returns the number of tokens added."""
    if old := index.execute("SELECT id, stamp FROM sources WHERE path = ?", (file,)).fetchone():
        if old[1] == stamp:
            return 0
        for table in ("sources", "files", "wholes"):
            index.execute(f"DELETE FROM {table} WHERE rowid = ?", old[:1])
        index.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", passage_range(old[0]))
    return _add(index, vault, file, stamp) if stamp else 0


def _add(index: sqlite3.Connection, vault: Path, file: str, stamp: str) -> int:
    from vault_features.search import passages  # needs PyYAML, which a warm search does not

    source = "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?)"
    try:
        entry = passages.read(vault, file)
    except (VaultlineError, OSError) as error:
        index.execute(source, (file, stamp, project_of(file), "", "", str(error)))
        return 0
    project = project_of(file) or entry.project
    file_id = index.execute(source, (file, stamp, project, entry.author, entry.title, "")).lastrowid or 0
    ids = range(*passage_range(file_id))
    rows = [
        (rowid, f"{words.tokens(text)} {words.section_token(section)}", section, text)
        for rowid, (section, text) in zip(ids, entry.passages, strict=False)
    ]
    index.executemany("INSERT INTO passages (rowid, tokens, section, text) VALUES (?, ?, ?, ?)", rows)
    whole = " ".join([row[1] for row in rows] + [row[1] for row in rows if row[2] == sections.TITLE])
    index.execute("INSERT INTO wholes (rowid, tokens) VALUES (?, ?)", (file_id, whole))
    length = whole.count(" ")
    facts = (entry.date, entry.updated, length, entry.is_transcript, words.fold(entry.author), entry.branch)
    index.execute(
        "INSERT INTO files VALUES (?,?,?,?,?,?,?,?,?)", (file_id, project.casefold(), *facts, entry.session)
    )
    return length
