"""Taking a session off the record, or out of a team vault, and back. Callers hold the queue lock."""

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.brief import cache
from vault_core.notes import catalog, drafted, layout, properties
from vault_core.notes import document as documents
from vault_core.notes.catalog import Catalog
from vault_core.notes.drafted import Seen
from vault_core.notes.layout import Project
from vault_core.scope.resolve import Scope
from vault_core.session import binding, holding, notefile, outbox, readings, withdrawing
from vault_core.session import record as records
from vault_core.session.record import Record


def turn_off(record: Record) -> list[str]:
    """Withdraw all that is unpublished. Returns where a person's own words were put, if there were any."""
    start, kept = record.off.pop()[0] if record.is_off else 0, []
    if record.bound:
        current = notefile.find(record)
        # Recorded first, so that a kill halfway leaves the session off.
        records.save(record.model_copy(update={"off": [*record.off, (start, None)]}))
        spare = withdrawing.keep_own_words(record, current)
        settled = withdrawing.note(record)
        kept = withdrawing.keep_own_words(record, current, settled) + withdrawing.goal(record)
        kept += withdrawing.keep_own_words(record, "\n\n".join(record.unsaved).encode())
        record.unsaved = []
        for path in set(spare) - set(kept):
            files.remove(path)
        if settled:
            start = record.versions.get(withdrawing.version_of(settled), 0)
        else:
            start, record.seen = 0, Seen()
    record.off = [*(span for span in record.off if span[0] < start), (start, None)]
    record.reply, record.off_with_project = None, False
    holding.end(record)
    readings.discard(record.id)
    files.remove(cache.card_path(record.id))
    return kept


def turn_on(record: Record) -> None:
    if record.is_off:
        start = record.off[-1][0]
        record.off[-1] = (start, max(start, readings.transcript_size(record)))
    record.off_with_project = False


def start_afresh(record: Record) -> None:
    """Let a session whose note was deleted have a new one, with none of its earlier turns."""
    if record.deleted:
        record.off, record.seen = [(0, readings.transcript_size(record))], Seen()
        record.deleted = record.forgotten = False
        review(record)


def review(record: Record) -> None:
    """A session leaves its vault when consent has lapsed, or when it was shown another vault's notes."""
    if holding.is_due(record):
        record.held_from = record.vault
        go_private(record)
    elif record.bound and not binding.is_still_accepted(record):
        go_private(record)
    holding.remind(record)


def go_private(record: Record) -> None:
    """Move the session to the private vault. What the team already has stays with them."""
    private = {"vault": folders.private_vault(), "shared": False, "note": "", "former": []}
    moved = record.model_copy(update=private)
    if record.place.vault.is_dir():
        if (current := notefile.find(record)) is not None:
            _copy_note(moved, notefile.parse(record, current))
        withdrawing.note(record)
        withdrawing.goal(record)
    record.vault, record.shared, record.note = moved.vault, False, moved.note
    record.name = moved.name if moved.note else Scope(record.folder).name_in(moved.vault)
    record.versions, record.uncommitted = {}, bool(moved.note)
    records.save(record)


def keep_unpublished(project: Project) -> int:
    """Move this machine's notes that still wait for the remote to the private vault. Returns how many."""
    from vault_core.sync.commit import unpublished

    waiting = {*unpublished(project.vault), *outbox.load(project.vault).paths}
    notes = (note for note in catalog.query(project, Catalog.newest) if note.path in waiting)
    found = [
        record for note in notes if (record := records.load(note.session_id)) and record.place == project
    ]
    for record in found:
        go_private(record)
        outbox.add(record.place.vault, [record.note], due=True)
    return len(found)


def release(record: Record) -> None:
    """Send a held session back to its team vault."""
    if not holding.can_be_released(record):
        message = f"{record.name} no longer shares to {folders.with_tilde(record.held_from)}"
        raise VaultlineError(message, "run `vaultline scope shared` there, or pass --keep-private")
    if (current := notefile.find(record)) is None:
        holding.end(record)
        return
    shared = holding.as_shared(record)
    _copy_note(shared, notefile.parse(record, current))
    outbox.add(shared.place.vault, [shared.note], due=True)
    holding.end(shared)
    files.remove(layout.inside(record.place.vault, record.note))
    outbox.add(record.place.vault, [record.note], due=True)


def _copy_note(record: Record, note: documents.Document) -> None:
    """Write a note from another vault as this session's, keeping any words that only an older copy has."""
    path = notefile.make_room(record, properties.read(note.front).started)
    if (older := notefile.find(record)) is not None:
        path = record.note
        withdrawing.keep_own_words(record, older, documents.render(note).encode())
    drafted.set_project(note, record.name)
    notefile.replace(record, path, older, note)
