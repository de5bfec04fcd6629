"""Where a command runs: its project and session, and what it may show there."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import portfolio
from vault_core.notes.layout import Project
from vault_core.scope.resolve import Scope
from vault_core.state import session_files as marks


def folder() -> str:
    """The working folder. Without git, a session that has moved into a subfolder keeps its project."""
    here = os.getcwd()
    launched: str = marks.peek(marks.current()).get("folder", "")
    if launched and folders.is_within(here, launched) and not Scope(here).checkout.git_dir:
        return launched
    return here


def scope() -> Scope:
    return Scope(folder())


def project(wanted: str | None = None) -> Project:
    """The project with this name or number, else the one here."""
    if wanted:
        return portfolio.pick(wanted)
    here = scope()
    return Project(Path(here.vault), here.name)


def session(hint: str) -> str:
    if not marks.current():
        raise VaultlineError("this is not running inside a Claude Code session", hint)
    return marks.current()


def showing(vaults: Iterable[Path]) -> None:
    """Call before printing notes: a shared session that sees another vault's is held back."""
    if not (session_id := marks.current()):
        return
    record = marks.peek(session_id)
    if not record:
        here = scope()
        record = {"shared": here.shared, "vault": here.vault}
    if record.get("shared") and any(str(vault) != record["vault"] for vault in vaults):
        files.write(marks.hold_path(session_id), b"")
        print(
            "This shows notes from another vault, so this session's note is held back from the team "
            "until the user runs `vaultline sync --release`.",
            file=sys.stderr,
        )
