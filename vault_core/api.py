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
from vault_core.scope import enrol, resolve
from vault_core.scope.resolve import Scope
from vault_core.session import (
    effects,
    hand_edits,
    intake,
    machine,
    observing,
    readings,
    recording,
    sharing,
    vaults,
    worker,
    writing,
)
from vault_core.session.core import Core
from vault_core.session.model import Place, Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import problems, registry, todo
from vault_core.state.problems import Problem
from vault_core.state.store import DamagedError

_NOT_WITHDRAWN = "it is off the record, but its note is not withdrawn yet"


@dataclass
class Synced:
    published: list[str] = field(default_factory=list)
    received: list[str] = field(default_factory=list)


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
            _require_done(own, "your words wait in the queue")
            self.features.words_saved(own.session.place.project, own.session.folder)
        return own.session

    def turn_off(self, session_id: str, folder: str) -> tuple[Session, Session]:
        """The session before and after."""
        with self.changing() as sessions:
            own = _open(sessions, session_id, folder)
            before = own.session
            recording.turn_off(own)
        _require_done(own, _NOT_WITHDRAWN)
        _require_erased()
        return before, own.session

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
            _require_done(own, _NOT_WITHDRAWN)
        _require_erased()
        return len(moved)

    def turn_project_on(self, folder: str) -> None:
        with self.changing() as sessions:
            worker.catch_up_all(sessions)  # turns from before now are still off the record
            enrol.set_off(enrol.enrol(folder), False, time.time())
        if Scope(folder).off:
            raise VaultlineError("a folder above is off the record", "run `vaultline on --project` there")

    def forget(
        self, project: Project, by_session: dict[str, dict[Place, list[str]]], others: list[str], folder: str
    ) -> None:
        """Remove these sessions' files, and the project's `others`, which belong to no session."""
        with self.changing() as sessions:
            owners = [sessions.get_or_add(Session(session_id, ended=True)) for session_id in by_session]
            for own in owners:  # all are marked first, so that no kill can let a note come back
                own.record(machine.forgotten(by_session[own.session.id]))
            if others:
                effects.remove(project, others, [])
                sessions.changed.add(project)
            for own in owners:
                own.carry_out()
                for place in observing.places_of(own.session):
                    if resolve.is_away(place.vault, registry.load()):
                        vault = folders.with_tilde(place.vault)
                        problems.tell_once(
                            f"{vault} is missing. If the note is there too, forget it again later."
                        )
            effects.purge_caches(project, folder, sessions.features)
        _require_erased()

    def switch(self, folder: str, vault: str, url: str = "", *, shared: bool) -> Project:
        """Send the project's notes to this vault from now on. With a `url`, it is cloned first."""
        if url:
            self.connect(Path(vault), url)
        with self.changing() as sessions:
            project = sharing.switch(sessions, folder, vault, shared=shared)
            self.features.scope_changed(project, folder)
        return project

    def end_holds(self, session_ids: list[str], *, release: bool) -> None:
        with self.changing() as sessions:
            for own in (own for own in sessions.held() if own.session.id in session_ids):
                if release:
                    sharing.release(sessions, own)
                else:
                    own.apply(machine.made_private(own.session.place))

    def connect(self, vault: Path, url: str) -> None:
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
        return synced


def _require_done(own: Owner, otherwise: str) -> None:
    """For a command whose session's work has failed in the worker's hands, which keep trying."""
    if own.session.owed or own.session.unsaved:
        problem = problems.about(own.session.id) or Problem("", "run `vaultline sync`")
        raise VaultlineError(f"{otherwise}. {problem.message}", problem.hint)


def _require_erased() -> None:
    """For `off` and `forget`. A pushed vault has no commits of ours, so it is left to a worker."""
    for work in todo.vaults():
        if work.to_erase and not vaults.is_pushed(Path(work.vault)):
            problem = problems.about(f"exchange {work.vault}") or Problem("", "run `vaultline sync`")
            place = folders.with_tilde(work.vault)
            raise VaultlineError(
                f"it is not out of the git history of {place} yet. {problem.message}", problem.hint
            )
