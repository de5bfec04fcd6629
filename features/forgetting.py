"""Choosing what `forget` removes. What was published stays in the remote's history and in other clones."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from vault_core.api import Vaultline
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import authors, catalog, layout, portfolio, properties
from vault_core.notes import document as documents
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.notes.properties import Properties
from vault_core.scope import audience
from vault_core.session import observing, owner, vaults
from vault_core.session.model import Place
from vault_core.state import session_files
from vault_core.sync import repository
from vault_features.lessons import choices

_HEAD_BYTES = 32 * 1024


@dataclass
class Selection:
    project: Project
    files: dict[str, Properties]
    is_whole: bool = False
    with_page: bool = False
    everyone: bool = False
    teammates_files: int = 0  # that are left
    # In other vaults, by session.
    copies: dict[str, list[tuple[Place, list[str]]]] = field(default_factory=dict)

    def paths(self) -> list[str]:
        """For the user to look over. Those in other vaults are given in full."""
        elsewhere = (
            f"{p.vault}/{path}" for found in self.copies.values() for p, paths in found for path in paths
        )
        lessons = choices.files_of(self.project, everyone=self.everyone) if self.is_whole else []
        return [
            *self.files,
            *([self.project.page] if self.with_page else []),
            *map(folders.with_tilde, [*elsewhere, *lessons]),
        ]


def contents(project: Project) -> dict[str, Properties]:
    """Every note, conflict copy and imported transcript of the project, by its path in git."""
    if not (project.vault / project.notes).is_dir():
        return {}
    found = {
        note.path: Properties(session_id=note.session_id, author=note.author, author_id=note.author_id)
        for note in catalog.query(project, Catalog.newest)
    }
    for path, _ in layout.markdown_files(project.vault, project.notes):
        if path not in found:
            found[path] = properties.read(
                documents.parse(files.read_text(project.vault / path, _HEAD_BYTES)).front
            )
    return {layout.final_path(path): front for path, front in sorted(found.items())}


def _remembered() -> dict[Project, dict[str, Properties]]:
    """The notes that this machine's sessions have had, which git may hold although their folder does not."""
    found: dict[Project, dict[str, Properties]] = {}
    for session in owner.everyone():
        for path in session.paths:
            found.setdefault(session.place.project, {})[path] = Properties(session_id=session.id)
    return found


def _matching(found: dict[str, Properties], wanted: str) -> dict[str, Properties]:
    """The files of the one session that a file name, a path or the start of a session id means."""
    name = os.path.basename(wanted).removesuffix(".md")
    keys = {
        front.session_id or path: path
        for path, front in found.items()
        if Path(path).stem == name or (len(wanted) >= 4 and front.session_id.startswith(wanted))
    }
    if len(keys) > 1:
        names = ", ".join(Path(path).stem for path in list(keys.values())[:8])
        raise VaultlineError(f"{wanted!r} could be: {names}", "give the file's name")
    return {path: front for path, front in found.items() if (front.session_id or path) in keys}


def one_session(wanted: str, here: Project) -> Selection | None:
    """Looks in this project first, then in all of them, and last for a note that was moved or deleted."""
    session = owner.load(wanted)
    first = session.place.project if session and session.bound else here
    for project in dict.fromkeys([first, *portfolio.projects()]):
        if found := _matching(contents(project), wanted):
            return Selection(project, found)
    for project, notes in _remembered().items():
        if found := _matching(notes, wanted):
            return Selection(project, found)
    return None


def whole_project(project: Project) -> Selection:
    has_page = (project.vault / project.page).exists()
    return Selection(project, _remembered().get(project, {}) | contents(project), True, has_page)


def complete(chosen: Selection, *, everyone: bool) -> None:
    """Leave out teammates' files unless they are meant too, and add the sessions' copies in other vaults."""
    chosen.everyone = everyone
    if str(chosen.project.vault) in audience.team_vaults() and not everyone:
        own = {path: front for path, front in chosen.files.items() if _is_own(chosen.project, path, front)}
        chosen.files, chosen.teammates_files, chosen.with_page = own, len(chosen.files) - len(own), False
    listed: dict[Place, dict[str, Properties]] = {}
    for session in filter(None, map(owner.load, {front.session_id for front in chosen.files.values()})):
        for place in {*observing.places_of(session), session.place}:
            if place.vault and place.project != chosen.project:
                listed[place] = listed.get(place) or contents(place.project)
                if paths := [path for path, front in listed[place].items() if front.session_id == session.id]:
                    chosen.copies.setdefault(session.id, []).append((place, paths))


def _is_own(project: Project, path: str, front: Properties) -> bool:
    """A note of the first release names its author only, so git is asked for their address."""
    if (session := owner.load(front.session_id)) and session.bound:
        return True
    user = vaults.user_of(project.vault)
    if not authors.is_same(authors.Author(front.author, front.author_id), user):
        return False
    address = "" if front.author_id else repository.author_of(project.vault, path)
    return authors.author("", address).id in ("", user.id)


def forget(core: Vaultline, chosen: Selection, folder: str) -> None:
    here = Place(str(chosen.project.vault), chosen.project.name)
    by_session: dict[str, dict[Place, list[str]]] = {}
    others = [chosen.project.page] if chosen.with_page else []
    for path, front in chosen.files.items():
        if session_files.is_session_id(front.session_id):
            copies = dict(chosen.copies.get(front.session_id, []))
            by_session.setdefault(front.session_id, {here: [], **copies})[here].append(path)
        else:
            others.append(path)
    if chosen.is_whole:
        with core.locked(drain=True):
            choices.forget_all(chosen.project, everyone=chosen.everyone)
    core.forget(chosen.project, by_session, others, folder)
