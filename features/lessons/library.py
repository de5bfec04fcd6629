"""A project's lessons, and the standing of each. It writes nothing.

`of_project` lists them. A shared session may see those whose `is_private` is false.
"""

from pathlib import Path

from vault_core.base import files, folders
from vault_core.notes import layout, page
from vault_core.notes.layout import Project
from vault_core.state import registry, session_files
from vault_features.lessons import ledger, lesson
from vault_features.lessons.lesson import Lesson, Status

RETIRING_AGE = 100  # sessions
MAX_BYTES, MAX_FILES = 16 * 1024, 2000


def of_project(project: Project) -> list[Lesson]:
    """The active and the proposed ones, rules first."""
    return [found for key in keys_of(project) for found in Library(key).current()]


def keys_of(project: Project) -> list[str]:
    entries = registry.load()["projects"]
    return [key for key, entry in entries.items() if entry["names"].get(str(project.vault)) == project.name]


def folder_of(project: Project) -> str:
    return f"lessons/{project.name}"


class Library:
    """The lessons of the project with this key in the registry."""

    def __init__(self, key: str) -> None:
        self.key, self.ledger = key, ledger.load(key)
        self.entry = registry.load()["projects"][key]
        self.vault = registry.vault_of(self.entry)
        self.team = self.place_in(self.vault) if registry.is_shared(self.entry) else None
        self.private_vault = folders.private_vault() if self.team else self.vault

    def place_in(self, vault: str) -> Project | None:
        name = self.entry["names"].get(vault)
        return Project(Path(vault), name) if name else None

    @property
    def own_place(self) -> Project | None:
        return self.place_in(self.ledger.vault or self.private_vault)

    def own(self) -> list[Lesson]:
        return _read(self.own_place)

    def current(self) -> list[Lesson]:
        return [found for found in self.all() if found.status in ("active", "proposed")]

    def all(self) -> list[Lesson]:
        """Each once, however many files say it."""
        by_hash: dict[str, Lesson] = {}
        for found in self.own():
            found.is_own = True
            found.readers = self.vault if any(map(self._is_shared, found.sessions)) else ""
            by_hash.setdefault(found.hash, found)
        for found in _read(self.team):
            found.source, found.sessions = "team", []
            first = by_hash.setdefault(found.hash, found)
            first.readers = self.vault
            first.shared_copies.append(found.path)
        for found in self._constraints():
            by_hash.setdefault(found.hash, found)
        self._add_history(by_hash)
        for found in by_hash.values():
            found.status = self._status(found)
            if found.hash in self.ledger.accepted:
                found.readers = "*"
        return sorted(by_hash.values(), key=lambda found: (found.kind != "rule", found.date, found.text))

    def _is_shared(self, session_id: str) -> bool:
        record = session_files.peek(session_id) if self.team else {}
        return bool(record.get("shared")) and record.get("vault") == self.vault

    def _constraints(self) -> list[Lesson]:
        if not (project := self.place_in(self.vault)):
            return []
        path = str(project.vault / project.page)
        texts = filter(None, map(lesson.one_line, page.read(project).constraints))
        readers = self.vault if self.team else ""
        return [Lesson(text, source="page", path=path, readers=readers) for text in texts]

    def _add_history(self, by_hash: dict[str, Lesson]) -> None:
        history = sorted(self.ledger.sessions.items(), key=lambda item: item[1].at)
        for found in by_hash.values():
            found.age = len(history)
        for number, (session_id, outcome) in enumerate(history, 1):
            for found in filter(None, map(by_hash.get, outcome.met)):
                found.met_in.append(session_id)
                found.age = len(history) - number

    def is_dismissed(self, found: Lesson) -> bool:
        known = self.ledger
        return found.hash not in known.accepted and not known.dismissed.isdisjoint(
            [found.hash, found.likeness]
        )

    def _status(self, found: Lesson) -> Status:
        key, known = found.hash, self.ledger
        if self.is_dismissed(found):
            return "dismissed"
        if key not in known.accepted and key not in known.learned:
            return "proposed"
        is_unneeded = found.age >= RETIRING_AGE and key not in known.accepted
        return "retired" if is_unneeded or self._has_stopped_working(found) else "active"

    def _has_stopped_working(self, fix: Lesson) -> bool:
        """Since it last worked it has failed in two sessions, or in one if it had worked only once."""
        key, successes, failures = fix.hash, 0, 0
        for outcome in (self.ledger.sessions[session_id] for session_id in fix.met_in):
            if key in outcome.worked:
                successes, failures = successes + 1, 0
            elif key in outcome.failed:
                failures += 1
        return failures >= (1 if successes == 1 else 2)


def _read(project: Project | None) -> list[Lesson]:
    if project is None:
        return []
    lessons = []
    for path, _ in sorted(layout.markdown_files(project.vault, folder_of(project)))[:MAX_FILES]:
        file = f"{project.vault}/{path}"
        if files.size(file) <= MAX_BYTES and (found := lesson.parse(files.read_text(file))).text:
            found.path = file
            lessons.append(found)
    return lessons
