"""Fixes a session's project and vault at its first turn, by the consent rules."""

import os

from vault_core.draft.reading import Reading
from vault_core.scope import checkout, enrol, registry
from vault_core.scope.resolve import Scope
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_core.system import files, folders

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
        may_share = told and bool(entry["choice"] and entry["choice"]["since"] <= began)
        if any(period[0] <= began <= period[1] for period in entry["off"] if len(period) == 2):
            record.off = [(0, files.size(record.transcript))]
    if reading.forked or record.source == "fork":
        parent = records.load(reading.parent)
        may_share &= bool(parent and parent.shared and parent.vault == scope.vault)
        if parent and parent.off and not record.off:
            record.off = [(0, None if parent.is_off else 0)]
    record.shared = scope.shared and may_share
    record.vault = scope.vault if record.shared == scope.shared else folders.private_vault()
    record.project, record.bound = scope.key, True
    record.name = scope.name_in(record.vault)
    follow_project_off(record)


def is_still_accepted(record: Record) -> bool:
    """Whether the session's vault is still there, and if shared, still the one that the user accepts."""
    if record.vault == folders.private_vault():
        return True
    if not os.path.isdir(record.vault):
        return False
    entry = registry.load()["projects"].get(record.project)
    choice = entry and entry["choice"]
    return not record.shared or bool(
        choice
        and choice["shared"]
        and (choice["vault"], choice["remote"]) == (record.vault, checkout.vault_remote(record.vault))
    )


def follow_project_off(record: Record) -> None:
    if not record.is_off and registry.is_off(registry.load()["projects"].get(record.project)):
        record.off.append((record.read, None))
        record.off_with_project = True
