"""Gives a past session its note, by the same steps as a worker, but reading outside the queue lock."""

from pathlib import Path
from typing import Literal

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.notes import properties
from vault_core.notes.draft import Draft
from vault_core.scope.resolve import Scope
from vault_core.session import binding, notefile, privacy, readings, saving, work
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import registry
from vault_core.transcript import lines
from vault_features.importing.shelf import Shelf
from vault_features.importing.survey import Past

Outcome = Literal["", "written", "needs consent"]


def update(
    past: Past,
    shelf: Shelf,
    *,
    vault: str = "",
    dry_run: bool = False,
    share: bool = False,
    force: bool = False,
) -> Outcome:
    """`vault` is a private one for a session that has none yet. `share` lets a team's note be changed."""
    stored = records.load(past.id)
    is_wiped = bool(force and stored and stored.note and not stored.shared and shelf.was_wiped(stored.place))
    if stored and not is_wiped and not stored.dirty and stored.read == files.size(past.transcript):
        return ""
    record = stored.model_copy(deep=True) if stored else Record(id=past.id, folder="", ended=True)
    record.note = "" if is_wiped else record.note
    record.transcript, record.folder, unread = str(past.transcript), past.folder, record.read
    reading = readings.catch_up(record)
    if record.read and not reading.began and not any(lines.head(past.transcript)):
        raise VaultlineError("it holds no record that can be read")
    if reading.began and not record.bound and not dry_run:
        # Whatever its start announced, nobody has agreed to share what it became.
        record.shared, record.source, record.backfilled = False, "", True
        with work.briefly():
            binding.bind(record, reading)
        if vault:
            record.vault, record.name = vault, Scope(record.folder).name_in(vault)
    if record.is_off:
        draft = None
    else:
        record.off = sorted({*record.off, *_spans_while_off(record, unread)})
        draft = saving.draft_of(record, readings.catch_up(record, reading) if record.off else reading)
    outcome: Outcome = ""
    if draft and record.shared and not share and binding.is_still_accepted(record):
        if _is_news(record, draft):
            outcome, record.read = "needs consent", unread
        draft = None
    if dry_run:
        return "written" if draft and _is_news(record, draft) else outcome
    outcome = "written" if _keep(record, stored, draft, shelf) else outcome
    past.name = record.name or past.name  # another project may have taken the plain name meanwhile
    return outcome


def _keep(record: Record, stored: Record | None, draft: Draft | None, shelf: Shelf) -> bool:
    """Save the record, and the draft if there is one. True if the note has changed."""
    is_new = record.bound and not stored and not shelf.has_note(record)
    with work.briefly():
        if not records.is_at_rest(record.id, stored):
            return False  # it has been resumed meanwhile, and is its hooks' affair
        record.dirty = True  # if it is saved on the way, a kill leaves it to be done again
        if draft and record.bound:
            privacy.review(record)
            saving.write_draft(record, draft, is_new=is_new)
        if is_changed := record.uncommitted:
            saving.settle(record)
            shelf.count()
        record.dirty = False
        records.save(record)
    return is_changed


def _is_news(record: Record, draft: Draft) -> bool:
    """Claude Code adds bookkeeping after a session's last hook, so a longer file need not hold a new turn."""
    if not record.note or (data := notefile.read(record.place, record.note)) is None:
        return True
    updated = properties.read(notefile.parse(record, data).front).updated
    return not (updated and draft.updated) or draft.updated.replace(microsecond=0) > updated


def _spans_while_off(record: Record, offset: int) -> list[tuple[int, int | None]]:
    """What was written while the project was off the record, which no hook was there to mark."""
    entry = registry.load()["projects"].get(record.project) if record.bound else Scope(record.folder).entry
    periods = (
        [(period[0], period[1] if period[1:] else float("inf")) for period in entry["off"]] if entry else []
    )
    spans: list[tuple[int, int | None]] = []
    if periods and (file := lines.open_file(Path(record.transcript))):
        with file:
            was_off = False
            for start, end, line in lines.read(file, offset):
                if time := line and line.time():
                    is_off = any(first <= time.timestamp() <= last for first, last in periods)
                    if is_off:
                        spans.append((spans.pop()[0] if was_off else start, end))
                    was_off = is_off
    return spans
