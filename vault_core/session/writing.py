"""Brings a session's note up to date with its transcript, and with the words that were saved for it."""

import copy
import os
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.brief import cache as brief_cache
from vault_core.notes import document as documents
from vault_core.notes import drafted, front_matter, markdown, page, properties
from vault_core.notes.authors import NOBODY
from vault_core.notes.document import Document
from vault_core.notes.draft import Draft
from vault_core.notes.drafted import Seen
from vault_core.redact import redact
from vault_core.scope import checkout
from vault_core.session import briefs, machine, notefile, observing, readings, vaults
from vault_core.session.model import Session
from vault_core.session.observing import Observation
from vault_core.session.owner import Owner
from vault_core.state import todo
from vault_core.transcript.reading import Reading, Reply

NESTED_WORKTREE = re.compile(r"(.+)/\.(?:claude/)?worktrees/[^/]+")


def read(
    owner: Owner, reply: Reply | None = None, *, has_begun: bool = False, import_to: str | None = None
) -> Observation:
    """Read what is new, and settle where it may go."""
    readings.make_key()
    observed = Observation(owner.session, reply, has_begun=has_begun, import_to=import_to)
    readings.keep_hidden(owner.session.id, observed.hidden)
    for words, was_off in observed.typed_rules:  # first, so that no kill can lose one
        owner.features.rule_typed(observed.session, words, was_off)
    owner.record(*observed.events)
    if owner.session.bound:
        readings.keep(owner.session.id, observed.reading)
    owner.carry_out()
    return observed


def root_of(session: Session, began_in: str = "") -> str:
    """What the transcript's paths are relative to. They are those of its own day, before any move."""
    root = checkout.find(session.folder).root
    if began_in and not folders.is_within(began_in, root):
        root = checkout.find(began_in).root
    worktree = NESTED_WORKTREE.match(began_in)  # git knows nothing of it once it is removed
    return worktree[0] if worktree and worktree[1] == root else root


def draft_of(session: Session, reading: Reading) -> Draft | None:
    from vault_core.draft.compose import compose  # slow, and most starts and commands draft nothing

    return compose(reading, root_of(session, reading.cwd))


def write(owner: Owner, observed: Observation, *, is_new: bool = False) -> None:
    """`is_new` spares the search of the vault, for a caller who knows that the session has no note."""
    if owner.session.deleted and not owner.session.forgotten:
        owner.find_note()
    if not owner.session.is_recorded or observing.is_project_off(owner.session):
        return
    if draft := draft_of(owner.session, observed.reading):
        _write_draft(owner, draft, observed, is_new)
    elif owner.session.note and observed.has_new_spans:  # its only turn went off the record part-way
        _write_draft(owner, Draft(), observed, is_new)
    while owner.session.unsaved and not owner.session.deleted:
        _write_words(owner, observed.hidden.remove(owner.session.unsaved[0]))


def hand_on(owner: Owner, *, is_over: bool = False) -> None:
    """Let the note be committed as it now stands, and published if its vault is."""
    session = owner.session
    has_note = session.note or (Path(session.vault) / "chats" / session.name).is_dir()
    data = owner.find_note() if session.bound and has_note and not session.is_off else None
    owner.apply(machine.due(notefile.version_of(data), is_over=is_over))


def fingerprint(draft: Draft) -> str:
    return notefile.version_of(ascii({**vars(draft), "started": None, "updated": None}).encode())


def _write_draft(owner: Owner, draft: Draft, observed: Observation, is_new: bool) -> None:
    """A note that a model has written stays, with the turns since then drafted below it."""
    session, later = owner.session, None
    root = checkout.find(session.folder).root
    owner.record(
        machine.noted(absent=[path for path in draft.files if not os.path.lexists(f"{root}/{path}")])
    )
    if (written := session.written) and not observed.reading.has_turn(written.last_turn):
        owner.record(machine.model_wrote(None))
    elif written:
        if written.covers != fingerprint(draft):
            later = draft_of(session, observed.reading.after(written.last_turn))
        draft = draft.with_words_of(written.note.reworded(observed.hidden.remove))
    if session.shared:
        from vault_core.notes import team_copy

        draft, later = team_copy.draft_for_team(draft), later and team_copy.draft_for_team(later)

    def merge(note: Document, known: Seen) -> None:
        # Asking git takes time, and a note keeps the author that it has.
        author = NOBODY if properties.read(note.front).author else vaults.user_of(session.place.project.vault)
        drafted.merge(note, draft, known, later=later, author=author, commit=session.commit)

    _change_note(owner, draft.started, merge, is_new=is_new)


def set_properties(owner: Owner, facts: dict[str, str]) -> None:
    def change(note: Document, seen: Seen) -> None:
        note.front = front_matter.update(note.front, facts)

    if owner.find_note() is not None:
        _change_note(owner, None, change)


def _write_words(owner: Owner, text: str) -> None:
    from vault_core.redact.colleagues import masked

    session, now = owner.session, datetime.now().astimezone()
    words = documents.parse(masked(text, folders.home()) if session.shared else text)
    branch, commit = checkout.find(session.folder).head()
    goal = " ".join(markdown.items(words.body("goal")))

    def save(note: Document, seen: Seen) -> None:
        before, user = properties.read(note.front), vaults.user_of(session.place.project.vault)
        facts = {} if before.author else {"author": user.name, "author_id": user.id}
        facts |= {"branch": before.branch or redact(branch), "commit": before.commit or commit}
        note.title = note.title or f"Session {now:%Y-%m-%d}"
        dates = {"started": before.started or now, "updated": now}
        drafted.save(note, words, seen, {**facts, **dates, "status": "finished"})
        project = owner.session.place.project
        if goal and page.update(project, sections={"goal": goal}):
            todo.commit_with_first_note(project.vault, [project.page])

    _change_note(owner, now, save, words=1, goal=goal)


def _change_note(
    owner: Owner,
    started: datetime | None,
    change: Callable[[Document, Seen], None],
    *,
    is_new: bool = False,
    words: int = 0,
    goal: str = "",
) -> None:
    """The note is read again just before it is replaced, as an editor may have saved it meanwhile."""
    for attempt in range(3):
        before = None if is_new and not attempt else owner.find_note()
        session = owner.session
        if session.deleted:
            return
        if before is None:
            project = vaults.prepare(notefile.scope_of(session), session.vault, shared=session.shared)
            owner.record(machine.noted(name=project.name))
            path = notefile.free_path(project, session.id, started)
            note, seen = drafted.blank(session.id, project.name), Seen()
        else:
            project, path = session.place.project, session.note
            note, seen = notefile.parse(project.vault, path, before), copy.deepcopy(session.seen)
        change(note, seen)
        data = documents.render(note).encode(errors="replace")
        if vaults.read(project.vault, path) == before:
            stamp = "" if before is None else brief_cache.stamp(str(project.vault), project.name)
            if data != before:
                vaults.write(project.vault, path, data)
            owner.record(machine.note_written(path, seen, changed=data != before, words=words, goal=goal))
            if not briefs.note_written(session.id, project, path, note, stamp):
                owner.note_changed()
            return
    raise VaultlineError(f"{owner.session.note} keeps changing while it is being written")
