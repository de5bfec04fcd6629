"""Taking a session off the record, or out of a team vault. Callers hold the queue lock."""

import hashlib
from pathlib import Path

from vault_core.brief import cache
from vault_core.note import document as documents
from vault_core.note import drafted, properties
from vault_core.note.drafted import Seen
from vault_core.scope import registry
from vault_core.scope.resolve import Scope
from vault_core.session import binding, health, marks, notefile, outbox, readings
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.system import files, folders
from vault_core.system.errors import VaultlineError
from vault_core.vault import layout


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def may_leave(vault: Path) -> bool:
    """Whether what is committed in this vault is meant to be pushed."""
    known = registry.load()
    return str(vault) in known["personal"] or str(vault) in registry.chosen_vaults(known, shared=True)


def withdraw_from_git(vault: Path, path: str, *, leaving: bool = False) -> bytes | None:
    """Keep unpublished versions out of every later push. Returns the version that is beyond recall."""
    from vault_core.sync.commit import PartlyWithdrawnError, withdraw

    outbox.drop(vault, path)
    try:
        return withdraw(vault, path, local_only=not (leaving or may_leave(vault)))
    except PartlyWithdrawnError as error:
        health.report(f"withdraw {vault}", str(error), error.hint)
        return error.published


def _withdraw(record: Record, current: bytes) -> bytes | None:
    """Put the note back to what has already left the machine, in git and on disk, and return that."""
    vault = record.place.vault
    settled = withdraw_from_git(vault, record.note, leaving=record.shared)
    if settled is None:
        files.remove(layout.inside(vault, record.note))
    elif settled != current:
        layout.write(vault, record.note, settled)
    record.uncommitted = False
    return settled


def turn_off(record: Record) -> str:
    """Withdraw all that is unpublished. Returns where a person's own words were put, if there were any."""
    start, kept = 0, ""
    if record.is_off:
        start = record.off.pop()[0]
    if record.bound and (current := notefile.find(record)) is not None:
        # Recorded first, so that a kill halfway leaves the session off.
        records.save(record.model_copy(update={"off": [*record.off, (start, None)]}))
        kept = _keep_own_words(record, current)
        settled = _withdraw(record, current)
        if kept and settled and _own_words(settled) == _own_words(current):
            files.remove(kept)
            kept = ""
        start = record.versions.get(version_of(settled), 0) if settled else 0
        if settled is None:
            record.note, record.seen = "", Seen()
    record.off = [*(span for span in record.off if span[0] < start), (start, None)]
    record.reply, record.off_with_project = None, False
    end_hold(record)
    readings.discard(record.id)
    files.remove(cache.card_path(record.id))
    return kept


def _own_words(data: bytes) -> dict[str, str]:
    parts = drafted.own_parts(documents.parse(files.decode(data)))
    return {key: text for key, text in parts.items() if key != "title"}


def _keep_own_words(record: Record, data: bytes) -> str:
    """Edits and saved text exist nowhere else, so they go to the private inbox, which we never commit."""
    if not (parts := _own_words(data)):
        return ""
    vault = Path(folders.private_vault())
    outbox.make_vault(vault)
    words = documents.Document(title=f"Withdrawn from {record.note}", preamble=parts.pop("preamble", ""))
    for key, text in parts.items():
        heading = f"## {documents.HEADINGS[key]}" if key in documents.HEADINGS else ""
        words.sections.append(documents.Section(heading, "", text.strip()))
    path = f"inbox/withdrawn-{record.id[:8]}-{version_of(data)[:6]}.md"
    layout.write(vault, path, documents.render(words).encode())
    return str(vault / path)


def turn_on(record: Record) -> None:
    if record.is_off:
        start = record.off[-1][0]
        record.off[-1] = (start, max(start, readings.transcript_size(record)))
    record.off_with_project = False


def review(record: Record) -> None:
    """A session leaves its vault when consent has lapsed, or when it was shown another vault's notes."""
    held = record.shared and bool(files.stamp(marks.hold_path(record.id)))
    if held or not binding.is_still_accepted(record):
        team_vault = record.vault
        go_private(record)
        record.held_from = team_vault if held else ""
        records.save(record)
    if not record.held_from:
        files.remove(marks.hold_path(record.id))
    elif record.note:
        message = (
            f"A note on {record.name} is held back from the team: its session showed other vaults' notes"
        )
        health.report(f"held {record.id}", message, "read it, then run `vaultline sync --release`")


def end_hold(record: Record) -> None:
    record.held_from = ""
    files.remove(marks.hold_path(record.id))
    health.clear(f"held {record.id}")


def held() -> list[Record]:
    found = (records.load(session_id) for session_id in files.names(marks.hold_path("")))
    return [record for record in found if record and record.held_from and record.note]


def release(record: Record) -> None:
    """Send a held session back to its team vault."""
    shared = record.model_copy(update={"vault": record.held_from, "shared": True, "note": ""})
    if not binding.is_still_accepted(shared):
        raise VaultlineError(f"{record.name} no longer shares to {record.held_from}", "run `vaultline scope`")
    if (current := notefile.find(record)) is not None:
        copy_note(shared, notefile.parse(record, current))
        outbox.add(shared.place.vault, [shared.note], due=True)
        end_hold(shared)
        records.save(shared)
        files.remove(layout.inside(record.place.vault, record.note))
        outbox.add(record.place.vault, [record.note], due=True)


def go_private(record: Record) -> None:
    """Move the session to the private vault. What the team already has stays with them."""
    moved = record.model_copy(update={"vault": folders.private_vault(), "shared": False, "note": ""})
    if record.place.vault.is_dir() and (current := notefile.find(record)) is not None:
        copy_note(moved, notefile.parse(record, current))
        _withdraw(record, current)
    if not moved.note:
        moved.name = Scope(record.folder).name_in(moved.vault)
    record.vault, record.shared, record.name, record.note = moved.vault, False, moved.name, moved.note
    record.versions, record.uncommitted = {}, bool(moved.note)


def copy_note(record: Record, note: documents.Document) -> None:
    """Write a note from another vault as this session's, keeping any words that only an older copy has."""
    path = notefile.make_room(record, properties.read(note.front).started)
    if (older := notefile.find(record)) is not None:
        path = record.note
        if _own_words(older).items() - _own_words(documents.render(note).encode()).items():
            _keep_own_words(record, older)
    drafted.set_project(note, record.name)
    notefile.replace(record, path, older, note)
