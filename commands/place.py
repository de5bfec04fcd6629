"""Where a command runs: its project and session, and what it may show there."""

import os
import re
import shlex
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import parent_folders, portfolio
from vault_core.notes.layout import Project
from vault_core.scope import audience, recognise, resolve
from vault_core.scope.resolve import Scope
from vault_core.state import jobs, registry, sandbox, session_files
from vault_features import project_names


def folder() -> str:
    return resolve.working_folder(os.getcwd(), session_files.peek(session_files.current()).get("folder", ""))


def scope() -> Scope:
    return recognise.scope_of(folder())


def project(wanted: str | None = None) -> Project:
    """The project with this name or number, else the one here."""
    if wanted:
        return project_names.pick(wanted)
    here = scope()
    return Project(Path(here.vault), here.name)


def parents(shown: Project) -> list[parent_folders.Parent]:
    """The projects of the folders above it, whose sessions may have changed its files."""
    here = Scope(folder())
    is_here = not here.subfolder and here.name_in(str(shown.vault)) == shown.name
    return parent_folders.parents(shown, here.main if is_here else "")


def session(hint: str) -> str:
    if not session_files.current():
        raise VaultlineError("this is not running inside a Claude Code session", hint)
    return session_files.current()


def with_line(argument: str) -> tuple[str, int]:
    """`NAME:LINE` as its two parts, with 0 for no line. A column or the end of a range may follow."""
    found = re.fullmatch(r"(.+?):([0-9]{1,9})(?:[:-][0-9]+)?:?", argument)
    return (found[1], max(int(found[2]), 1)) if found else (argument, 0)


def require_human(command: str, *arguments: str) -> None:
    """Call before widening consent: Claude may do that only as part of the user's own /vault: command."""
    from vault_features import who_asked

    if session_id := session_files.current():
        who_asked.require_human(session_id, " ".join([command, *map(shlex.quote, filter(None, arguments))]))


def team_project() -> Project | None:
    """Where the note of the session that this runs in may still reach a team."""
    if not (session_id := session_files.current()):
        return None
    if record := session_files.peek(session_id):
        vault = session_files.team_of(record)
        return Project(Path(vault), record["name"]) if vault else None
    here = Scope(folder(), registry.empty() if registry.is_lost() else None)
    return Project(Path(here.vault), here.name) if here.shared else None


def showing_private() -> None:
    """Call before printing anything private. If the session is shared, its note is then held back."""
    if not team_project():
        return
    if os.environ.get("VAULTLINE_RECALL"):  # set by the script that Claude may run unasked
        raise VaultlineError(
            "that is private, and this session is shared", "the user can run it in a terminal"
        )
    if sandbox.is_on():
        _require_unfiltered_output()
    print(
        f"{session_files.SHOWED_PRIVATE_NOTICE} from the team. "
        "The user can publish it with /vault:sync --release.",
        file=sys.stderr,
    )
    with suppress(OSError):  # in a sandbox, the worker finds that line in the transcript
        jobs.request(jobs.SHOWED_PRIVATE, session_files.current(), folder())
        jobs.wake()


def _require_unfiltered_output() -> None:
    """In the sandbox only the printed notice holds the session back, and a pipe or script may drop it."""
    from vault_commands import shell_call

    if (calls := shell_call.running(session_files.current())) and not any(calls):
        raise VaultlineError(
            "that is private, and this session is shared",
            "run it as a Bash call of its own, with no pipe, script or subagent",
        )


def showing(vaults: Iterable[Path]) -> None:
    """Call before printing notes from these vaults."""
    if (team := team_project()) and any(vault != team.vault for vault in vaults):
        showing_private()


def naming(texts: Collection[object]) -> None:
    """Call before printing paths or messages, as a path in another vault may name a private project."""
    if not (team := team_project()) or registry.is_lost():
        return
    others = [vault for vault in map(str, portfolio.vaults()) if vault != str(team.vault)]
    own = scope()
    for vault in {*others, *audience.private_vaults()}:
        root = "|".join(map(re.escape, {vault, folders.with_tilde(vault)}))
        # This project's own notes are named by date and session id, which gives nothing away.
        dated = rf"chats/{re.escape(own.name_in(vault))}/(unpublished/)?[\d-]{{17}}|inbox/withdrawn-"
        if any(re.search(rf"(?:{root})/(?!{dated})\w", str(text)) for text in texts):
            showing_private()
            return
