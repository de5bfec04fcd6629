"""What the core tells lessons: that a session starts, was recorded or withdrawn, or that a rule was typed."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date

from vault_core.base import files, folders
from vault_core.notes.layout import Project
from vault_core.redact.hidden import Hidden
from vault_core.scope import resolve
from vault_core.scope.resolve import Scope
from vault_core.session import listeners, observing, readings, reports, writing
from vault_core.session.model import Session
from vault_core.state import registry
from vault_features.lessons import cache, caching, ledger, library, matching, mining
from vault_features.lessons.ledger import Outcome
from vault_features.lessons.lesson import Lesson
from vault_features.lessons.store import Store

_MINED = ("session", "built-in", "prompt")


def _key_of(session: Session) -> str:
    """Empty if its project is unknown. It has a new key after the record of choices was reset."""
    if session.project in registry.load()["projects"]:
        return session.project
    return Scope(session.folder).key if session.folder else ""


def _refresh(key: str) -> None:
    store = Store(key)
    _finish_withdrawals(store)
    caching.refresh(store)


def session_starts(session: Session) -> None:
    if key := _key_of(session):
        with reports.contained(f"lessons {key}", "Lessons could not be prepared"):
            _refresh(key)
            caching.refresh_reasons(key)
            caching.prune(key)


def session_recorded(session: Session) -> Callable[[], None] | None:
    if not (os.path.isfile(observing.transcript_of(session)) and (key := _key_of(session))):
        return None
    # An import tells of every session, and most have not changed since the last one.
    extent = f"{key} {session.read} {session.off}".encode()
    if files.read(_mined_path(session)) == extent:
        return None
    hidden = readings.hidden_by(session.id)
    findings = mining.mine(listeners.events(session), hidden, writing.root_of(session))

    def store() -> None:
        _learn(Store(key), session, findings, hidden)
        if not session.backfilled:  # after an import, the next start does this once for all
            _refresh(key)
            caching.refresh_reasons(key)
        with suppress(OSError):  # only a cache
            files.write_cache(_mined_path(session), extent)

    return store


def _mined_path(session: Session) -> str:
    return folders.cache("mined", session.id)


def _learn(store: Store, session: Session, findings: mining.Findings, hidden: Hidden) -> None:
    taught = {found.hash: found for found in findings.lessons}
    if not (taught or store.all()):
        return
    _finish_withdrawals(store)
    for known in store.own():
        # Since it was learned, its turn may have been rewound, or its words hidden.
        is_untouched = known.hash in store.ledger.written - store.ledger.accepted
        is_outdated = known.source in _MINED and is_untouched and known.hash not in taught
        is_hidden = any(hidden.remove(text) != text for text in (known.error, known.text))
        if session.id in known.sessions and (is_outdated or is_hidden):
            store.take_back(known, session.id)
    when = findings.last_seen or time.time()
    for found in taught.values():
        found.sessions, found.date = [session.id], date.fromtimestamp(when).isoformat()
        store.add(found)
    worked = {key for key, found in taught.items() if found.kind == "fix"}
    store.ledger.learned |= worked
    errors = {fix.hash: matching.plain(fix.error) for fix in store.all() if fix.kind == "fix"}
    met = {key for key, error in errors.items() if any(out.shows(error) for out in findings.failures)}
    failed = {fix.hash for fix in findings.did_not_help} & errors.keys()
    store.ledger.sessions[session.id] = Outcome(when, met | worked | failed, worked, failed)
    store.save()


def propose(session: Session, lessons: list[Lesson]) -> None:
    """Under the queue lock. They wait until the user accepts them."""
    if lessons and (key := _key_of(session)):
        store = Store(key)
        for found in lessons:
            found.sessions = [session.id]
            store.add(found)
        store.save()
        _refresh(key)


def session_withdrawn(session: Session) -> None:
    """It is written down first, so that a vault that is away holds up neither `off` nor `forget`."""
    files.remove(_mined_path(session))
    key = session.project if registry.is_lost() else _key_of(session)
    if not key or not (files.stamp(ledger.path(key)) or registry.is_lost() or Store(key).own()):
        return
    known = ledger.load(key)
    known.sessions.pop(session.id, None)
    is_deleted = session.deleted and not session.is_off
    known.withdrawn[session.id] = "forgotten" if session.forgotten else "deleted" if is_deleted else "off"
    ledger.save(key, known)
    files.remove(cache.path(key, cache.FIXES))
    with reports.contained(f"lessons {key}", "A session's lessons are not withdrawn yet"):
        _refresh(key)


def _finish_withdrawals(store: Store) -> None:
    if not store.ledger.withdrawn:
        return
    if (place := store.own_place) and resolve.is_away(str(place.vault), registry.load()):
        return
    for session_id, how in store.ledger.withdrawn.items():
        for found in store.own():
            # Whoever tidies a note away has not asked to lose their rules.
            is_kept = how == "deleted" and found.hash in store.ledger.accepted
            if session_id in found.sessions and not is_kept:
                store.take_back(found, session_id, keep_typed_text=how != "forgotten")
    store.ledger.withdrawn = {}
    store.save()


def audience_changed(session: Session) -> None:
    outcome = ledger.load(session.project).sessions.get(session.id)
    if outcome and outcome.worked:
        _refresh(session.project)


def notes_withdrawn(project: Project) -> None:
    """Reasons come from notes, and proposals from the project's page."""
    for key in library.keys_of(project):
        files.remove(cache.path(key, cache.REASONS))
        with reports.contained(f"lessons {key}", "Lessons could not be prepared"):
            caching.refresh_reasons(key)
            _refresh(key)


def scope_changed(project: Project) -> None:
    for key in library.keys_of(project):
        with reports.contained(f"lessons {key}", "Lessons have not moved to the new vault"):
            Store(key).follow_scope()
    notes_withdrawn(project)
