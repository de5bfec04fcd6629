"""Fixes a session's project and vault at its first turn, by the consent rules."""

import os
from pathlib import Path

from vault_core.base import files, folders
from vault_core.scope import checkout, enrol
from vault_core.scope.resolve import Scope
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.state import registry
from vault_core.transcript import forks
from vault_core.transcript.reading import Reading

_RECENT = 200
_NEW = ("startup", "clear", "fork")


def announce(record: Record) -> None:
    """Note what the user was told at the start. A folder with no git becomes a project only by a note."""
    scope = Scope(record.folder)
    if scope.checkout.git_dir:
        scope = enrol.enrol(record.folder)
    record.project, record.vault, record.name = scope.key, scope.vault, scope.name
    record.shared = scope.shared


def bind(record: Record, reading: Reading) -> None:
    """Sharing needs consent that came before the first turn; in any doubt the session is private."""
    if not record.folder or (record.source == "resume" and os.path.isdir(reading.cwd)):
        record.folder = reading.cwd or folders.home()
    known = registry.load()["projects"].get(record.project)
    # A worktree may be gone by now, but its project is known from the start.
    is_gone = known and not os.path.isdir(record.folder)
    scope = enrol.enrol(
        os.path.join(known["paths"][-1], known["subfolder"]) if known and is_gone else record.folder
    )
    entry = scope.registry["projects"][scope.key]
    began = reading.began.timestamp() if reading.began else record.active
    told = record.shared and record.vault == scope.vault
    if record.source in _NEW:
        may_share = told
    else:
        # With no start seen, only the dates can tell. An unknown session that is resumed is private.
        may_share = told and not record.source and bool(entry["choice"] and entry["choice"]["since"] <= began)
        if any(period[0] <= began <= period[1] for period in entry["off"] if len(period) == 2):
            record.off = [(0, files.size(record.transcript))]
    if reading.forked or record.source == "fork":
        parent = records.load(reading.parent) or _parent_elsewhere(record, scope.key)
        may_share &= bool(parent and parent.shared and parent.vault == scope.vault)
        if parent and parent.off and not record.off:
            record.off = [(0, None if parent.is_off else 0)]
    record.shared = scope.shared and may_share
    record.vault = scope.vault if record.shared == scope.shared else folders.private_vault()
    record.project, record.name = scope.key, scope.name_in(record.vault)
    follow_project_off(record)
    record.bound = True


def _parent_elsewhere(fork: Record, project: str) -> Record | None:
    """A fork made in another worktree has its parent in another transcript folder."""
    names = files.names(folders.state("sessions"))
    names.sort(key=lambda name: files.stamp(folders.state("sessions", name)), reverse=True)
    recent = (records.load(name.removesuffix(".json")) for name in names[:_RECENT])
    others = (other for other in recent if other and other.project == project and other.id != fork.id)
    return next((o for o in others if forks.begins_within(Path(fork.transcript), Path(o.transcript))), None)


def is_still_accepted(record: Record) -> bool:
    """Whether the session's vault is still there, and if shared, still where its project's notes go."""
    if record.vault == folders.private_vault():
        return True
    if not os.path.isdir(record.vault):
        return False
    if not record.shared:
        return True
    scope = Scope(record.folder)
    if scope.key == record.project:
        return scope.shared and scope.vault == record.vault
    entry = scope.registry["projects"].get(record.project)  # its folder has moved or gone
    choice = entry and entry["choice"]
    accepted = (True, record.vault, checkout.vault_remote(record.vault))
    return bool(choice and (choice["shared"], choice["vault"], choice["remote"]) == accepted)


def follow_project_off(record: Record) -> None:
    scope = Scope(record.folder)
    if not record.is_off and (scope.off or registry.is_off(scope.registry["projects"].get(record.project))):
        record.off.append((record.read if record.bound else 0, None))
        record.off_with_project = True
