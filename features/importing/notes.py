"""Gives a past session its note, by the same steps as a worker."""

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.scope import enrol
from vault_core.session import machine, owner, writing
from vault_core.session.model import Session
from vault_core.session.observing import Observation
from vault_core.transcript import lines
from vault_features.importing.shelf import Shelf
from vault_features.importing.survey import Past


def update(past: Past, shelf: Shelf, *, vault: str = "", dry_run: bool = False, force: bool = False) -> bool:
    """True if its note is written. `vault` is a private one for a session that has none yet."""
    stored, size = owner.load(past.id), files.size(past.transcript)
    is_wiped = bool(
        force and stored and stored.note and not stored.shared and shelf.was_wiped(stored.place.project)
    )
    if stored and not is_wiped and stored.is_at_rest and stored.read == size:
        return False
    if size and not any(lines.head(past.transcript)):
        raise VaultlineError("it holds no record that can be read")
    found = [machine.noted(transcript=str(past.transcript), folder=past.folder)]
    if is_wiped:
        found.append(machine.note_missing(deleted=False))
    new = Session(past.id, ended=True)
    if dry_run:
        seen = Observation(machine.step(stored or new, *found), import_to=vault, dry_run=True)
        is_news = is_wiped or not seen.session.note or seen.has_new_turns
        return is_news and seen.session.is_recorded and bool(writing.draft_of(seen.session, seen.reading))
    with shelf.step() as sessions:
        own = sessions.get_or_add(new)
        if not own.session.ended:
            return False  # it has been resumed meanwhile, so its hooks write the note
        own.record(*found, machine.noted(attempts=own.session.attempts + 1, dirty=True))
        seen = writing.read(own, import_to=vault)
        if past.clues:
            enrol.keep_clues(own.session.project, past.clues)
        writing.write(own, seen, is_new=not stored and own.session.bound and not shelf.has_note(own.session))
        if is_written := own.session.uncommitted:
            writing.hand_on(own)
            shelf.count()
        own.record(machine.noted(attempts=0, dirty=False))
    past.name = own.session.name or past.name  # another project may have taken the plain name meanwhile
    return is_written and bool(own.session.note)
