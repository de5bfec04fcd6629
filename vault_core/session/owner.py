"""The one place where a session is loaded, changed and saved, and where its effects are carried out."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress

import msgspec
from msgspec.structs import replace

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.brief import cache
from vault_core.notes.layout import Project
from vault_core.session import machine, notefile, reports
from vault_core.session.features import Features
from vault_core.session.model import Remove, Session, Withdraw
from vault_core.state import problems, session_files, store

_HOLD_REASONS = {
    "showed private": "its session showed other notes",
    "worked elsewhere": "its session also worked in a project that they do not share",
    "not seen": "its session had turns that no hook saw",
    "vault away": "their vault is missing",
}


def load(session_id: str) -> Session | None:
    """For reading only. A damaged record gives a session that is off, as what was off is no longer known."""
    if not session_files.is_session_id(session_id):
        return None
    try:
        if (stored := store.load(session_files.record_path(session_id))) is None:
            return None
        session = msgspec.convert(stored, Session)
    except (store.DamagedError, msgspec.ValidationError):
        session = Session(session_id, source="damaged", off=[(0, None)])
    is_live = files.stamp(session_files.live_path(session_id))
    return session if is_live else replace(session, ended=True)


def live() -> list[Session]:
    return [session for session_id in session_files.live() if (session := load(session_id))]


def everyone() -> Iterator[Session]:
    names = files.names(folders.state("sessions"))
    return filter(None, (load(name.removesuffix(".json")) for name in names))


def held() -> list[Session]:
    found = map(load, files.names(session_files.hold_path()))
    return [session for session in found if session and session.held_from and session.note]


class Owner:
    """One session's only writer. It exists while the queue lock is held."""

    def __init__(self, session: Session, sessions: "Sessions") -> None:
        self.session, self.sessions, self.features = session, sessions, sessions.features

    def apply(self, *happened: machine.Event) -> None:
        self.record(*happened)
        self.carry_out()

    def record(self, *happened: machine.Event) -> None:
        """Save what the events lead to. Their effects can wait, and no failure of theirs undoes this."""
        before, after = self.session, machine.step(self.session, *happened)
        takes_back = any(isinstance(effect, Withdraw | Remove) for effect in after.owed)
        if takes_back and before.note and not before.owed:
            with suppress(OSError, VaultlineError):  # the effect meets the same error, and reports it
                after = machine.step(before, *notefile.find(before)[1], *happened)  # it may just have moved
        self._save(after)
        if before.bound and (before.vault, before.shared) != (after.vault, after.shared):
            for listener in self.sessions.features.listeners():
                with reports.contained(f"audience {after.id}", "A session's new audience was not taken in"):
                    listener.audience_changed(after)

    def carry_out(self) -> None:
        while self.session.owed:
            from vault_core.session import effects  # most turns owe nothing

            changed = effects.carry_out(self.session.owed[0], self.session, self.sessions.features)
            self.sessions.changed.update(changed)
            self._save(replace(self.session, owed=self.session.owed[1:]))

    def find_note(self) -> bytes | None:
        """The note's content, once the user's renaming, deleting or restoring of it has been taken in."""
        self.carry_out()
        data, happened = notefile.find(self.session)
        if happened:
            self.apply(*happened)
        return data

    def note_changed(self) -> None:
        self.sessions.changed.add(self.session.place.project)

    def _save(self, session: Session) -> None:
        """Each index file is made before the record that needs it, and removed after."""
        if not session.is_retired:
            store.mark(session_files.live_path(session.id), True)
        if session.held_from:
            store.mark(session_files.hold_path(session.id), True)
        if session.source == "damaged":
            problems.tell_once(
                f"The record of session {session.id[:8]} was damaged, so that session is off the record. "
                "Type /vault:on in it to carry on."
            )
            session = replace(session, source="resume")
        if session.is_retired and not (session.bound or session.off or session.deleted):
            files.remove(session_files.record_path(session.id))  # it never had a turn
        else:
            store.save(session_files.record_path(session.id), msgspec.to_builtins(session))
        self.session = session
        _show_hold(session)
        if session.is_retired:
            for path_of in (session_files.news_path, cache.card_path, session_files.live_path):
                files.remove(path_of(session.id))


def _show_hold(session: Session) -> None:
    subject = f"held {session.id}"
    if session.held_from and session.note:
        path = f"{session.vault}/{session.note}"
        message = (
            f"{folders.with_tilde(path)} is held back from the team, as {_HOLD_REASONS[session.hold_reason]}"
        )
        hint = "read it, then run `vaultline sync --release` or `vaultline sync --keep-private`"
        if session.hold_reason == "vault away":
            hint = "connect its disk and run `vaultline sync`, or run `vaultline sync --keep-private`"
        reports.report(subject, message, hint, path)
    elif files.stamp(session_files.hold_path(session.id)) and (session.is_retired or not session.held_from):
        problems.clear(subject)
        files.remove(session_files.hold_path(session.id))


class Sessions:
    """Hands out the owners during one hold of the queue lock, and collects the projects that they change."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.changed: set[Project] = set()
        self._owners: dict[str, Owner] = {}

    def get(self, session_id: str) -> Owner | None:
        if session_id not in self._owners and (session := load(session_id)):
            self._owners[session_id] = Owner(session, self)
        return self._owners.get(session_id)

    def get_or_add(self, new: Session) -> Owner:
        """The new session is saved with its first event."""
        return self.get(new.id) or self._owners.setdefault(new.id, Owner(new, self))

    def live(self) -> list[Owner]:
        owners = {session_id: self.get(session_id) for session_id in session_files.live()}
        for session_id, owner in owners.items():
            if owner is None:  # a kill came between the two files
                files.remove(session_files.live_path(session_id))
        return [owner for owner in owners.values() if owner]

    def held(self) -> list[Owner]:
        return [owner for session in held() if (owner := self.get(session.id))]


Locked = Callable[[], AbstractContextManager[Sessions]]  # takes the queue lock
