"""Turns what the transcript and the user's choices say about a session into events."""

import os
import time
from functools import cached_property
from pathlib import Path

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.scope import enrol, resolve
from vault_core.scope.resolve import Scope
from vault_core.session import machine, notefile, owner, readings
from vault_core.session.model import Place, Session
from vault_core.state import registry
from vault_core.transcript import forks
from vault_core.transcript.footprints import Footprint, Trail
from vault_core.transcript.reading import Reply

_RECENT = 200  # sessions among which a fork's parent is looked for


def announced(folder: str) -> machine.Event:
    """A folder with no git becomes a project only by a note."""
    scope = Scope(folder)
    if scope.checkout.git_dir:
        scope = enrol.enrol(folder)
    return machine.announced(scope.key, Place(scope.vault, scope.name), scope.shared)


def transcript_of(session: Session) -> str:
    """Also follows a transcript that has moved with its session into a worktree."""
    if os.path.isfile(session.transcript):
        return session.transcript
    return str(next(Path(folders.claude("projects")).glob(f"*/{session.id}.jsonl"), session.transcript))


def transcript_size(session: Session) -> int:
    return files.size(transcript_of(session))


def places_of(session: Session) -> list[Place]:
    """Wherever its project has a name."""
    entry = registry.load()["projects"].get(session.project)
    return [Place(vault, name) for vault, name in entry["names"].items()] if entry else []


def private_place(session: Session) -> Place:
    scope = notefile.scope_of(session)
    vault = folders.private_vault() if scope.shared else scope.vault
    return Place(vault, scope.name_in(vault))


def is_project_off(session: Session) -> bool:
    return notefile.scope_of(session).off


def team_place(session: Session) -> Place | None:
    """The team vault that it is in or held from, if the user's consent to that still holds."""
    scope = notefile.scope_of(session)
    still_holds = scope.key == session.project and scope.shared and scope.vault == session.team
    return Place(scope.vault, scope.name) if still_holds else None


def consent_changes(session: Session) -> list[machine.Event]:
    if not (session.bound and session.team):
        return []
    if team := team_place(session):
        if not session.waits_for_vault:
            return []
        # Returning means drafting the team's note again. If that cannot be done, the private note must stay.
        can_redraft = os.path.isfile(transcript_of(session)) and not is_project_off(session)
        return [machine.vault_back(team) if can_redraft else machine.made_private(session.place)]
    known, private = registry.load(), private_place(session)
    entry = known["projects"].get(session.project)
    if not resolve.is_away(session.team, known):
        return [machine.made_private(private)]
    if entry and entry["choice"] and entry["choice"]["vault"] == session.team:
        return [machine.vault_away(private)]
    return [machine.vault_away(private), machine.made_private(private)]  # nothing can be taken from there


def turned_off(session: Session, at: int, *, stays_off: bool = True) -> machine.Event:
    """It never fails: if what has been published cannot be told, the whole session goes off the record."""
    from vault_core.sync import history

    places: list[Place] = []
    try:
        places = places_of(session)
        for path in reversed(session.paths):
            if version := notefile.version_of(history.published(Path(session.vault), path)):
                until = session.versions.get(version, session.pushed)  # a teammate may have edited it
                return machine.turned_off(at, places, path, until, stays_off=stays_off)
    except (OSError, VaultlineError):
        pass  # its effects will meet the same error, and report it
    return machine.turned_off(at, places, stays_off=stays_off)


class Observation:
    """One read of what is new in a transcript. Unless it is a `dry_run`, it may enrol a new project.

    An import passes `import_to`: a private vault for a session that has none yet, or "" for the usual one.
    """

    def __init__(
        self,
        session: Session,
        reply: Reply | None = None,
        *,
        has_begun: bool = False,
        import_to: str | None = None,
        dry_run: bool = False,
    ) -> None:
        self.session, self._dry_run = session, dry_run
        self.events: list[machine.Event] = []
        self.turned_off: list[str] = []  # folders in which `/vault:off --project` was typed
        self.typed_rules: list[tuple[list[str], bool]] = []  # each /vault:remember, and whether it was off
        self.typed_on = self.has_new_turns = False
        self._registry = registry.load()
        self._scopes: dict[str, Scope | None] = {}
        self._add(machine.noted(transcript=transcript_of(session)))
        size = files.size(self.session.transcript)
        self.hidden = readings.hidden_by(session.id)
        reply = reply and Reply(reply.prompt_id, self.hidden.redact(reply.text))
        previous = readings.cached(session.id)
        since: int | None = session.read if session.read <= size else 0
        while since is not None:
            trail, spans = Trail(since, with_paths=self._paths_matter()), readings.spans(self.session)
            self.reading = readings.read_on(self.session, previous, self.hidden, reply, trail)
            known = len(self.hidden.hashes)
            if not self.session.bound and (self.reading.began or has_begun):
                self._add(self._first_turn(import_to))
            self._add(*consent_changes(self.session))
            since = self._judge_all(trail.footprints) if self.session.bound else None
        self._add(machine.noted(read=max(size, self.reading.offset)))
        self.has_new_spans = self.session.off != session.off
        if readings.spans(self.session) != spans or len(self.hidden.hashes) != known:
            self.reading = readings.read_on(self.session, previous, self.hidden, reply)

    def _add(self, *happened: machine.Event) -> None:
        self.events += happened
        self.session = machine.step(self.session, *happened)

    def _first_turn(self, import_to: str | None) -> machine.Event:
        from vault_core.scope import recognise

        session, reading = self.session, self.reading
        folder = session.folder
        if not folder or (session.source == "resume" and os.path.isdir(reading.cwd)):
            folder = reading.cwd or folders.home()
        known = self._registry["projects"].get(session.project)
        # A worktree may be gone by now, but its project is known from the start.
        is_gone = known and not os.path.isdir(folder)
        home = os.path.join(known["paths"][-1], known["subfolder"]) if known and is_gone else folder
        scope = recognise.scope_of(home) if self._dry_run else enrol.enrol(home)
        self._registry = scope.registry
        began = reading.began.timestamp() if reading.began else session.active
        choice = scope.entry["choice"] if scope.entry else None
        is_fork = reading.forked or session.source == "fork"
        parent = (owner.load(reading.parent) or _parent_elsewhere(session, scope.key)) if is_fork else None
        if parent:
            self.hidden.hashes |= readings.hidden_by(parent.id).hashes
        return machine.first_turn(
            folder=folder,
            project=scope.key,
            place=Place(import_to, scope.name_in(import_to)) if import_to else Place(scope.vault, scope.name),
            shared=scope.shared and not import_to,
            private=Place(folders.private_vault(), scope.name_in(folders.private_vault())),
            consent_came_first=bool(choice and choice["since"] <= began),
            is_fork=is_fork,
            parent=parent,
            by_import=import_to is not None,
        )

    def _judge_all(self, footprints: list[Footprint]) -> int | None:
        """Returns where to read again from: what follows an `on` was passed over as off the record."""
        for footprint in footprints:
            self._judge(footprint)
            if footprint.switch.startswith("on") and footprint is not footprints[-1]:
                return footprint.span[1]
        return None

    def _judge(self, footprint: Footprint) -> None:
        times = footprint.times or [time.time()]
        uses = [
            (use, scope)
            for use, path in footprint.paths
            if use != "reads" and (scope := self._scope_at(path))
        ]
        # In doubt, only a known project counts: many tools are installed as git repositories.
        changed = [scope for use, scope in uses if use == "works" or scope.entry]
        in_off_project = self._touches_off_project([scope for _, scope in uses], times[0], times[-1])
        vaults = frozenset(filter(None, map(self._audience, changed)))
        if footprint.showed_private or self._opens_another_vault(footprint):
            self._add(machine.showed_private(self._private))
        self._add(machine.turn_read(footprint, self._private, in_off_project=in_off_project, vaults=vaults))
        self.has_new_turns = True
        if footprint.command[:1] == ["remember"] and machine.was_seen(self.session, footprint):
            self.typed_rules.append((footprint.command[1:], in_off_project or not self.session.is_recorded))
        switch, _, for_project = footprint.switch.partition(" ")
        if for_project and machine.was_seen(self.session, footprint) and not self._dry_run:
            self._switch_project(footprint, switch == "off", times[0])
        if switch == "off":
            stays_off = not (for_project and self._touches_off_project([], times[0], times[0]))
            self._add(turned_off(self.session, footprint.span[1], stays_off=stays_off))
        elif switch == "on":  # with --project too, as the user means this session as well
            self.typed_on = True
            self._add(machine.turned_on(footprint.span[1]))

    def _switch_project(self, footprint: Footprint, off: bool, when: float) -> None:
        """The prompt hook has usually applied `off` already. This holds even if it could not."""
        folder = resolve.working_folder(footprint.folder or self.session.folder, self.session.folder)
        if enrol.set_off(enrol.enrol(folder), off, when) and off:
            self.turned_off.append(folder)
        self._registry, self._scopes = registry.load(), {}

    def _touches_off_project(self, scopes: list[Scope], first: float, last: float) -> bool:
        """The session's own project counts for every turn. While a project is off, so are its older turns."""
        return any(
            key == self.session.project
            or any(
                scope.is_within(entry) for scope in [*scopes, self._scope_at(self.session.folder)] if scope
            )
            for key, entry in self._registry["projects"].items()
            if registry.is_off(entry) or registry.was_off(entry, first, last)
        )

    @cached_property
    def _private(self) -> Place:
        return private_place(self.session) if self.session.shared else self.session.place

    def _paths_matter(self) -> bool:
        return bool(self.session.team) or any(entry["off"] for entry in self._registry["projects"].values())

    def _opens_another_vault(self, footprint: Footprint) -> bool:
        if not self.session.team:
            return False
        known = {vault for entry in self._registry["projects"].values() for vault in entry["names"]}
        others = [
            vault
            for vault in {*known, folders.private_vault()}
            if not folders.is_same(vault, self.session.team)
        ]
        private = [*others, folders.state(), folders.cache()]
        # A vault may be the root of a code repository, in which case only its notes are private.
        private = [
            f"{vault}/chats" if folders.is_within(self.session.folder, vault) else vault for vault in private
        ]
        paths = {os.path.realpath(path) for _, path in footprint.paths}
        return any(folders.is_inside(path, vault) for path in paths for vault in private)

    def _scope_at(self, path: str) -> Scope | None:
        """None for Claude Code's own plan and memory files."""
        folder = path if os.path.isdir(path) else os.path.dirname(path)
        if folder not in self._scopes:
            is_claudes = folders.is_within(folder, folders.claude().rstrip("/"))
            self._scopes[folder] = None if is_claudes else self._recognised(folder)
        return self._scopes[folder]

    def _recognised(self, folder: str) -> Scope:
        """It may be a new clone of a project that is off. Git is asked once for each repository."""
        scope = Scope(folder, self._registry)
        if scope.entry or any(other and other.main == scope.main for other in self._scopes.values()):
            return scope
        from vault_core.scope import recognise

        return recognise.scope_of(folder, self._registry)

    def _audience(self, scope: Scope) -> str:
        """The vault that work there goes to. A scratch folder has none."""
        if scope.key == self.session.project or folders.is_same(scope.checkout.root, self.session.team):
            return self.session.team
        is_chosen = scope.marker or (scope.entry and scope.entry["choice"])
        own = self._scope_at(self.session.folder)
        if (
            own
            and not is_chosen
            and folders.is_within(scope.checkout.git_dir, f"{own.checkout.git_dir}/modules")
        ):
            return self.session.team  # its own submodule
        is_repository = scope.checkout.git_dir and (scope.entry or not _is_temporary(scope.folder))
        return scope.vault if (is_chosen or is_repository) and not scope.is_no_project() else ""


def _is_temporary(folder: str) -> bool:
    places = map(os.path.realpath, ("/tmp", "/var/tmp", os.environ.get("TMPDIR") or "/tmp"))
    return not folders.is_inside(folder, folders.home()) and any(folders.is_within(folder, p) for p in places)


def _parent_elsewhere(fork: Session, project: str) -> Session | None:
    """A fork made in another worktree has its parent in another transcript folder."""
    names = files.names(folders.state("sessions"))
    names.sort(key=lambda name: files.stamp(folders.state("sessions", name)), reverse=True)
    recent = (owner.load(name.removesuffix(".json")) for name in names[:_RECENT])
    others = (other for other in recent if other and other.project == project and other.id != fork.id)
    return next((o for o in others if forks.begins_within(Path(fork.transcript), Path(o.transcript))), None)
