"""Brings a session's note up to date with its transcript, or with a person's own words."""

import copy
import functools
import os
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.draft.compose import compose
from vault_core.notes import document as documents
from vault_core.notes import drafted, markdown, page, properties
from vault_core.notes.authors import Author
from vault_core.notes.document import Document
from vault_core.notes.draft import Draft
from vault_core.notes.drafted import Seen
from vault_core.redact import redact
from vault_core.scope import checkout
from vault_core.session import binding, notefile, outbox, privacy, readings, withdrawing
from vault_core.session import briefs as build
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import problems as health
from vault_core.sync import repository
from vault_core.transcript.reading import Reading

NESTED_WORKTREE = re.compile(r"(.+)/\.(?:claude/)?worktrees/[^/]+")


def read(record: Record, *, has_begun: bool = False) -> Reading:
    """Read what is new, and settle where the session belongs."""
    reading = readings.catch_up(record)
    if not record.bound and (reading.began or has_begun):
        binding.bind(record, reading)
        reading = readings.catch_up(record, reading)  # it may have inherited `off`
    if record.bound:
        readings.keep(record, reading)
        privacy.review(record)
    return reading


def draft_of(record: Record, reading: Reading) -> Draft | None:
    root = checkout.find(record.folder).root
    # The transcript's paths are those of its own day, before any move.
    was_here = not reading.cwd or folders.is_within(reading.cwd, root)
    then = root if was_here else checkout.find(reading.cwd).root
    worktree = NESTED_WORKTREE.match(reading.cwd)  # git knows nothing of it once it is removed
    draft = compose(reading, worktree[0] if worktree and worktree[1] == then else then)
    if draft:
        record.absent = [path for path in draft.files if not os.path.lexists(os.path.join(root, path))]
    return draft


def refresh(record: Record) -> None:
    if record.deleted and (record.forgotten or notefile.find(record) is None):
        record.read = readings.transcript_size(record)
        return
    reading = read(record)
    if record.bound and not record.is_off and (draft := draft_of(record, reading)):
        write_draft(record, draft)
    _write_unsaved(record)


def fingerprint(draft: Draft) -> str:
    return withdrawing.version_of(ascii({**vars(draft), "started": None, "updated": None}).encode())


def write_draft(record: Record, draft: Draft, *, is_new: bool = False) -> None:
    """`is_new` spares the search of the vault, for a caller who knows that the session has no note."""
    if record.polished and record.note and record.polished == fingerprint(draft):
        return  # the note holds this very draft, in a model's words
    record.polished = ""

    def merge(note: Document, seen: Seen) -> None:
        drafted.merge(note, draft, seen, author=Author(_author(record, note), ""), commit=record.commit)

    _change_note(record, draft.started, merge, is_new)


def settle(record: Record) -> None:
    """Queue the note as it now stands to be committed, and published if its vault is."""
    if record.bound and (record.note or record.former) and not record.is_off:
        privacy.review(record)
        if (data := notefile.find(record)) is not None:
            version = withdrawing.version_of(data)
            earlier = [item for item in record.versions.items() if item[0] != version]
            record.versions = dict([*earlier[-20:], (version, record.read)])
        outbox.add(record.place.vault, filter(None, [record.note]), due=True)
    record.uncommitted = False


def save_words(record: Record, text: str) -> None:
    """A manual save. It gives a session whose note was deleted a new one, and waits if it has to."""
    words = documents.parse(text := redact(text))
    if not (words.title or words.preamble or any(section.body for section in words.sections)):
        raise VaultlineError("there is nothing to save", "pass markdown on standard input")
    if not record.deleted or not record.bound:
        read(record, has_begun=True)
    if record.is_off:
        raise VaultlineError("this session is off the record", "run `vaultline on` first")
    notefile.find(record)
    privacy.start_afresh(record)
    record.unsaved, record.dirty = [*record.unsaved, text], True
    records.save(record)
    try:
        refresh(record)
    except OSError as error:
        message = f"the vault cannot be written ({error.strerror}), so your words wait in the queue"
        raise VaultlineError(message, health.MAKE_ROOM) from error
    record.dirty = False


def _write_unsaved(record: Record) -> None:
    while record.unsaved and not record.deleted:
        _write_words(record, documents.parse(record.unsaved[0]))
        del record.unsaved[0]


def _write_words(record: Record, words: Document) -> None:
    now = datetime.now().astimezone()
    branch, commit = checkout.find(record.folder).head()

    def save(note: Document, seen: Seen) -> None:
        before = properties.read(note.front)
        facts = {
            "author": _author(record, note),
            "branch": before.branch or redact(branch),
            "commit": before.commit or commit,
            "started": before.started or now,
            "updated": now,
            "status": "finished",
        }
        note.title = note.title or f"Session {now:%Y-%m-%d}"
        drafted.save(note, words, seen, facts)

    _change_note(record, now, save)
    if goal := " ".join(markdown.items(words.body("goal"))):
        record.goals = [*record.goals, goal][-20:]
        if page.update(record.place, sections={"goal": goal}):
            outbox.add(record.place.vault, [record.place.page])


@functools.cache
def user_of(vault: Path) -> str:
    """Git is asked once, however many notes an import writes."""
    return repository.identity(vault)[0]


def _author(record: Record, note: Document) -> str:
    return properties.read(note.front).author or user_of(record.place.vault)


def _change_note(
    record: Record, started: datetime | None, change: Callable[[Document, Seen], None], is_new: bool = False
) -> None:
    for attempt in range(3):
        before = None if is_new and not attempt else notefile.find(record)
        if record.deleted:
            return
        if before is None:
            path = notefile.make_room(record, started)
            note, seen = drafted.blank(record.id, record.name), Seen()
        else:
            path, note, seen = record.note, notefile.parse(record, before), copy.deepcopy(record.seen)
        change(note, seen)
        if notefile.replace(record, path, before, note):
            record.seen = seen
            build.own_card(record.id, record.place, path, note)
            return
    raise VaultlineError(f"{record.note} keeps changing while it is being written")
