"""Carries out what the machine asks for. Each effect can be repeated, in case of a kill."""

from pathlib import Path

from vault_core.base import files, folders, icloud
from vault_core.brief import cache
from vault_core.notes import catalog, drafted, full_transcripts, layout, page, properties, team_copy
from vault_core.notes import document as documents
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.session import model, notefile, readings, scaffold, vaults
from vault_core.session.features import Features
from vault_core.session.model import Session
from vault_core.state import problems, session_files, todo
from vault_core.sync import batch


def carry_out(effect: model.Effect, session: Session, features: Features) -> list[Project]:
    """Returns the projects whose notes it has changed."""
    match effect:
        case model.Commit():
            todo.commit(effect.vault, effect.paths)
            todo.set_recorded(session.id, 0)
        case model.Finish():
            features.session_over(session)
        case model.DropCaches():
            readings.discard(session.id)
            files.remove(cache.card_path(session.id))
            for listener in features.listeners():
                listener.session_withdrawn(session)
        case model.KeepWords():
            for text in effect.texts:
                _keep_typed_text(session, text.encode())
        case model.CarryNote():
            _carry_note(effect, session)
            return [effect.destination.project]
        case model.Withdraw():
            if _withdraw(effect, session):
                return [purge_caches(effect.place.project, session.folder, features)]
        case model.Remove():
            remove(effect.place.project, effect.paths, effect.goals)
            return [purge_caches(effect.place.project, session.folder, features)]
    return []


def _stop_from_leaving(vault: Path, paths: list[str]) -> None:
    todo.erase(vault, paths)
    for path in paths:
        problems.clear(str(vault / path))  # such as a secret that kept it from being committed
    for path in set(paths) & set(batch.cancel(vault)):
        problems.tell_once(
            f"{path} was in a push that has had no answer, so the remote may have it. "
            "If it comes back, remove it with `vaultline forget`."
        )
    for path in set(paths) & set(batch.sent_in_vain(vault)):
        problems.tell_once(
            f"{path} was sent in a push that the remote refused or lost. "
            "The server may keep its text, on no branch, until it collects garbage."
        )


def _withdraw(effect: model.Withdraw, session: Session) -> bool:
    """False if the session had nothing there."""
    from vault_core.sync import history

    project = effect.place.project
    paths = list(dict.fromkeys([*effect.paths, *notefile.files_of(project, session.id)]))
    if not (paths or effect.goals):
        return False
    _stop_from_leaving(project.vault, paths)
    vaults.require_present(project.vault)
    for path in paths:
        published = history.published(project.vault, path)
        if effect.keep_typed_text:
            for version in {path, layout.current_path(project.vault, path)}:
                icloud.refuse_stub(project.vault / version)  # It may hold the user's own words.
                _keep_typed_text(session, files.read(layout.inside(project.vault, version)), published)
        vaults.put_in_place(project.vault, path, published)
    if effect.goals:
        given = page.goals_in(history.published(project.vault, project.page))
        _retract(project, [goal for goal in effect.goals if goal not in given])
    return True


def remove(project: Project, paths: list[str], goals: list[str]) -> None:
    _stop_from_leaving(project.vault, paths)
    vaults.require_present(project.vault)
    for path in paths:
        vaults.put_in_place(project.vault, path, None)
    todo.commit(project.vault, paths)
    _retract(project, goals)
    layout.remove_empty_folders(project)


def _retract(project: Project, goals: list[str]) -> None:
    if goals and (project.vault / project.page).exists():
        _stop_from_leaving(project.vault, [project.page])
        page.retract_goals(project, goals)
        todo.commit(project.vault, [project.page])


def purge_caches(project: Project, folder: str, features: Features) -> Project:
    files.remove(cache.path(str(project.vault), project.name))
    for session_id in files.names(session_files.news_path()):
        files.remove(session_files.news_path(session_id))
    catalog.query(project, Catalog.faults)  # which drops the notes that are gone
    features.text_withdrawn(project, folder)
    return project


def _carry_note(effect: model.CarryNote, session: Session) -> None:
    source = effect.source.project
    vaults.require_present(source.vault)
    if (data := vaults.read(source.vault, effect.path)) is None:
        return
    started = properties.read(notefile.parse(source.vault, effect.path, data).front).started
    project = vaults.prepare(notefile.scope_of(session), effect.destination.vault, shared=effect.to_team)
    data = team_copy.copy_for(project.name, data, to_team=effect.to_team)
    if older := catalog.query(project, lambda notes: notes.of_session(session.id)):
        path = layout.final_path(older.path)
        _keep_typed_text(session, vaults.read(project.vault, path), data)
    else:
        path = notefile.free_path(project, session.id, started)
    vaults.write(project.vault, path, data)


def _keep_typed_text(session: Session, data: bytes | None, remaining: bytes | None = None) -> None:
    """Edits and saved text exist nowhere else, so they go to the private inbox, which we never commit."""
    if not data or data == remaining:
        return
    if files.is_utf8(data):
        if full_transcripts.is_untouched(files.decode(data)):
            return
        words = drafted.typed_text(
            documents.parse(files.decode(data)), documents.parse(files.decode(remaining or b""))
        )
        if words is None:
            return
        words.title = words.title or f"Withdrawn from {session.name}"
        data = documents.render(words).encode()
    keep_in_inbox(f"{session.id[:8]}-{notefile.version_of(data)[:6]}", data)


def keep_in_inbox(name: str, data: bytes) -> None:
    vault, path = Path(folders.private_vault()), f"inbox/withdrawn-{name}.md"
    vaults.require_fit(vault, shared=False)
    scaffold.make(vault)
    layout.write(vault, path, data)
    problems.tell_once(f"Your own words are kept privately in {folders.with_tilde(str(vault / path))}.")
