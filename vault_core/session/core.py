"""The queue lock, and the order in which work is done inside and outside it."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from vault_core import locks
from vault_core.base import folders, posix
from vault_core.base.errors import VaultlineError
from vault_core.session import hand_edits, listeners, publishing, reports, upgrade, vaults, worker
from vault_core.session.features import Features
from vault_core.session.owner import Sessions
from vault_core.state import jobs, todo

STEP_SECONDS = 240


class Core:
    def __init__(self, features: Features) -> None:
        self.features = features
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
                    upgrade.convert(sessions)
                if todo.is_damaged():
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
        try:
            with self.locked(drain=True) as sessions:
                yield sessions
                worker.drain(sessions)
            for vault in (Path(work.vault) for work in todo.vaults() if work.asked_at):
                if not vaults.is_pushed(vault):
                    with suppress(locks.BusyError):  # its holder looks again when it is done
                        self.sync(vault, wait=20)
        finally:
            if todo.is_waiting():
                jobs.wake()

    def catch_up(self) -> None:
        with self.changing():
            pass

    def vault_lock(self, vault: Path, wait: float) -> AbstractContextManager[None]:
        """Held while a vault's repository is changed. It is taken before the queue lock, never after."""
        return locks.held(f"sync-{folders.name_for(os.path.realpath(vault))}", wait)

    def sync(self, vault: Path, *, wait: float) -> tuple[list[str], list[str]]:
        """Commit or exchange; returns the paths published and received. Any failure is kept as a problem."""
        published: list[str] = []
        received: list[str] = []
        with (
            self.vault_lock(vault, wait),
            reports.contained(f"exchange {vault}", publishing.failure(vault), vault),
        ):
            while self._round(vault, published, received):
                pass
        return published, received

    def _round(self, vault: Path, published: list[str], received: list[str]) -> bool:
        from vault_core.sync import history

        turn = publishing.Round(vault)
        try:
            unpushed = history.unpushed(vault) if turn.is_pushed else []
            with self.locked() as sessions:
                turn.gather(sessions, unpushed)
        except Exception:
            with self.locked():
                publishing.give_up_for_now(vault)
            raise
        outcome = turn.run()
        with self.locked() as sessions:
            turn.record(sessions, outcome)
        published += outcome.published
        received += outcome.received
        if outcome.problem:
            raise VaultlineError(outcome.problem, outcome.hint)
        return turn.has_more

    def sync_what_is_asked(self) -> None:
        tried: set[tuple[str, int]] = set()
        while asked := {(work.vault, work.asked_at) for work in todo.vaults() if work.asked_at} - tried:
            tried.add(request := min(asked))
            self.extend_deadline()
            with suppress(locks.BusyError):  # its holder looks again when it is done
                self.sync(Path(request[0]), wait=0)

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
            posix.die_after(STEP_SECONDS)
