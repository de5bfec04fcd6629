"""Adds lessons to a project and takes them away. Under the queue lock; each change ends with `save`."""

import os
from datetime import date
from pathlib import Path

from vault_core.base import files
from vault_core.notes import layout
from vault_core.notes.layout import Project
from vault_core.scope import enrol
from vault_core.scope.resolve import Scope
from vault_core.session import effects, scaffold, vaults
from vault_features.lessons import ledger, lesson, library
from vault_features.lessons.lesson import Lesson
from vault_features.lessons.library import Library

_MOST_SESSIONS = 20  # that a lesson's file lists


class Store(Library):
    def save(self) -> None:
        ledger.save(self.key, self.ledger)

    def add(self, new: Lesson, *, again: bool = False) -> None:
        """A known one gains the evidence. Only `again` brings back one that was deleted or dismissed."""
        if again:
            self.ledger.dismissed -= {new.hash, new.likeness}
        if self.is_dismissed(new):
            return
        if known := self._find(new):
            # A rule from a terminal belongs to no session, so that no session can take it away.
            sessions = [*known.sessions, *new.sessions] if known.sessions and new.sessions else []
            self._set_sessions(known, list(dict.fromkeys(sessions))[-_MOST_SESSIONS:])
        elif again or new.hash not in self.ledger.written:
            new.date = new.date or date.today().isoformat()
            project = self._prepare()
            path = f"{library.folder_of(project)}/{new.name}.md"
            while os.path.lexists(project.vault / path):  # the user has edited the first one
                path = path.removesuffix(".md") + "-new.md"
            layout.write(project.vault, path, lesson.render(new).encode(errors="replace"))
        self.ledger.written.add(new.hash)

    def _find(self, new: Lesson) -> Lesson | None:
        """Most are new, which shows without reading every file."""
        place = self.own_place
        has_file = place and os.path.exists(place.vault / library.folder_of(place) / f"{new.name}.md")
        candidates = self.own() if has_file or new.hash in self.ledger.written else []
        return next((found for found in candidates if found.hash == new.hash), None)

    def _prepare(self) -> Project:
        """The folder of the project's own lessons. It hides itself from any git repository that it is in."""
        vault = Path(self.ledger.vault or self.private_vault)
        vaults.require_fit(vault, shared=False)
        scaffold.make(vault)
        scope = Scope(self.entry["paths"][-1] if self.entry["paths"] else "/")
        scope.become(self.key)
        project = Project(vault, enrol.claim_name(scope, str(vault)))
        self.entry, self.ledger.vault = scope.registry["projects"][self.key], str(vault)
        layout.write(vault, f"{library.folder_of(project)}/.gitignore", b"*\n")
        return project

    def follow_scope(self) -> None:
        """The lessons move when the project gets another private vault."""
        if self.ledger.vault in ("", self.private_vault):
            return
        vaults.require_present(Path(self.ledger.vault))
        moving, self.ledger.vault = self.own(), self.private_vault
        project = self._prepare()
        for found in moving:
            path = f"{library.folder_of(project)}/{os.path.basename(found.path)}"
            data = files.read(found.path) or b""
            while files.read(project.vault / path) not in (None, data):  # a merged project's, edited there
                path = path.removesuffix(".md") + "-new.md"
            layout.write(project.vault, path, data)
        self.save()
        for found in moving:
            files.remove(found.path)
            files.remove(os.path.join(os.path.dirname(found.path), ".gitignore"))

    def _set_sessions(self, found: Lesson, sessions: list[str]) -> None:
        if sessions != found.sessions:
            content = lesson.with_sessions(files.read_text(found.path), sessions)
            files.write(found.path, content.encode(errors="replace"))

    def take_back(self, found: Lesson, session_id: str, *, keep_typed_text: bool = True) -> None:
        """A lesson stays as long as another session has taught it too."""
        if others := [other for other in found.sessions if other != session_id]:
            self._set_sessions(found, others)
            return
        is_typed = found.source == "user" or found.hash not in self.ledger.written
        if is_typed and keep_typed_text:
            effects.keep_in_inbox(f"lesson-{found.id}", files.read(found.path) or b"")
        self.remove(found)

    def remove(self, found: Lesson) -> None:
        """With the copy that the user shared, and as if it had never been learned."""
        self.unshare(found.hash)
        files.remove(found.path)
        for hashes in (self.ledger.written, self.ledger.learned, self.ledger.accepted):
            hashes.discard(found.hash)

    def unshare(self, key: str) -> None:
        for file in self.ledger.shared.pop(key, []):
            vault, folder, name, file_name = file.rsplit("/", 3)
            effects.remove(Project(Path(vault), name), [f"{folder}/{name}/{file_name}"], [])
