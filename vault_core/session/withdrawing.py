"""Taking back what a session wrote that has not left the machine. Callers hold the queue lock."""

import hashlib
from pathlib import Path

from vault_core.base import files, folders
from vault_core.notes import document as documents
from vault_core.notes import drafted, layout
from vault_core.session import notefile, outbox
from vault_core.session.record import Record
from vault_core.state import problems as health
from vault_core.state import registry
from vault_core.sync import repository

PARTLY = "partly withdrawn"  # the subject of a problem that the user is told of once


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def may_leave(vault: Path) -> bool:
    """Whether what is committed in this vault is meant to be pushed."""
    known = registry.load()
    return str(vault) in known["personal"] or str(vault) in registry.chosen_vaults(known, shared=True)


def from_git(vault: Path, path: str, *, leaving: bool = False) -> bytes | None:
    """Keep unpublished versions out of every later push. Returns the version that is beyond recall."""
    from vault_core.sync.commit import PartlyWithdrawnError, withdraw

    outbox.drop(vault, path)
    try:
        return withdraw(vault, path, local_only=not (leaving or may_leave(vault)))
    except PartlyWithdrawnError as error:
        health.report(PARTLY, str(error), error.hint)
        return error.published


def _put(vault: Path, path: str, data: bytes | None) -> None:
    if data is None:
        files.remove(layout.inside(vault, path))
    elif data != files.read(layout.inside(vault, path)):
        layout.write(vault, path, data)


def note(record: Record) -> bytes | None:
    """Put the note back to what is beyond recall, under every name that it has had, and return that."""
    vault, current, settled = record.place.vault, record.note, None
    record.note = ""
    for path in dict.fromkeys(filter(None, [*record.former, current])):
        data = from_git(vault, path, leaving=record.shared)
        if data is not None and not record.deleted:
            record.note, settled = path, data
        elif data is not None:
            outbox.add(vault, [path], due=True)  # its deletion stands
    for path in filter(None, {current, record.note}):
        _put(vault, path, settled if path == record.note else None)
    record.former, record.uncommitted = [], False
    return settled


def goal(record: Record) -> list[str]:
    """Take back a goal that the session saved on the project's page. Returns where the page was kept."""
    project = record.place
    can_leave = (record.shared or may_leave(project.vault)) and repository.is_vault_repository(project.vault)
    if not (record.goals and can_leave):
        return []
    current = notefile.read(project, project.page)
    settled = from_git(project.vault, project.page, leaving=True)
    kept = keep_own_words(record, current, settled)
    _put(project.vault, project.page, settled)
    notefile.prepare(notefile.scope_of(record), record.vault)
    record.goals = []
    return kept


def keep_own_words(record: Record, data: bytes | None, remaining: bytes | None = None) -> list[str]:
    """Edits and saved text exist nowhere else, so they go to the private inbox, which we never commit."""
    parts, safe = (drafted.own_parts(documents.parse(files.decode(one or b""))) for one in (data, remaining))
    parts = {key: text for key, text in parts.items() if key != "title" and text not in safe.get(key, "")}
    if not (data and parts):
        return []
    vault = Path(folders.private_vault())
    outbox.make_vault(vault)
    words = documents.Document(title=f"Withdrawn from {record.name}", preamble=parts.pop("preamble", ""))
    for key, text in parts.items():
        heading = f"## {documents.HEADINGS[key]}" if key in documents.HEADINGS else ""
        words.sections.append(documents.Section(heading, "", text.strip()))
    path = f"inbox/withdrawn-{record.id[:8]}-{version_of(data)[:6]}.md"
    layout.write(vault, path, documents.render(words).encode())
    return [str(vault / path)]
