"""Writes a ck project into the private vault.

Each note has a session record, which remembers the versions that we wrote and that it was deleted. A note
is written before its record, and found again by its id, so a kill at any point is mended by the next run.
"""

import os
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import layout
from vault_core.notes.document import Document
from vault_core.notes.drafted import Seen
from vault_core.notes.layout import Project
from vault_core.redact import redact
from vault_core.scope import checkout, enrol
from vault_core.scope.resolve import Scope
from vault_core.session import machine, notefile, owner, vaults
from vault_core.session.model import Session
from vault_core.session.owner import Sessions
from vault_core.state import registry
from vault_features import forgetting, project_page
from vault_features.migration import notes
from vault_features.migration.ck import Source
from vault_features.project_page import About
from vault_features.switching import copying


@dataclass
class Outcome:
    source: Source
    project: Project
    team: Project | None
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # edited, deleted or given to the team since


def _scope(source: Source, *, dry_run: bool) -> Scope:
    """A project whose folder is gone is known by its remote, so that a clone elsewhere finds its notes."""
    is_gone = not os.path.isdir(source.folder) and not checkout.find(source.folder).git_dir
    origin = checkout.normalise_remote(source.context.repo) if is_gone and ":" in source.context.repo else ""
    scope, origin = Scope(source.folder), redact(origin)
    entries = scope.registry["projects"].items()
    for key in (
        key for key, entry in entries if origin and (entry["origin"], entry["subfolder"]) == (origin, "")
    ):
        scope = Scope(scope.registry["projects"][key]["paths"][-1])
        scope.become(key)
        return scope
    if dry_run:
        return scope
    scope = enrol.enrol(source.folder)
    if origin and scope.entry and not scope.entry["origin"]:
        scope.entry["origin"] = origin
        registry.save(scope.registry)
        scope.become(scope.key)
    return scope


class _Migration:
    def __init__(self, source: Source, owners: Sessions | None) -> None:
        """With no `owners` it is a dry run."""
        self.source, self.owners = source, owners
        self.scope = scope = _scope(source, dry_run=not owners)
        vault = folders.private_vault() if scope.shared else scope.vault
        self.project = Project(Path(vault), scope.name_in(vault))
        team = Project(Path(scope.vault), scope.name) if scope.shared else None
        self.outcome = Outcome(source, self.project, team)
        self.author = vaults.user_of(self.project.vault).name
        self.paths = {front.session_id: path for path, front in forgetting.contents(self.project).items()}
        self.is_new_vault = not (self.project.vault / "chats").is_dir()
        self.is_prepared = False

    def apply(self, record: Session, *happened: machine.Event) -> Session:
        if not self.owners:
            return machine.step(record, *happened)
        own = self.owners.get_or_add(record)
        own.apply(*happened)
        return own.session

    def record(self, note_id: str) -> Session:
        if record := owner.load(note_id):
            if self.is_new_vault and record.place.project == self.project:  # lost whole, not note by note
                return self.apply(record, machine.note_missing(deleted=False), machine.noted(seen=Seen()))
            return record
        return Session(
            note_id, self.scope.folder, project=self.scope.key, bound=True, ended=True,
            vault=str(self.project.vault), name=self.project.name,
        )  # fmt: skip

    def prepare(self) -> None:
        """Only once there is something to write, so that a forgotten project gets no new page."""
        if not self.is_prepared:
            vaults.prepare(self.scope, str(self.project.vault), shared=False)
            self.is_prepared = True

    def store(self, record: Session, note: Document, stem: str) -> bool:
        """Write the note if it is new, or if ck's has changed and ours has not. False if it is not ours."""
        data = documents.render(note).encode()
        if len(data) > documents.MAX_BYTES:
            raise VaultlineError(f"{note.title!r} is too large for a note")
        path = self.paths.get(record.id, "")
        current = vaults.read(self.project.vault, path) if path else None
        is_untouched = current == data or bool(current and notefile.version_of(current) in record.versions)
        is_ours = is_untouched if path else not record.note
        if record.deleted or record.is_off or record.place.project != self.project or not is_ours:
            if current != data:
                self.outcome.kept.append(path or record.note or stem)
            return False
        path = path or f"{self.project.notes}/{stem}.md"
        if current is None and os.path.lexists(self.project.vault / path):
            path = f"{self.project.notes}/{stem}-{record.id[3:]}.md"
        if current != data:
            self.outcome.written.append(path)
        if self.owners and (current != data or not record.note):
            self.prepare()
            vaults.write(self.project.vault, path, data)
            self.apply(
                record, machine.note_written(path, record.seen), machine.due(notefile.version_of(data))
            )
            self.owners.changed.add(self.project)
        return True

    def sessions(self) -> None:
        context, earliest = self.source.context, None
        stated = zip(context.sessions, notes.session_ids(self.source), notes.moments(context), strict=True)
        for number, (session, note_id, moment) in enumerate(stated, 1):
            record = self.record(note_id)
            # A time once given stays, and sessions that ck has gained since come after it.
            if record.active:
                moment = datetime.fromtimestamp(record.active).astimezone()
            elif earliest:
                moment = max(moment, earliest)
            earliest = moment + notes.SECOND
            record = self.apply(record, machine.noted(active=moment.timestamp()))
            note = notes.of_session(session, note_id, self.project.name, moment, self.author)
            self.store(record, note, f"{moment:%Y-%m-%d-%H-%M}-ck-{number:04}")

    def page(self) -> None:
        """A part of the page is ours if it was empty at first, and for as long as nobody changes it."""
        record = self.record(notes.project_id(self.source))
        note = notes.of_project(self.source, self.project.name, self.author)
        self.store(record, note, f"{layout.IMPORTED}/{record.id}")
        if record.deleted or record.place.project != self.project:
            return
        current, offered = project_page.read(self.project), record.seen.offered
        about = notes.about(self.source.context)
        changes: About = {
            key: value
            for key, value in about.items()
            if value != current.get(key, self.project.name if key == "name" else None)
            if offered.get(key) == (_version(current[key]) if key in current else None)
        }
        if changes:
            self.outcome.written.append(self.project.page)
        if changes and self.owners:
            self.prepare()
            project_page.write(self.project, changes)
        offered = offered | {key: _version(value) for key, value in about.items()}
        self.apply(record, machine.noted(seen=Seen(offered)))


def _version(value: str | list[str]) -> list[str]:
    return [notefile.version_of(ascii(value).encode())]


def migrate(core: Vaultline, source: Source, *, dry_run: bool) -> Outcome:
    with nullcontext() if dry_run else core.changing() as owners:
        migration = _Migration(source, owners)
        migration.sessions()
        migration.page()
    return migration.outcome


def unshared(outcome: Outcome) -> list[copying.Missing]:
    """The migrated notes that the team has never been given."""
    stored = filter(None, map(owner.load, notes.session_ids(outcome.source)))
    private = {
        record.id for record in stored if record.place.project == outcome.project and not record.deleted
    }
    missing = copying.missing([outcome.project], outcome.team) if outcome.team else []
    return [note for note in missing if note.session_id in private]


def unshared_about(outcome: Outcome) -> About:
    """What the team's page lacks. Only as it stands on the private page, where the user may have cut it."""
    ours, theirs = project_page.read(outcome.project), project_page.read(outcome.team or outcome.project)
    stated = notes.about(outcome.source.context)
    return {key: value for key, value in stated.items() if ours.get(key) == value and key not in theirs}


def share(core: Vaultline, outcome: Outcome) -> None:
    with core.changing() as sessions:
        scope, team = _scope(outcome.source, dry_run=False), outcome.team
        if not (team and scope.shared and scope.vault == str(team.vault)):
            raise VaultlineError(f"{outcome.project.name} has changed its scope meanwhile", "migrate again")
        vaults.prepare(scope, scope.vault, shared=True)
        project_page.write(team, unshared_about(outcome))
        copying.copy(sessions, unshared(outcome), scope)
