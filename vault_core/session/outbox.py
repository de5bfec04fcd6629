"""Our files that wait to be committed in a vault. Callers hold the queue lock."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base import files, folders, quickjson
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import drafted, layout
from vault_core.redact import redact
from vault_core.session import publishing, scaffold
from vault_core.state import problems as health
from vault_core.sync import repository
from vault_features.importing import rendering as imported

MAX_FILE_BYTES = 64 * 1024 * 1024


@dataclass
class Outbox:
    vault: str
    paths: list[str] = field(default_factory=list)
    due: bool = False  # a page or a scaffold alone waits for the first note


def _path(vault: Path) -> str:
    return folders.state("outboxes", folders.name_for(str(vault)))


def load(vault: Path) -> Outbox:
    return Outbox(**{**quickjson.load(_path(vault)), "vault": str(vault)})


def _save(box: Outbox) -> None:
    if box.paths:
        files.write(_path(Path(box.vault)), json.dumps(vars(box)).encode())
    else:
        files.remove(_path(Path(box.vault)))


def add(vault: Path, paths: Iterable[str], *, due: bool = False) -> None:
    box = load(vault)
    changed = Outbox(box.vault, sorted({*box.paths, *paths}), box.due or due)
    if changed != box:
        _save(changed)


def make_vault(vault: Path) -> None:
    scaffold.prepare(vault, lambda added: add(vault, added))


def drop(vault: Path, path: str) -> None:
    box = load(vault)
    _save(Outbox(box.vault, [other for other in box.paths if other != path], box.due))
    health.clear(str(vault / path))


def waiting() -> list[Outbox]:
    stored = (
        quickjson.load(folders.state("outboxes", name)) for name in files.names(folders.state("outboxes"))
    )
    return [Outbox(**box) for box in stored if box]


def commit_due() -> None:
    for box in waiting():
        if box.due:
            vault = Path(box.vault)
            try:
                _commit(vault, box)
                health.clear(f"commit {vault}")
            except (VaultlineError, OSError) as error:
                message = f"Notes in {folders.with_tilde(box.vault)} are saved but not committed: {error}"
                health.report(f"commit {vault}", message, getattr(error, "hint", ""), vault)


def _commit(vault: Path, box: Outbox) -> None:
    changes: dict[str, bytes | None] = {}
    if repository.is_vault_repository(vault):
        from vault_core.sync.commit import commit  # dulwich is not needed on most turns

        # Locked from the read on, or an exchange could replace a file and have us commit its old text.
        with repository.lock(vault, "repository", 30):
            for path in box.paths:
                try:
                    changes[path] = _checked(vault, path)
                    health.clear(str(vault / path))
                except VaultlineError as error:
                    health.report(str(vault / path), f"Not committed: {error}", error.hint, vault / path)
            if changes:
                publishing.request(vault)
                commit(vault, changes, "Update notes")
        box.paths = [path for path in box.paths if path not in changes]
    else:
        box.paths = []
    _save(box)


def _typed_parts(text: str) -> list[str]:
    """What a person may have written. The rest was redacted before it was stored."""
    if imported.is_untouched(text):
        return [imported.split(text)[0]]
    note = documents.parse(text)
    return [note.front, *drafted.own_parts(note).values()]


def _checked(vault: Path, path: str) -> bytes | None:
    """The file's content, refused if a secret was typed into it. We never rewrite a person's text."""
    data = layout.read(vault, path, MAX_FILE_BYTES)
    parts = _typed_parts(files.decode(data)) if data and path.lower().endswith(".md") else []
    if any(redact(text) != text for text in parts):
        raise VaultlineError(
            f"{folders.with_tilde(str(vault / path))} seems to hold a secret or <private> text",
            "take it out and run `vaultline sync`",
        )
    return data
