"""What an import could give to a team, and giving it once the user has agreed."""

from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base import files
from vault_core.notes import document as documents
from vault_core.notes import full_transcripts, team_copy
from vault_core.notes.layout import Project
from vault_core.scope.resolve import Scope
from vault_core.session import observing, owner
from vault_core.session.model import Session
from vault_features.importing import linking, transcripts
from vault_features.importing.shelf import SUFFIX, Shelf
from vault_features.importing.survey import Past
from vault_features.switching import copying


@dataclass
class Offer:
    folder: str
    team: Project
    new_notes: list[copying.Missing] = field(default_factory=list)
    grown: list[Session] = field(default_factory=list)  # the team's, but held back for turns that no hook saw
    transcripts: list[Session] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)  # all of it, where the user can read it first


def _has_grown(session: Session) -> bool:
    return bool(session.held_from and session.note) and session.hold_reason == "not seen"


def offers(sessions: list[Past], shelf: Shelf | None) -> list[Offer]:
    """One for each shared project. Full transcripts are offered only with a `shelf`.

    A session that the hooks saved as private is never offered: `vaultline scope` asks about those.
    """
    by_project: dict[str, list[Session]] = {}
    for session in filter(None, (owner.load(past.id) for past in sessions)):
        is_eligible = _has_grown(session) or (
            not session.held_from and (session.backfilled or session.shared)
        )
        if is_eligible and session.is_recorded:
            by_project.setdefault(session.project, []).append(session)
    found = (_offer(key, own, shelf) for key, own in by_project.items())
    return [offer for offer in found if offer and offer.paths]


def _offer(key: str, own: list[Session], shelf: Shelf | None) -> Offer | None:
    scopes = map(Scope, dict.fromkeys(session.folder for session in own))
    if not (scope := next((scope for scope in scopes if scope.shared and scope.key == key), None)):
        return None
    offer = Offer(scope.folder, Project(Path(scope.vault), scope.name))
    private = {session.id: session for session in own if not (session.shared or session.held_from)}
    shared = [session for session in own if session.shared and session.place.project == offer.team]
    missing = copying.missing(list({session.place.project for session in private.values()}), offer.team)
    offer.new_notes = [note for note in missing if note.session_id in private and not note.is_transcript]
    offer.grown = [session for session in own if _has_grown(session) and session.held_from == scope.vault]
    offer.paths = [note.file for note in offer.new_notes] + [Path(s.vault, s.note) for s in offer.grown]
    for session in [*shared, *offer.grown, *(private[note.session_id] for note in offer.new_notes)]:
        if shelf and (path := _unshared_transcript(session, offer.team, shelf)):
            offer.transcripts.append(session)
            offer.paths.append(path)
    return offer


def _unshared_transcript(session: Session, team: Project, shelf: Shelf) -> Path | None:
    """Not if the team has this version, or if its copy was edited or deleted."""
    given = session.imported.get(str(team.vault))
    if given == next(iter(session.imported.values()), None):
        return None
    theirs, home = shelf.read(team, session.id), transcripts.home(session)
    is_wanted = full_transcripts.is_untouched(theirs) if theirs else given is None
    path = shelf.path(home, session.id)
    return home.vault / path if path and is_wanted else None


def accept(offer: Offer, shelf: Shelf, *, links: bool = True) -> None:
    copying.copy_agreed(shelf.core, offer.new_notes, offer.folder, offer.team)
    shelf.core.end_holds([session.id for session in offer.grown], release=True)
    for offered in offer.transcripts:
        _share_transcript(offered, offer.team, shelf, links)
        shelf.commit_if_full()
    shelf.finish()


def _share_transcript(offered: Session, team: Project, shelf: Shelf, links: bool) -> None:
    """The private copy is what goes, with any edits, but its links are made anew from the team's notes."""
    home = transcripts.home(offered)
    if not (text := shelf.read(home, offered.id)):
        return
    text = files.decode(team_copy.copy_for(team.name, text.encode(), to_team=True))
    if links and full_transcripts.is_untouched(text):
        front, body = documents.split_front(text)
        text = full_transcripts.join(front, {}, linking.link(body, shelf.names(team.vault)))
    with shelf.step() as sessions:
        if not (own := sessions.get(offered.id)) or own.session.imported != offered.imported:
            return
        if (
            own.session.is_recorded
            and own.session.place.project == team
            and observing.team_place(own.session)
        ):
            stem = Path(shelf.path(home, offered.id)).stem.removesuffix(SUFFIX)
            shelf.write(own, team, stem, text, offered.imported[str(home.vault)])
