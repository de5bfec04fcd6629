"""Shared sessions that were shown another vault's notes, and wait in the private vault for an answer."""

from vault_core.base import files, folders
from vault_core.session import binding
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import problems as health
from vault_core.state import session_files as marks


def is_due(record: Record) -> bool:
    return record.shared and bool(files.stamp(marks.hold_path(record.id)))


def remind(record: Record) -> None:
    if record.held_from and record.note:
        path = f"{record.vault}/{record.note}"
        message = f"{folders.with_tilde(path)} is held back from the team, as its session showed other notes"
        hint = "read it, then run `vaultline sync --release` or `vaultline sync --keep-private`"
        health.report(f"held {record.id}", message, hint, path)


def held() -> list[Record]:
    found = (records.load(session_id) for session_id in files.names(marks.hold_path("")))
    return [record for record in found if record and record.held_from and record.note]


def as_shared(record: Record) -> Record:
    return record.model_copy(update={"vault": record.held_from, "shared": True, "note": "", "former": []})


def can_be_released(record: Record) -> bool:
    return binding.is_still_accepted(as_shared(record))


def end(record: Record) -> None:
    """Save the record with no hold on it."""
    record.held_from = ""
    records.save(record)
    files.remove(marks.hold_path(record.id))
    health.clear(f"held {record.id}")
