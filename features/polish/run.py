"""Polishes one ended session's note. On any failure the rules' draft stands."""

import dataclasses
from datetime import UTC, datetime
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.notes.draft import Draft
from vault_core.redact.hidden import Hidden
from vault_core.session import briefs as build
from vault_core.session import notefile, readings, saving, work
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import registry
from vault_features.config import Config
from vault_features.polish import answer, client, digest, notice


def _may_be_sent(record: Record) -> bool:
    if record.is_off or record.deleted or registry.is_off(registry.load()["projects"].get(record.project)):
        return False
    return bool(record.note) and notefile.read(record.place, record.note) is not None


def _write(record: Record, draft: Draft, polished: Draft) -> None:
    # Where a person took over, rewording would bring back the items that they replaced or deleted.
    saving.write_draft(record, draft)
    taken_over = {key: getattr(draft, key) for key in record.seen.dismissed}
    saving.write_draft(record, dataclasses.replace(polished, **taken_over))
    record.polished = saving.fingerprint(draft)
    saving.settle(record)
    records.save(record)
    build.refresh(record.place)


def polish(session_id: str, config: Config) -> None:
    stored = records.load(session_id)
    if not (stored and records.is_at_rest(session_id, stored) and _may_be_sent(stored)):
        return
    record = stored.model_copy(deep=True)
    draft = saving.draft_of(record, readings.catch_up(record))
    if not (draft and draft.substantial) or saving.fingerprint(draft) == record.polished:
        return
    if not notice.may_send():
        return
    hidden = Hidden()
    forked_at = datetime.fromtimestamp(record.forked_at, UTC) if record.forked_at else None
    try:
        made = digest.of_transcript(
            Path(record.transcript), root=record.folder, hidden=hidden, off=record.off, forked_at=forked_at
        )
        polished = answer.check(client.ask(made, config), made, draft, hidden).note
        with work.briefly():
            # The user may have resumed it, or forgotten it, while the model was at work.
            if polished and records.is_at_rest(session_id, stored) and _may_be_sent(record):
                _write(record, draft, polished)
    except (VaultlineError, OSError):
        return  # the ledger has the reason, if a call was made
