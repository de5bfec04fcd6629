"""From the to-do list to git. Only gathering a batch needs the queue lock; signing and the network do not."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError, explain
from vault_core.notes import layout
from vault_core.notes.layout import Project
from vault_core.scope import audience, checkout
from vault_core.session import briefs, hand_edits, machine, notefile, owner, reports, secret_scan, vaults
from vault_core.session.model import Place
from vault_core.session.owner import Locked, Sessions
from vault_core.state import problems, session_files, todo
from vault_core.state.problems import Problem
from vault_core.sync import repository, run, unpublished
from vault_core.sync.batch import Batch, Outcome

MAX_FILE_BYTES = 64 * 1024 * 1024
_BATCH_FILES, _BATCH_BYTES = 2000, 16 << 20  # they are read under the queue lock, and held in memory


def vault_lock(vault: Path, wait: float) -> AbstractContextManager[None]:
    """Held while a vault's repository is changed. It is taken before the queue lock, never after."""
    return locks.held(f"sync-{folders.name_for(os.path.realpath(vault))}", wait)


def sync(vault: Path, locked: Locked, wait: float) -> Outcome:
    """Commit or exchange all that is listed. A failure is kept as a problem."""
    total, place = Outcome(), folders.with_tilde(str(vault))
    failure = f"Notes in {place} are saved but not committed"
    if vaults.is_pushed(vault):
        failure = f"{place} is not in sync"
    with vault_lock(vault, wait), reports.contained(f"exchange {vault}", failure, vault):
        while _send_batch(vault, locked, total):
            pass
    return total


def failed_commits() -> list[Problem]:
    """Of the vaults that are not pushed. The others are left to a worker, so their result comes later."""
    local = (
        work.vault for work in todo.vaults() if work.to_commit and not vaults.is_pushed(Path(work.vault))
    )
    return [problem for vault in local if (problem := problems.about(f"exchange {vault}"))]


def _send_batch(vault: Path, locked: Locked, total: Outcome) -> bool:
    """True if another should follow."""
    from vault_core.sync import history

    is_pushed = vaults.is_pushed(vault)
    try:
        unpushed = history.unpushed(vault) if is_pushed else []
        with locked() as sessions:
            asked = _take_stock(vault, sessions, unpushed)
            busy = not_ready(sessions.features.waiting_sessions())
            batch, has_more = _gather(vault, asked, busy, is_pushed)
    except Exception:
        with locked():
            todo.give_up_for_now(vault)
        raise
    if is_pushed and audience.may_push(str(vault)):
        outcome = run.exchange(batch)
    elif (batch.changes or batch.erase) and repository.is_vault_repository(vault):
        outcome = run.commit(batch)  # for a vault with a new remote, these are only erasures
    else:
        outcome = Outcome(done=True)
    with locked() as sessions:
        done = batch.changes.keys() - outcome.refused.keys() if outcome.done else set()
        todo.tick_off(asked, done, has_erased=outcome.done, has_more=has_more and outcome.done)
        for path in done:
            problems.clear(str(vault / path))
        _take_in(batch, outcome, sessions)
        if is_pushed:
            unpublished.tidy(vault)
        if any(path.startswith("projects/") for path in outcome.received):
            sessions.features.pages_received(vault)
            has_more = True  # for whatever that has changed
    total.published += outcome.published
    total.received += outcome.received
    if outcome.problem:
        raise VaultlineError(outcome.problem, outcome.hint)
    return has_more and outcome.done


def _take_stock(vault: Path, sessions: Sessions, unpushed: list[str]) -> todo.VaultWork:
    """Bring the list up to date. `unpushed` are paths in our commits from before the vault was pushed."""
    if new := set(unpushed) - todo.VaultWork(vault).to_commit.keys():
        todo.commit(vault, sorted(new))
    if str(vault) in audience.team_vaults():
        _take_back_strays(vault, sessions)
    work = todo.VaultWork(vault)
    if any(not vaults.exists(vault, path) for path in work.to_commit.keys() - work.to_erase.keys()):
        hand_edits.collect(sessions)  # a renamed note goes under its new name
    return todo.VaultWork(vault)


def _take_back_strays(vault: Path, sessions: Sessions) -> None:
    """The last gate: no note goes to a team once its session is private or forgotten."""
    waiting = (str(path.relative_to(vault)) for path in vault.glob(f"chats/*/{layout.UNPUBLISHED}/*.md"))
    for path in {*todo.VaultWork(vault).to_commit, *map(layout.final_path, waiting)}:
        is_note = path.startswith("chats/") and path.count("/") == 2
        own = sessions.get(notefile.session_of(vault, path)) if is_note else None
        if own and own.session.has_left(str(vault)):
            own.apply(machine.strayed(Place(str(vault), path.split("/")[1])))


def _gather(vault: Path, work: todo.VaultWork, busy: set[str], is_pushed: bool) -> tuple[Batch, bool]:
    """The files that may go now, and whether more are ready than one batch holds."""
    if work.to_commit:
        vaults.require_fit(vault, shared=work.vault not in audience.private_vaults())
    if work.to_commit and is_pushed and not audience.may_push(work.vault):
        hint = "run `vaultline scope shared` in its projects"
        if work.vault not in audience.team_vaults():
            hint = "run `vaultline sync --personal-remote URL` again"
        raise VaultlineError(f"it has a new remote, {checkout.vault_remote(work.vault)}", hint)
    if not repository.is_vault_repository(vault):  # it only gets files, so they count as done
        return Batch(vault, dict.fromkeys(work.to_commit)), False
    batch, size = Batch(vault, {}, list(work.to_erase)), 0
    unaccepted = tuple(f"chats/{name}/" for name in audience.unaccepted_projects(work.vault))
    for path in (path for path in work.to_commit if path not in busy and not path.startswith(unaccepted)):
        if len(batch.changes) >= _BATCH_FILES or size >= _BATCH_BYTES:
            return batch, True
        try:
            data = _checked_content(vault, path, is_erased=path in work.to_erase)
            if data is not None and not is_pushed:
                vaults.put_in_place(vault, path, data)
            batch.changes[path], size = data, size + len(data or b"")
        except (VaultlineError, OSError) as error:
            _refuse(vault, path, str(explain(error)), explain(error).hint)
    return batch, False


def _checked_content(vault: Path, path: str, *, is_erased: bool) -> bytes | None:
    """None for a file that was deleted. Raises for one that must not go."""
    if (data := vaults.read(vault, path, MAX_FILE_BYTES)) is not None:
        secret_scan.require_clean(vault / layout.current_path(vault, path), data)
    elif not is_erased and (reason := repository.why_hidden(vault, path)):
        hint = "bring it back, then run `vaultline sync`"
        raise VaultlineError(f"{path} is out of sight, as {reason}", hint)
    return data


def _refuse(vault: Path, path: str, why: str, hint: str) -> None:
    """The file stays on the list."""
    reports.report(str(vault / path), f"Not committed: {why}", hint, vault)


def _take_in(batch: Batch, outcome: Outcome, sessions: Sessions) -> None:
    """Tell the user, the sessions and the briefs what came of a batch."""
    vault = batch.vault
    for path, (why, hint) in outcome.refused.items():
        _refuse(vault, path, why, hint)
    for notice in outcome.notices:
        problems.tell_once(notice)
    for path in batch.changes.keys() & set(outcome.published):
        own = sessions.get(notefile.session_of(vault, path))
        if own and (covered := own.session.versions.get(notefile.version_of(batch.changes[path]))):
            own.record(machine.noted(pushed=covered))
    changed = [*outcome.published, *outcome.received]
    for name in {path.split("/")[1] for path in changed if path.startswith("chats/")}:
        sessions.changed.add(project := Project(vault, name))
        _pass_on_news(project, outcome.received)


def not_ready(waiting_sessions: list[str]) -> set[str]:
    """The notes of sessions that have gone on since, have yet to take something back, or wait for polish."""
    paths = {session.note for session in map(owner.load, waiting_sessions) if session}
    for session in (session for session in owner.live() if not session.is_at_rest):
        paths |= {session.note, *(path for effect in session.owed for path in getattr(effect, "paths", ()))}
    return paths


def _pass_on_news(project: Project, received: list[str]) -> None:
    """Running sessions are told of teammates' notes that their briefs lacked."""
    if received and (news := briefs.news(project, received)):
        for session in owner.live():
            if session.place.project == project:
                files.write_cache(session_files.news_path(session.id), news.encode(errors="replace"))
