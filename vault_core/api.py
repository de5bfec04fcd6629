"""What commands and the worker call. Each change is made whole, under the queue lock.

Every turn's worker imports this, so what a turn does not use is imported where it is needed.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vault_core import locks
from vault_core.base import folders, posix
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import portfolio
from vault_core.notes.layout import Project
from vault_core.scope import enrol, resolve
from vault_core.scope.resolve import Scope
from vault_core.session import (
    intake,
    listeners,
    machine,
    observing,
    readings,
    recording,
    reports,
    vaults,
    worker,
    writing,
)
from vault_core.session.features import Features
from vault_core.session.model import Place, Session
from vault_core.session.owner import Owner, Sessions
from vault_core.state import jobs, problems, registry, sandbox, todo
from vault_core.state.problems import Problem
from vault_core.state.store import DamagedError

_STEP_SECONDS = 240


class Vaultline:
    """The queue lock, the work that follows it, and the changes that commands ask for."""

    def __init__(self, features: Features, upgrade: Callable[[Sessions], None]) -> None:
        """`upgrade` converts what an earlier release has left, before any other work."""
        self.features, self._upgrade = features, upgrade
        self._sessions: Sessions | None = None
        self._is_worker = False

    @contextmanager
    def locked(self, *, drain: bool = False, wake: bool = True) -> Iterator[Sessions]:
        """The lock that turns wait for, so nothing slow is done inside. Jobs that wait are taken first."""
        if self._sessions:
            yield self._sessions
            return
        try:
            with locks.held("queue", 60):
                self._sessions = sessions = Sessions(self.features)
                with reports.contained("upgrade", "Work from before the upgrade is not finished"):
                    self._upgrade(sessions)
                if todo.is_damaged():
                    from vault_core.session import hand_edits

                    hand_edits.list_all_again()
                if drain or jobs.waiting():
                    worker.drain(sessions)
                try:
                    yield sessions
                finally:
                    worker.refresh_briefs(sessions)
        finally:
            self._sessions = None
            if wake and jobs.waiting():  # their hooks' workers found the lock taken, and left
                jobs.wake()

    @contextmanager
    def changing(self) -> Iterator[Sessions]:
        """For a command that changes things. Local commits follow at once, and the rest in a worker."""
        from vault_core.session import sending

        try:
            with self.locked(drain=True) as sessions:
                yield sessions
                worker.drain(sessions)
            for vault in (Path(work.vault) for work in todo.vaults() if work.asked_at):
                if not vaults.is_pushed(vault):
                    with suppress(locks.BusyError):  # its holder looks again when it is done
                        sending.sync(vault, self.locked, 20)
        finally:
            if todo.is_waiting():
                jobs.wake()

    def catch_up(self) -> None:
        """In the sandbox the hooks' worker does this, so that a command can still show what it would do."""
        if not sandbox.is_on():
            with self.changing():
                pass

    def sync_what_is_asked(self) -> None:
        tried: set[tuple[str, int]] = set()
        while asked := {(work.vault, work.asked_at) for work in todo.vaults() if work.asked_at} - tried:
            from vault_core.session import sending

            tried.add(request := min(asked))
            self.extend_deadline()
            with suppress(locks.BusyError):  # its holder looks again when it is done
                sending.sync(Path(request[0]), self.locked, 0)

    def tell_listeners(self, patience: float, *, retry: bool = False) -> None:
        listeners.tell_all(self.locked, patience, self.extend_deadline, retry=retry)

    def work_in_background(self) -> None:
        """What a worker does once it has let go of the queue lock."""
        self._is_worker = True
        self.sync_what_is_asked()
        self.tell_listeners(0)
        self.features.finish(0)

    def extend_deadline(self) -> None:
        """The kernel ends a worker that is stuck in any one step."""
        if self._is_worker:
            posix.die_after(_STEP_SECONDS)

    def save(self, text: str, session_id: str, folder: str) -> Session:
        """Put a person's words into the note. If the vault cannot be written, they wait in the queue."""
        words = documents.parse(text)
        if not (words.title or words.preamble or any(section.body for section in words.sections)):
            raise VaultlineError("there is nothing to save", "pass markdown on standard input")
        registry.load()
        with self.changing() as sessions:
            own = intake.session_of_command(sessions, session_id, folder)
            if not session_id:
                own.record(machine.hooks_lost())
            observed = writing.read(own, has_begun=True)
            if own.session.is_off or observing.is_project_off(own.session):
                raise VaultlineError("this session is off the record", "type /vault:on first")
            text = observed.hidden.redact(text)
            readings.keep_hidden(own.session.id, observed.hidden)
            with suppress(OSError, VaultlineError):  # the words can wait for the vault
                own.find_note()  # a note that was deleted starts again
            own.record(machine.words_saved(text))
            worker.do_what_is_due(own, everything=True)
            if own.session.owed or own.session.unsaved:
                raise _undone("your words wait in the queue", own.session.id)
            self.features.words_saved(own.session.place.project, own.session.folder)
        return own.session

    def turn_off(self, session_id: str, folder: str) -> tuple[Session, Session]:
        """The session before and after."""
        with self.changing() as sessions:
            own = intake.session_of_command(sessions, session_id, folder)
            before = own.session
            recording.turn_off(own)
        _require_taken_back(own)
        return before, own.session

    def turn_on(self, session_id: str, folder: str) -> None:
        with self.changing() as sessions:
            own = intake.session_of_command(sessions, session_id, folder)
            if observing.is_project_off(own.session):
                raise VaultlineError("the whole project is off the record", "run `vaultline on --project`")
            writing.read(own, has_begun=own.session.source == "fork")  # or it would inherit `off` later
            own.apply(machine.turned_on(observing.transcript_size(own.session)))

    def turn_project_off(self, folder: str) -> int:
        """Returns how many ended sessions' unpublished notes went to the private vault."""
        with self.changing() as sessions:
            running, moved = recording.turn_project_off(sessions, folder)
        _require_taken_back(*running, *moved)
        return len(moved)

    def turn_project_on(self, folder: str) -> None:
        with self.changing() as sessions:
            worker.read_all_turns(sessions)  # turns from before now are still off the record
            enrol.set_off(enrol.enrol(folder), False, time.time())
        if Scope(folder).off:
            raise VaultlineError("a folder above is off the record", "run `vaultline on --project` there")

    def forget(
        self, project: Project, by_session: dict[str, dict[Place, list[str]]], others: list[str], folder: str
    ) -> None:
        """Remove these sessions' files, and the project's `others`, which belong to no session."""
        from vault_core.session import effects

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
        _require_taken_back()

    def switch(self, folder: str, vault: str, url: str = "", *, shared: bool) -> Project:
        """Send the project's notes to this vault from now on. With a `url`, it is cloned first."""
        from vault_core.session import sharing

        if url:
            self.connect(Path(vault), url)
        with self.changing() as sessions:
            project = sharing.switch(sessions, folder, vault, shared=shared)
            self.features.scope_changed(project, folder)
        return project

    def end_holds(self, session_ids: list[str], *, release: bool) -> None:
        from vault_core.session import sharing

        with self.changing() as sessions:
            for own in (own for own in sessions.held() if own.session.id in session_ids):
                if release:
                    sharing.release(own)
                else:
                    own.apply(machine.made_private(own.session.place))

    def connect(self, vault: Path, url: str) -> None:
        from vault_core.session import sending
        from vault_core.sync import run

        with sending.vault_lock(vault, 60):
            run.connect(vault, url)

    def reset_choices(self) -> int:
        """After the registry was lost. Returns how many sessions had waited, and are left for an import."""
        with self.locked() as sessions:
            waiting = [own for own in sessions.live() if not own.session.is_off and own.session.dirty]
            for own in waiting:
                own.record(machine.left_unread())
            registry.reset()
        return len(waiting)

    def sync_everything(self) -> tuple[list[str], list[str]]:
        """Finish all queued work, and return the files published and received. No vault holds up another."""
        from vault_core.session import hand_edits, sending

        published: list[str] = []
        received: list[str] = []
        with suppress(DamagedError):  # `status` and every start say this by themselves
            with self.locked() as sessions:
                worker.review_holds(sessions)
                worker.drain(sessions, everything=True)
                hand_edits.collect(sessions)
            self.tell_listeners(120, retry=True)
            self.features.finish(120)
            for vault in dict.fromkeys([*portfolio.vaults(), *(Path(work.vault) for work in todo.vaults())]):
                outcome = sending.sync(vault, self.locked, 90)
                published += [str(vault / path) for path in outcome.published]
                received += [str(vault / path) for path in outcome.received]
        return published, received


def _undone(what: str, subject: str) -> VaultlineError:
    """For a command whose work has failed in the worker's hands, which keep trying."""
    problem = problems.about(subject) or Problem("", "run `vaultline sync`")
    return VaultlineError(f"{what}. {problem.message}", problem.hint)


def _require_taken_back(*owners: Owner) -> None:
    """After `off` and `forget`. A pushed vault has no commits of ours, so it is left to a worker."""
    for own in owners:
        if own.session.owed:
            raise _undone("it is off the record, but its note is not withdrawn yet", own.session.id)
    for work in todo.vaults():
        if work.to_erase and not vaults.is_pushed(Path(work.vault)):
            place = folders.with_tilde(work.vault)
            raise _undone(f"it is not out of the git history of {place} yet", f"exchange {work.vault}")
