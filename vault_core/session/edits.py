"""What the user did by hand to the notes of sessions that have ended."""

import os
from pathlib import Path

from vault_core.base import files, folders
from vault_core.notes import document as documents
from vault_core.notes import layout, portfolio, properties
from vault_core.scope import enrol
from vault_core.session import binding, saving, withdrawing
from vault_core.session import record as records
from vault_core.state import session_files as marks


def collect() -> None:
    """Queue this machine's notes that were edited or renamed since the last look. Under the queue lock."""
    watermark = folders.state("edits-seen")
    since = os.stat(watermark).st_ctime_ns if os.path.exists(watermark) else 0
    files.write(watermark, b"", durable=False)
    live = set(marks.live())
    for project in portfolio.projects():
        found = layout.markdown_files(project.vault, project.notes, skip=layout.IMPORTED)
        for path in [path for path, stamp in found if int(stamp.split(":")[1]) >= since]:
            if not os.access(project.vault / path, os.R_OK):
                continue  # the catalog names it
            data = files.read(project.vault / path, documents.MAX_BYTES) or b""
            record = records.load(properties.read(documents.parse(files.decode(data)).front).session_id)
            if not record or record.place != project or (record.id in live and record.uncommitted):
                continue
            is_same = record.note == path and withdrawing.version_of(data) in list(record.versions)[-1:]
            if not is_same and binding.is_still_accepted(record):
                saving.settle(record)
                records.save(record)


def removed_but_unpublished(vault: Path) -> list[str]:
    """Notes that were deleted or renamed while they waited for the remote, and must not go as they were."""
    from vault_core.sync.commit import unpublished, withdraw

    if not enrol.may_push(str(vault)):
        return []
    gone = (path for path in unpublished(vault) if path.startswith("chats/") and not (vault / path).exists())
    return [path for path in gone if withdraw(vault, path, local_only=True) is not None]
