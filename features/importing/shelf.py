"""What the user's vaults hold already, listed once for a whole import, and what it adds to them."""

import re
from pathlib import Path

from vault_core.base import files
from vault_core.notes import catalog, front_matter, layout
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.session import notefile, outbox, saving, work
from vault_core.session.record import Record
from vault_features.importing import rendering as imported

SUFFIX = "-transcript"
_SESSION = re.compile(r"""^session_id: *["']?([\w-]+)""", re.MULTILINE)
_SESSION_NOTE = re.compile(r"chats/[^/]+/\d{4}-")
_COMMIT_FILES, _COMMIT_BYTES = 500, 8 << 20  # a commit holds the queue lock, and its files in memory


class Shelf:
    def __init__(self) -> None:
        self._paths: dict[Project, dict[str, str]] = {}
        self._names: dict[Path, list[str]] = {}
        self._noted: dict[Project, set[str]] = {}
        self._wiped: dict[Project, bool] = {}
        self._files = self._bytes = 0

    def has_note(self, record: Record) -> bool:
        if (project := record.place) not in self._noted:
            self._noted[project] = {note.session_id for note in catalog.query(project, Catalog.newest)}
        return record.id in self._noted[project]

    def was_wiped(self, project: Project) -> bool:
        """Whether its whole notes folder was missing when the import began."""
        return self._wiped.setdefault(project, not (project.vault / project.notes).is_dir())

    def count(self, size: int = 0) -> None:
        """One more file waits to be committed."""
        self._files, self._bytes = self._files + 1, self._bytes + size

    def commit_if_full(self) -> None:
        if self._files >= _COMMIT_FILES or self._bytes >= _COMMIT_BYTES:
            self._files = self._bytes = 0
            work.catch_up()

    def path(self, project: Project, session_id: str) -> str:
        """Where the session's full transcript is, whoever imported it and whatever it is called now."""
        if project not in self._paths:
            found = layout.markdown_files(project.vault, f"{project.notes}/{layout.IMPORTED}")
            paths = sorted(path for path, _ in found if ".conflict-" not in path)
            ids = ((_SESSION.search(files.read_text(project.vault / path, 4096)), path) for path in paths)
            self._paths[project] = {session[1]: path for session, path in ids if session}
        return self._paths[project].get(session_id, "")

    def read(self, project: Project, session_id: str) -> str:
        path = self.path(project, session_id)
        return files.decode((path and layout.read(project.vault, path, outbox.MAX_FILE_BYTES)) or b"")

    def names(self, vault: Path) -> list[str]:
        """Of the notes that a transcript in this vault may link to."""
        if vault not in self._names:
            paths = (path for path, _ in layout.markdown_files(vault, skip=layout.IMPORTED))
            kept = (path for path in paths if path != "CLAUDE.md" and not _SESSION_NOTE.match(path))
            self._names[vault] = sorted({Path(path).stem for path in kept})
        return self._names[vault]

    def write(self, record: Record, project: Project, stem: str, text: str) -> None:
        """Store it, linked both ways with the note if that is in the same vault. Under the queue lock."""
        path = self.path(project, record.id) or f"{project.notes}/{layout.IMPORTED}/{stem}{SUFFIX}.md"
        note = record.note if record.place == project else ""
        front, body = imported.split(text)
        facts = {"project": project.name, "summary_note": note and f"[[{Path(note).stem}]]"}
        data = imported.join(front, facts, body, drafted=False).encode(errors="replace")
        layout.write(project.vault, path, data)
        outbox.add(project.vault, [path], due=True)
        self._paths[project][record.id] = path
        if note and (before := notefile.read(project, note)):
            document = notefile.parse(record, before)
            link = {"full_transcript": f"[[{Path(path).stem}]]"}
            document.front = front_matter.update(document.front, link)
            if notefile.replace(record, note, before, document) and record.uncommitted:
                saving.settle(record)
        self.count(len(data))
