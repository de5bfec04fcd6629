"""From the to-do list to git. Only gathering a batch needs the queue lock; signing and the network do not."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.notes import layout
from vault_core.notes.layout import Project
from vault_core.scope import audience, checkout
from vault_core.session import (
    briefs,
    hand_edits,
    machine,
    notefile,
    owner,
    reports,
    secret_scan,
    vaults,
)
from vault_core.session.model import Place, Session
from vault_core.session.owner import Sessions
from vault_core.state import problems, session_files, todo
from vault_core.sync import repository, unpublished

if TYPE_CHECKING:
    from vault_core.sync.run import Batch, Outcome

MAX_FILE_BYTES = 64 * 1024 * 1024
_BATCH_FILES, _BATCH_BYTES = 2000, 16 << 20  # they are read under the queue lock, and held in memory


class Round:
    """One commit or exchange: `gather` and `record` come under the queue lock, and `run` between them."""

    def __init__(self, vault: Path) -> None:
        self.vault, self.is_pushed = vault, vaults.is_pushed(vault)
        self.has_more = False
        self._changes: dict[str, bytes | None] = {}
        self._batch: Batch | None = None

    def gather(self, sessions: Sessions, unpushed: list[str]) -> None:
        """`unpushed` are the paths in local commits of ours, from before the vault was pushed."""
        from vault_core.sync.run import Batch

        vault = self.vault
        if new := set(unpushed) - todo.VaultWork(vault).to_commit.keys():
            todo.commit(vault, sorted(new))
        if str(vault) in audience.team_vaults():
            self._take_back_strays(sessions)
        work = todo.VaultWork(vault)
        if any(not vaults.exists(vault, path) for path in work.to_commit.keys() - work.to_erase.keys()):
            hand_edits.collect(sessions)  # a renamed note goes under its new name
        self._work = work = todo.VaultWork(vault)
        self._require_allowed()
        if not repository.is_vault_repository(vault):
            self._changes = dict.fromkeys(work.to_commit)  # it only gets files, so nothing is left to do
            return
        size = 0
        for path in self._ready(sessions):
            if len(self._changes) >= _BATCH_FILES or size >= _BATCH_BYTES:
                self.has_more = True
                break
            size += self._add(path)
        self._batch = Batch(vault, self._changes, list(work.to_erase))

    def _take_back_strays(self, sessions: Sessions) -> None:
        """The last gate: no note goes to a team once its session is private or forgotten."""
        waiting = (
            str(path.relative_to(self.vault))
            for path in self.vault.glob(f"chats/*/{layout.UNPUBLISHED}/*.md")
        )
        for path in {*todo.VaultWork(self.vault).to_commit, *map(layout.final_path, waiting)}:
            is_note = path.startswith("chats/") and path.count("/") == 2
            own = sessions.get(notefile.session_of(self.vault, path)) if is_note else None
            if own and own.session.has_left(str(self.vault)):
                own.apply(machine.strayed(Place(str(self.vault), path.split("/")[1])))

    def _require_allowed(self) -> None:
        vault, is_waiting = str(self.vault), bool(self._work.to_commit)
        if is_waiting:
            vaults.require_fit(self.vault, shared=vault not in audience.private_vaults())
        if self.is_pushed and is_waiting and not audience.may_push(vault):
            hint = "run `vaultline scope shared` in its projects"
            if vault not in audience.team_vaults():
                hint = "run `vaultline sync --personal-remote URL` again"
            raise VaultlineError(f"it has a new remote, {checkout.vault_remote(vault)}", hint)

    def _ready(self, sessions: Sessions) -> list[str]:
        busy = not_ready(own.session for own in sessions.live())
        unaccepted = tuple(f"chats/{name}/" for name in audience.unaccepted_projects(str(self.vault)))
        return [path for path in self._work.to_commit if path not in busy and not path.startswith(unaccepted)]

    def _add(self, path: str) -> int:
        """Returns the file's size. One that must not go is reported, and stays on the list."""
        file = self.vault / layout.current_path(self.vault, path)
        try:
            if (data := vaults.read(self.vault, path, MAX_FILE_BYTES)) is not None:
                secret_scan.require_clean(file, data)
            elif path not in self._work.to_erase and (reason := repository.why_hidden(self.vault, path)):
                raise VaultlineError(
                    f"{path} is out of sight, as {reason}", "bring it back, then run `vaultline sync`"
                )
            if data is not None and not self.is_pushed:
                vaults.put_in_place(self.vault, path, data)
        except (VaultlineError, OSError) as error:
            self._refuse(path, str(explain(error)), explain(error).hint)
            return 0
        self._changes[path] = data
        return len(data or b"")

    def _refuse(self, path: str, why: str, hint: str) -> None:
        reports.report(str(self.vault / path), f"Not committed: {why}", hint, self.vault)

    def run(self) -> Outcome:
        from vault_core.sync import run

        if self._batch and self.is_pushed and audience.may_push(str(self.vault)):
            return run.exchange(self._batch)
        if self._batch and (self._changes or self._work.to_erase):  # a pushed vault has only erasures here
            return run.commit(self._batch)
        return run.Outcome(done=True)

    def record(self, sessions: Sessions, outcome: Outcome) -> None:
        """Tick off what is done, unless it has been asked for again meanwhile."""
        work = todo.VaultWork(self.vault)
        for path, (why, hint) in outcome.refused.items():
            self._refuse(path, why, hint)
        for path in self._changes.keys() - outcome.refused.keys() if outcome.done else ():
            problems.clear(str(self.vault / path))
            if work.to_commit.get(path) == self._work.to_commit[path]:
                del work.to_commit[path]
        for path in self._changes.keys() & set(outcome.published):
            own = sessions.get(notefile.session_of(self.vault, path))
            if own and (covered := own.session.versions.get(notefile.version_of(self._changes[path]))):
                own.record(machine.noted(pushed=covered))
        if outcome.done:
            work.to_erase = {p: at for p, at in work.to_erase.items() if self._work.to_erase.get(p) != at}
        self.has_more &= outcome.done
        if work.asked_at == self._work.asked_at and not self.has_more:
            work.asked_at = 0
        work.save()
        for notice in outcome.notices:
            problems.tell_once(notice)
        if self.is_pushed:
            unpublished.tidy(self.vault)
        if any(path.startswith("projects/") for path in outcome.received):
            sessions.features.pages_received(self.vault)
            self.has_more = outcome.done  # for whatever that has changed
        changed = [*outcome.published, *outcome.received]
        for name in {path.split("/")[1] for path in changed if path.startswith("chats/")}:
            sessions.changed.add(project := Project(self.vault, name))
            _pass_on_news(project, outcome.received)


def not_ready(live: Iterable[Session]) -> set[str]:
    """The notes of sessions that have gone on since, have yet to take something back, or wait for polish."""
    paths = {session.note for session in map(owner.load, todo.waiting_for_finishing()) if session}
    for session in (session for session in live if not session.is_at_rest):
        paths |= {session.note, *(path for effect in session.owed for path in getattr(effect, "paths", ()))}
    return paths


def give_up_for_now(vault: Path) -> None:
    """The files stay on the list, and the next start or `sync` asks again."""
    work = todo.VaultWork(vault)
    work.asked_at = 0
    work.save()


def _pass_on_news(project: Project, received: list[str]) -> None:
    """Running sessions are told of teammates' notes that their briefs lacked."""
    if received and (news := briefs.news(project, received)):
        for session in owner.live():
            if session.place.project == project:
                files.write(session_files.news_path(session.id), news.encode(errors="replace"), durable=False)


def failure(vault: Path) -> str:
    place = folders.with_tilde(str(vault))
    return (
        f"{place} is not in sync"
        if vaults.is_pushed(vault)
        else f"Notes in {place} are saved but not committed"
    )
