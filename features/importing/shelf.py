"""What the user's vaults hold already, listed once for a whole import, and what it adds to them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base import copies, files
from vault_core.notes import catalog, full_transcripts, layout
from vault_core.notes import document as documents
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.session import briefs, machine, notefile, sending, vaults, writing
from vault_core.session.model import Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import todo

SUFFIX = "-transcript"
_SESSION_NOTE = re.compile(r"chats/[^/]+/(unpublished/)?\d{4}-")
_COMMIT_FILES, _COMMIT_BYTES = 500, 8 << 20  # the to-do list is written anew for each file


class Shelf:
    def __init__(self, core: Vaultline) -> None:
        self.core = core
        self._paths: dict[Project, dict[str, str]] = {}
        self._names: dict[Path, list[str]] = {}
        self._noted: dict[Project, set[str]] = {}
        self._wiped: dict[Project, bool] = {}
        self._changed: set[Project] = set()
        self._files = self._bytes = 0

    @contextmanager
    def step(self) -> Iterator[Sessions]:
        """The queue lock, for one session. Briefs wait until the end, as each lists the whole project."""
        with self.core.locked() as sessions:
            yield sessions
            self._changed |= sessions.changed
            sessions.changed.clear()

    def finish(self, session_ids: Iterable[str] = ()) -> None:
        """The features hear of these sessions too, which may have had their notes for a long time."""
        with self.core.locked():
            for session_id in session_ids:
                todo.set_recorded(session_id, 0)
        self.core.tell_listeners(120)
        with self.core.changing() as sessions:
            todo.ask_again()  # the commit of an earlier import may have failed or been killed
            sessions.changed |= {*self._changed, *briefs.missing()}

    def has_note(self, session: Session) -> bool:
        if (project := session.place.project) not in self._noted:
            self._noted[project] = {note.session_id for note in catalog.query(project, Catalog.newest)}
        return session.id in self._noted[project]

    def was_wiped(self, project: Project) -> bool:
        """Whether its whole notes folder was missing when the import began."""
        return self._wiped.setdefault(project, not (project.vault / project.notes).is_dir())

    def count(self, size: int = 0) -> None:
        """One more file waits to be committed."""
        self._files, self._bytes = self._files + 1, self._bytes + size

    def commit_if_full(self) -> None:
        if self._files >= _COMMIT_FILES or self._bytes >= _COMMIT_BYTES:
            self._files = self._bytes = 0
            self.core.catch_up()

    def path(self, project: Project, session_id: str) -> str:
        """Where the session's full transcript is, whoever imported it and whatever it is called now."""
        if project not in self._paths:
            folder = f"{project.notes}/{layout.IMPORTED}"
            folders = (folder, layout.unpublished_path(folder))
            found = sorted(path for one in folders for path, _ in layout.markdown_files(project.vault, one))
            self._paths[project] = {
                notefile.session_id_in(project.vault, path): layout.final_path(path)
                for path in found
                if not copies.is_conflict_copy(Path(path).stem)
            }
        return self._paths[project].get(session_id, "")

    def read(self, project: Project, session_id: str) -> str:
        path = self.path(project, session_id)
        return files.decode((path and vaults.read(project.vault, path, sending.MAX_FILE_BYTES)) or b"")

    def names(self, vault: Path) -> list[str]:
        """Of the notes that a transcript in this vault may link to."""
        if vault not in self._names:
            paths = (path for path, _ in layout.markdown_files(vault, skip=layout.IMPORTED))
            kept = (path for path in paths if path != "CLAUDE.md" and not _SESSION_NOTE.match(path))
            self._names[vault] = sorted({Path(path).stem for path in kept})
        return self._names[vault]

    def write(self, own: Owner, project: Project, stem: str, text: str, covered: int) -> None:
        """Store it, linked both ways with the note if that is in the same vault. Under the queue lock."""
        session = own.session
        path = self.path(project, session.id) or f"{project.notes}/{layout.IMPORTED}/{stem}{SUFFIX}.md"
        note = session.note if session.place.project == project else ""
        front, body = documents.split_front(text)
        facts = {"project": project.name, "summary_note": note and f"[[{Path(note).stem}]]"}
        data = full_transcripts.join(front, facts, body, drafted=False).encode(errors="replace")
        vaults.write(project.vault, path, data)
        todo.commit(project.vault, [path])
        self._paths[project][session.id] = path
        link = {"full_transcript": f"[[{Path(path).stem}]]"}
        if note:
            writing.set_properties(own, link)
            writing.hand_on(own)
        own.record(machine.noted(imported=session.imported | {str(project.vault): covered}))
        self.count(len(data))
