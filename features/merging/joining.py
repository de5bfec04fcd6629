"""Carries out a merge, under the queue lock.

The plan is saved first and each step can be repeated, so whoever takes the lock after a kill finishes it.
"""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

import msgspec

from vault_core.base import files, folders
from vault_core.notes.layout import Project
from vault_core.scope import checkout
from vault_core.scope.resolve import scope_of_project
from vault_core.session import machine, observing, owner, recording, vaults, worker
from vault_core.session.owner import Sessions
from vault_core.state import registry, store
from vault_features.lessons import cache as lesson_cache
from vault_features.lessons import ledger, library
from vault_features.lessons.store import Store
from vault_features.merging import moving
from vault_features.merging.plan import Plan
from vault_features.switching import copying

if TYPE_CHECKING:
    from vault_core.state.registry import Choice, Entry


def plan_path() -> str:
    return folders.state("merge.json")


def start(sessions: Sessions, plan: Plan) -> None:
    finish(sessions)  # an earlier one
    worker.read_all_turns(sessions)  # each turn is judged by the settings that it had
    store.save(plan_path(), msgspec.to_builtins(plan))
    finish(sessions)


def finish(sessions: Sessions) -> None:
    if not (stored := store.load(plan_path())):
        return
    plan = msgspec.convert(stored, Plan)
    keys = [side.key for side in (plan.into, plan.source) if side.key in registry.load()["projects"]]
    _apply_settings(plan, keys)
    _stop_sharing(sessions, plan, keys)
    for key in keys:
        Store(key).follow_scope()
    for old, new in plan.moves():
        rename(sessions, keys, old, new)
    if keys:
        _join_sessions(sessions, keys)
        _join_lessons(keys)
        _join_entries(plan, keys)
        _copy_notes(sessions, plan, keys[0])
    sessions.features.scope_changed(plan.project, "")
    sessions.changed.add(plan.project)
    files.remove(plan_path())


def _apply_settings(plan: Plan, keys: list[str]) -> None:
    """Before anything moves, both projects get the stricter settings."""
    known = registry.load()
    entries = [known["projects"][key] for key in keys]
    choice = _joint_choice(plan, [entry["choice"] for entry in entries if entry["choice"]])
    periods = sorted({tuple(period) for entry in entries for period in entry["off"]})
    ended = [list(period) for period in periods if len(period) == 2]
    still_open = [list(period) for period in periods if len(period) == 1]
    for entry in entries:
        entry["choice"], entry["names"] = choice, plan.names | entry["names"]
        entry["off"] = ended + still_open[:1]
    registry.save(known)


def _joint_choice(plan: Plan, choices: list[Choice]) -> Choice:
    """Even the default is stored, or a marker in one of the folders could later share all of them unasked."""
    markers = sorted({marker for choice in choices for marker in choice["markers"]})
    if plan.shared and choices:
        return {**max(choices, key=lambda choice: choice["since"]), "markers": markers}
    remote = checkout.vault_remote(plan.vault)
    return {"shared": False, "vault": plan.vault, "remote": remote, "since": time.time(), "markers": markers}


def _stop_sharing(sessions: Sessions, plan: Plan, keys: list[str]) -> None:
    """What has not reached the team yet goes to the private vault, as after `scope private`."""
    owners = [own for own in sessions.live() + sessions.held() if own.session.project in keys]
    for project in plan.left_behind():
        owners += recording.keep_unpublished(sessions, project)
    for own in owners:
        own.apply(*observing.consent_changes(own.session))


def rename(sessions: Sessions, keys: list[str], old: Project, new: Project) -> None:
    """Move the files in one vault, and tell the sessions and the lessons of these projects."""
    moving.move(sessions, old, new)
    before, after = (f"{project.vault}/{library.folder_of(project)}/" for project in (old, new))
    for key in keys:
        if (known := ledger.load(key)).shared:
            for lesson, paths in known.shared.items():
                known.shared[lesson] = [path.replace(before, after) for path in paths]
            ledger.save(key, known)
    for session in owner.everyone():
        if session.place.project == old and (own := sessions.get(session.id)):
            own.record(machine.noted(name=new.name))


def _join_sessions(sessions: Sessions, keys: list[str]) -> None:
    for session in owner.everyone():
        if session.project in keys[1:] and (own := sessions.get(session.id)):
            own.record(machine.project_merged(keys[0]))


def _join_lessons(keys: list[str]) -> None:
    """A rule that was accepted in either project stays accepted."""
    kept = ledger.load(keys[0])
    for key in keys[1:]:
        other = ledger.load(key)
        kept.vault = kept.vault or other.vault
        for field in ("written", "learned", "accepted", "dismissed", "withdrawn", "sessions"):
            setattr(kept, field, getattr(other, field) | getattr(kept, field))
        for lesson, paths in other.shared.items():
            kept.shared[lesson] = sorted({*kept.shared.get(lesson, []), *paths})
        ledger.save(keys[0], kept)
        files.remove(ledger.path(key))
        for session_id in files.names(lesson_cache.given_path(key)):
            os.renames(*(lesson_cache.given_path(one, session_id) for one in (key, keys[0])))
        for part in (lesson_cache.OPENING, lesson_cache.FIXES, lesson_cache.REASONS):
            files.remove(lesson_cache.path(key, part))


def _join_entries(plan: Plan, keys: list[str]) -> None:
    known = registry.load()
    kept = known["projects"][keys[0]]
    kept["names"] |= plan.names
    for key in keys[1:]:
        _take_in(kept, known["projects"].pop(key))
    registry.save(known)


def _take_in(kept: Entry, other: Entry) -> None:
    """Every folder and remote of either leads to the project that stays."""
    for entry in (kept, other):
        for path in filter(os.path.isdir, entry["paths"]):
            found, clones = checkout.find(path), entry.setdefault("clones", {})
            is_own = found.main == path and found.origin() == entry["origin"]
            if is_own and path not in clones:
                clones[path] = [found.stamp(), found.origin()]
    remotes = list(dict.fromkeys([*registry.remotes_of(kept), *registry.remotes_of(other)]))
    kept["origin"], kept["remotes"] = "".join(remotes[:1]), remotes[1:]
    kept["paths"] = [*(path for path in other["paths"] if path not in kept["paths"]), *kept["paths"]]
    kept["merged"] = list(kept["paths"])
    kept["clones"] = other.get("clones", {}) | kept.get("clones", {})
    kept["commit"] = kept["commit"] or other["commit"]


def _copy_notes(sessions: Sessions, plan: Plan, key: str) -> None:
    """The page gets the remotes. The vault that a project has left keeps its notes, as after `scope`."""
    scope = scope_of_project(key)
    vaults.prepare(scope, plan.vault, shared=plan.shared)
    moved = dict(plan.moves())
    sources = [moved.get(project, project) for project in plan.left_behind()]
    if sources:
        copying.copy(sessions, copying.missing(sources, plan.project), scope)
