"""What commands call. Each method is one whole change, made under the queue lock."""

import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import portfolio
from vault_core.notes.layout import Project
from vault_core.scope import audience, checkout, enrol
from vault_core.scope.resolve import Scope
from vault_core.session import (
    forgetting,
    hand_edits,
    intake,
    machine,
    observing,
    owner,
    readings,
    recording,
    sharing,
    status,
    vaults,
    worker,
    writing,
)
from vault_core.session.core import Core
from vault_core.session.model import Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import registry, todo
from vault_core.state.problems import Problem
from vault_core.state.store import DamagedError

_WITH_QUESTIONS = ("scope", "import", "migrate")
_NOT_WITHDRAWN = "it is off the record, but its note is not withdrawn yet"


@dataclass
class Synced:
    published: list[str] = field(default_factory=list)
    received: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def _open(sessions: Sessions, session_id: str, folder: str) -> Owner:
    """The session that a command runs in, even if its hooks never ran. With no id, one of its own."""
    new = Session(session_id or str(uuid.uuid4()), folder, active=time.time())
    return intake.open_session(sessions, new)


class Vaultline(Core):
    def save(self, text: str, session_id: str, folder: str) -> Session:
        """Put a person's words into the note. If the vault cannot be written, they wait in the queue."""
        words = documents.parse(text)
        if not (words.title or words.preamble or any(section.body for section in words.sections)):
            raise VaultlineError("there is nothing to save", "pass markdown on standard input")
        registry.load()
        with self.changing() as sessions:
            own = _open(sessions, session_id, folder)
            if not session_id:
                own.record(machine.hooks_lost())
            seen = writing.read(own, has_begun=True)
            if own.session.is_off or observing.is_project_off(own.session):
                raise VaultlineError("this session is off the record", "type /vault:on first")
            text = seen.hidden.redact(text)
            readings.keep_hidden(own.session.id, seen.hidden)
            with suppress(OSError, VaultlineError):  # the words can wait for the vault
                own.find_note()  # a note that was deleted starts again
            own.record(machine.words_saved(text))
            worker.attend(sessions, own, everything=True)
            status.require_done(own, "your words wait in the queue")
            self.features.words_saved(own.session.place.project, own.session.folder)
        return own.session

    def turn_off(self, session_id: str, folder: str) -> tuple[Session, Session]:
        """The session before and after."""
        with self.changing() as sessions:
            own = _open(sessions, session_id, folder)
            before = own.session
            recording.turn_off(own)
        status.require_done(own, _NOT_WITHDRAWN)
        status.require_erased()
        return before, own.session

    def require_human(self, session_id: str, command: str) -> None:
        """Before anything that widens consent. A command that asks questions may take a few turns."""
        if session_id:
            session = owner.load(session_id) or Session(session_id)
            recording.require_human(session, command, turns_back=4 if command in _WITH_QUESTIONS else 1)

    def turn_on(self, session_id: str, folder: str) -> None:
        with self.changing() as sessions:
            own = _open(sessions, session_id, folder)
            if observing.is_project_off(own.session):
                raise VaultlineError("the whole project is off the record", "run `vaultline on --project`")
            recording.turn_on(own)

    def turn_project_off(self, folder: str) -> int:
        """Returns how many ended sessions' unpublished notes went to the private vault."""
        with self.changing() as sessions:
            running, moved = recording.turn_project_off(sessions, folder)
        for own in [*running, *moved]:
            status.require_done(own, _NOT_WITHDRAWN)
        status.require_erased()
        return len(moved)

    def turn_project_on(self, folder: str) -> None:
        with self.changing() as sessions:
            worker.catch_up_all(sessions)  # turns from before now are still off the record
            enrol.set_off(enrol.enrol(folder), False, time.time())
        if Scope(folder).off:
            raise VaultlineError("a folder above is off the record", "run `vaultline on --project` there")

    def forget(self, chosen: forgetting.Selection, folder: str) -> None:
        with self.changing() as sessions:
            forgetting.forget(sessions, chosen, folder)
        status.require_erased()

    def switch(self, folder: str, vault: str, url: str = "", *, shared: bool) -> Project:
        """Send the project's notes to this vault from now on. With a `url`, it is cloned first."""
        if url:
            self._connect(Path(vault), url)
        with self.changing() as sessions:
            project = sharing.switch(sessions, folder, vault, shared=shared)
            self.features.scope_changed(project, folder)
        return project

    def copy(self, notes: list[sharing.Missing], folder: str, destination: Project) -> None:
        with self.changing() as sessions:
            if (scope := Scope(folder)).vault != str(destination.vault):
                raise VaultlineError(f"{destination.name} has changed its scope meanwhile", "run this again")
            sharing.copy(sessions, notes, scope)

    def end_holds(self, session_ids: list[str], *, release: bool) -> None:
        with self.changing() as sessions:
            for own in (own for own in sessions.held() if own.session.id in session_ids):
                if release:
                    sharing.release(sessions, own)
                else:
                    own.apply(machine.made_private(own.session.place))

    def call_remote_own(self, vault: str) -> None:
        """The user says that only they can read this private vault's remote."""
        with self.locked():
            audience.set_own_remote(vault)

    def set_personal_remote(self, url: str) -> None:
        """Push the private vault there from now on, or with no `url`, stop."""
        vault = Path(folders.private_vault())
        if audience.is_team_remote(checkout.normalise_remote(url)):
            raise VaultlineError("that remote is a team vault's", "use a repository that only you can read")
        if url:
            with self.changing():
                vaults.require_present(vault)
                vaults.make(vault)
                todo.commit(vault, [])
            self._connect(vault, url)
        with self.locked():
            audience.set_personal_remote(str(vault), bool(url))

    def _connect(self, vault: Path, url: str) -> None:
        from vault_core.sync import run

        with self.vault_lock(vault, 60):
            run.connect(vault, url)

    def reset_choices(self) -> int:
        """After the registry was lost. Returns how many sessions had waited, and are left for an import."""
        with self.locked() as sessions:
            waiting = [own for own in sessions.live() if not own.session.is_off and own.session.dirty]
            for own in waiting:
                own.record(machine.left_unread())
            registry.reset()
        return len(waiting)

    def sync_everything(self) -> Synced:
        """Finish all queued work. One vault's failure holds up no other."""
        synced = Synced()
        try:
            with self.locked() as sessions:
                worker.take_up_held(sessions)
                worker.drain(sessions, everything=True)
                hand_edits.collect(sessions)
            self.tell_listeners(120, retry=True)
            self.features.finish(120)
            for vault in dict.fromkeys([*portfolio.vaults(), *(Path(work.vault) for work in todo.vaults())]):
                published, received = self.sync(vault, wait=90)
                synced.published += [str(vault / path) for path in published]
                synced.received += [str(vault / path) for path in received]
        except DamagedError:
            pass  # it is the first of the problems
        synced.problems = status.open_problems()
        return synced
