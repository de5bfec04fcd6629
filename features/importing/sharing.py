"""What an import could give to a team, and giving it once the user has agreed."""

from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.notes.layout import Project
from vault_core.scope.resolve import Scope
from vault_core.session import binding, switching, work
from vault_core.session import record as records
from vault_core.session.record import Record
from vault_features.importing import linking, notes, transcripts
from vault_features.importing import rendering as imported
from vault_features.importing.shelf import SUFFIX, Shelf
from vault_features.importing.survey import Past


@dataclass
class Offer:
    folder: str
    team: Project
    new_notes: list[switching.Missing] = field(default_factory=list)
    grown: list[Past] = field(default_factory=list)  # sessions whose notes the team already has
    transcripts: list[Record] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)  # all of it, where the user can read it first


def offers(sessions: list[Past], grown: list[Past], shelf: Shelf | None) -> list[Offer]:
    """One for each shared project. Full transcripts are offered only with a `shelf`.

    A session that the hooks saved as private is never offered: `vaultline scope` asks about those.
    """
    by_project: dict[str, list[Record]] = {}
    for past in sessions:
        record = records.load(past.id)
        if record and (record.backfilled or record.shared) and not (record.is_off or record.deleted):
            by_project.setdefault(record.project, []).append(record)
    found = (_offer(key, own, grown, shelf) for key, own in by_project.items())
    return [offer for offer in found if offer and offer.paths]


def _offer(key: str, own: list[Record], grown: list[Past], shelf: Shelf | None) -> Offer | None:
    scopes = map(Scope, dict.fromkeys(record.folder for record in own))
    if not (scope := next((scope for scope in scopes if scope.shared and scope.key == key), None)):
        return None
    offer = Offer(scope.folder, Project(Path(scope.vault), scope.name))
    private = {record.id: record for record in own if not (record.shared or record.held_from)}
    shared = {record.id: record for record in own if record.shared and record.place == offer.team}
    sources = list({record.place for record in private.values()})
    offer.new_notes = [note for note in switching.missing(sources, offer.team) if note.session_id in private]
    offer.grown = [past for past in grown if past.id in shared]
    offer.paths = [note.source.vault / note.path for note in offer.new_notes]
    offer.paths += [offer.team.vault / shared[past.id].note for past in offer.grown]
    for record in [*shared.values(), *(private[note.session_id] for note in offer.new_notes)]:
        if shelf and (path := _unshared_transcript(record, offer.team, shelf)):
            offer.transcripts.append(record)
            offer.paths.append(path)
    return offer


def _unshared_transcript(record: Record, team: Project, shelf: Shelf) -> Path | None:
    """Not if the team has this version, or if its copy was edited or deleted."""
    given = record.imported.get(str(team.vault))
    if given == next(iter(record.imported.values()), None):
        return None
    theirs, home = shelf.read(team, record.id), transcripts.home(record)
    is_wanted = imported.is_untouched(theirs) if theirs else given is None
    path = shelf.path(home, record.id)
    return home.vault / path if path and is_wanted else None


def accept(offer: Offer, shelf: Shelf, *, links: bool = True) -> None:
    with work.briefly():
        scope = Scope(offer.folder)
        if not scope.shared or scope.vault != str(offer.team.vault):
            raise VaultlineError(f"{offer.team.name} has changed its scope meanwhile", "import again")
        switching.copy(offer.new_notes, scope)
    for past in offer.grown:
        notes.update(past, shelf, share=True)
    for offered in offer.transcripts:
        _share_transcript(offered, offer.team, shelf, links)
        shelf.commit_if_full()


def _share_transcript(offered: Record, team: Project, shelf: Shelf, links: bool) -> None:
    """The private copy is what goes, with any edits, but its links are made anew from the team's notes."""
    home = transcripts.home(offered)
    text = shelf.read(home, offered.id)
    if imported.is_untouched(text):
        front, body = imported.split(text)
        text = imported.join(
            front, {}, linking.link(linking.unlink(body), shelf.names(team.vault) if links else ())
        )
    with work.briefly():
        record = records.load(offered.id)
        if not (text and record and record.place == team and binding.is_still_accepted(record)):
            return
        if not (record.is_off or record.deleted) and record.imported == offered.imported:
            shelf.write(record, team, Path(shelf.path(home, record.id)).stem.removesuffix(SUFFIX), text)
            record.imported[str(team.vault)] = record.imported[str(home.vault)]
            records.save(record)
