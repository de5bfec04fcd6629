"""What is still to be done, for `status`, `sync` and `doctor`. It changes nothing."""

from pathlib import Path

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import layout
from vault_core.session import owner, publishing, vaults
from vault_core.state import jobs, problems, todo
from vault_core.state.problems import Problem
from vault_core.sync import repository


def queued() -> int:
    return len(jobs.waiting()) + sum(session.dirty or bool(session.owed) for session in owner.live())


def unpublished(vault: Path) -> dict[str, str]:
    """Why each of these files has not been committed or published."""
    reasons = {}
    if repository.is_vault_repository(vault):
        why = "waiting to be published" if vaults.is_pushed(vault) else "waiting to be committed"
        reasons = {path: why for path in todo.VaultWork(vault).to_commit if path.startswith("chats/")}
        for session in owner.live():
            if session.uncommitted and session.note and session.vault == str(vault):
                has_stopped = session.ended or session.has_crashed()
                crashed = "its session did not end cleanly; `vaultline sync` finishes it"
                reasons[session.note] = crashed if has_stopped else "its session is running"
    found = {str(vault / layout.current_path(vault, path)): why for path, why in reasons.items()}
    return found | {f"{s.vault}/{s.note}": "held back until `vaultline sync --release`" for s in owner.held()}


def open_problems() -> list[Problem]:
    """Also work that was tried and left undone with no cause given, so that nothing claims success."""
    if found := problems.check():
        return found
    busy = publishing.not_ready(owner.live())
    for work in todo.vaults():
        if (
            not work.asked_at
            and Path(work.vault).is_dir()
            and (work.to_erase or work.to_commit.keys() - busy)
        ):
            message = f"Some files in {folders.with_tilde(work.vault)} are not committed or published yet"
            found.append(Problem(message, "run `vaultline sync`", work.vault))
    return found


def require_done(own: owner.Owner, otherwise: str) -> None:
    """For a command whose session's work has failed in the worker's hands, which keep trying."""
    if own.session.owed or own.session.unsaved:
        problem = problems.about(own.session.id) or Problem("", "run `vaultline sync`")
        raise VaultlineError(f"{otherwise}. {problem.message}", problem.hint)


def require_erased() -> None:
    """For `off` and `forget`. A pushed vault has no commits of ours, so it is left to a worker."""
    for work in todo.vaults():
        if work.to_erase and not vaults.is_pushed(Path(work.vault)):
            problem = problems.about(f"exchange {work.vault}") or Problem("", "run `vaultline sync`")
            place = folders.with_tilde(work.vault)
            raise VaultlineError(
                f"it is not out of the git history of {place} yet. {problem.message}", problem.hint
            )
