"""What is still to be done, for `status`, `sync` and `doctor`. It changes nothing."""

import os
from pathlib import Path

from vault_core.base import files, folders, git
from vault_core.base.errors import VaultlineError, explain
from vault_core.notes import layout
from vault_core.session import owner, sending, vaults
from vault_core.state import jobs, problems, registry, sandbox, todo
from vault_core.state.problems import Problem
from vault_core.sync import repository
from vault_features import finishing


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
                # From the sandbox, no other process can be seen.
                has_stopped = session.ended or (session.has_crashed() and not sandbox.is_on())
                crashed = "its session did not end cleanly; `vaultline sync` finishes it"
                reasons[session.note] = crashed if has_stopped else "its session is running"
    found = {str(vault / layout.current_path(vault, path)): why for path, why in reasons.items()}
    return found | {f"{s.vault}/{s.note}": "held back until `vaultline sync --release`" for s in owner.held()}


def count_left_to_the_user(vault: Path) -> int:
    """New and changed markdown files in a vault that is pushed, once all of our own are published."""
    if not (repository.is_vault_repository(vault) and vaults.is_pushed(vault)):
        return 0
    listing = git.ask(
        vault, "--no-optional-locks", "status", "--porcelain", "--untracked-files=all", "--", "*.md"
    )
    return len(listing.splitlines())


def open_problems() -> list[Problem]:
    """Also work that was tried and left undone with no cause given, so that nothing claims success."""
    if found := _known_problems():
        return found
    busy = sending.not_ready(finishing.waiting_sessions())
    for work in todo.vaults():
        if (
            not work.asked_at
            and Path(work.vault).is_dir()
            and (work.to_erase or work.to_commit.keys() - busy)
        ):
            message = f"Some files in {folders.with_tilde(work.vault)} are not committed or published yet"
            found.append(Problem(message, "run `vaultline sync`"))
    return found


def _known_problems() -> list[Problem]:
    """The stored problems, after those that stop everything and so could not have been stored."""
    try:
        registry.load()
        if files.stamp(folders.state()) and not sandbox.is_on():
            files.write(probe := folders.state(f"probe-{os.getpid()}"), bytes(1 << 14), durable=False)
            files.remove(probe)
    except (OSError, VaultlineError) as error:
        if isinstance(error, OSError):
            error.filename = folders.state()
        cause = explain(error)
        return [Problem(f"Sessions are not being recorded: {cause}", cause.hint), *problems.stored()]
    return problems.stored()
