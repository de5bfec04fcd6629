"""Moves a project's files to another name in one vault. It overwrites nothing, and can be run again."""

import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from vault_core.base import files, folders, git, icloud
from vault_core.base.errors import VaultlineError
from vault_core.notes import catalog, layout, page, team_copy
from vault_core.notes.catalog import Catalog
from vault_core.notes.layout import Project
from vault_core.session import effects, machine, notefile, sending, vaults, worker
from vault_core.session.owner import Owner, Sessions
from vault_core.state import jobs, todo
from vault_core.sync import repository, unpublished
from vault_features.lessons import library
from vault_features.merging import pages

_FILES_AT_ONCE = 100


def paths(project: Project) -> list[str]:
    """Its notes, transcripts, attachments and lessons, each by its path in git."""
    found = set()
    for top in _folders(project):
        for folder, below, names in os.walk(layout.inside(project.vault, top)):
            below[:] = [name for name in below if not name.startswith(".")]
            for name in names:  # An evicted file would be left behind.
                icloud.refuse_stub(Path(folder, icloud.name_behind(name)))
            own = (Path(folder, name) for name in names if name == ".gitignore" or not name.startswith("."))
            found |= {str(file.relative_to(project.vault)) for file in own if not file.is_symlink()}
    return sorted(set(map(layout.final_path, found)))


def move(sessions: Sessions, old: Project, new: Project) -> None:
    vault = old.vault
    vaults.require_present(vault)
    if any(
        folders.is_same(f"{vault}/{a}", f"{vault}/{b}") for a, b in zip(_own(old), _own(new), strict=True)
    ):
        return  # two spellings of one name, on a disk that ignores letter case
    listed = paths(old)
    for end in range(_FILES_AT_ONCE, len(listed), _FILES_AT_ONCE):
        _move_files(sessions, old, new, listed[end - _FILES_AT_ONCE : end])
        catalog.query(new, Catalog.faults)  # or it would read all of them at the end, in one go
        if jobs.waiting():  # we hold the lock that other sessions' turns wait for
            worker.drain(sessions)
    _move_files(sessions, old, new, paths(old))  # listed again, as those turns may have written notes
    _move_page(old, new)
    _remove_empty_folders(old)
    for project in (old, new):
        sessions.changed.add(effects.purge_caches(project, "", sessions.features))


def _folders(project: Project) -> tuple[str, str]:
    return project.notes, library.folder_of(project)


def _own(project: Project) -> tuple[str, str, str]:
    return *_folders(project), project.page


def _move_files(sessions: Sessions, old: Project, new: Project, listed: list[str]) -> None:
    """None is removed until all are in their new place and listed to be committed."""
    vault, ours = old.vault, _ours_to_commit(old)
    moved: list[tuple[str, Owner | None, machine.Event]] = []
    to_commit: list[str] = []
    to_erase: list[str] = []
    for path in listed:
        if (before := vaults.read(vault, path, sending.MAX_FILE_BYTES)) is None:
            continue  # it was taken back since it was listed
        data = _renamed(path, before, new)
        target = _free_path(new, path, data)
        own = sessions.get(notefile.session_of(vault, path))
        session = own.session if own and (own.session.vault, own.session.note) == (str(vault), path) else None
        # What the user never committed is only moved on disk. A running session commits its own note.
        if session or path in ours or layout.current_path(vault, path) != path:
            vaults.write(vault, target, data)
            if not session or session.is_at_rest:
                to_commit += [path, target]
            if own and not session:  # a session remembers only its note's old path, so `forget` would miss it
                to_erase.append(path)
        else:
            vaults.put_in_place(vault, target, data)
        versions = map(notefile.version_of, (before, data))
        moved.append((path, own, machine.note_moved(str(vault), path, target, *versions)))
    if to_erase:
        todo.erase(vault, to_erase)
    todo.commit(vault, to_commit)
    for path, own, event in moved:
        if own:
            own.record(event)
        vaults.put_in_place(vault, path, None)


def _ours_to_commit(project: Project) -> set[str]:
    """Its files that are committed as they are, or that wait to be."""
    waiting = set(todo.VaultWork(project.vault).to_commit)
    if not repository.is_vault_repository(project.vault):
        return waiting
    own = [f":(literal){path}" for path in _own(project)]
    tracked = git.run(project.vault, "ls-files", "-z", "--", *own)
    edited = git.ask(project.vault, "diff", "--name-only", "-z", "HEAD", "--", *own)
    return waiting | (set(os.fsdecode(tracked).split("\0")) - set(edited.split("\0")))


def _renamed(path: str, data: bytes, new: Project) -> bytes:
    if path.startswith("chats/") and path.lower().endswith(".md"):
        with suppress(VaultlineError):  # properties that cannot be rewritten stay as they are
            return team_copy.copy_for(new.name, data, to_team=False)
    return data


def _free_path(new: Project, path: str, data: bytes) -> str:
    top, _, rest = path.split("/", 2)
    stem, suffix = os.path.splitext(f"{top}/{new.name}/{rest}")
    candidates = (f"{stem}-merged-{n}{suffix}" if n else stem + suffix for n in count())
    return next(
        one for one in candidates if vaults.read(new.vault, one, sending.MAX_FILE_BYTES) in (None, data)
    )


def _move_page(old: Project, new: Project) -> None:
    """Edits that were never sent stay on this machine."""
    vault, to_commit = old.vault, [old.page, new.page]
    if not vaults.exists(vault, old.page):
        return
    is_ours = old.page in _ours_to_commit(old)
    if not pages.join(old, new, with_text=is_ours or not vaults.is_pushed(vault)):
        data = vaults.read(vault, old.page) or b""
        kept = _free_path(new, f"projects/{old.name}/{old.name}.md", data)
        layout.write(vault, kept, data)
        if is_ours:
            to_commit.append(kept)
    if page.read(old).goal:  # which may be a session's, and must go if that is forgotten
        todo.erase(vault, [old.page])
    todo.commit(vault, to_commit)
    files.remove(vault / old.page)


def _remove_empty_folders(project: Project) -> None:
    if vaults.is_pushed(project.vault):
        unpublished.remove_empty_folders(project.vault)
    for top in _folders(project):
        for folder, _, _ in os.walk(project.vault / top, topdown=False):
            if ".git" not in Path(folder).relative_to(project.vault).parts and files.is_empty(folder):
                shutil.rmtree(folder)
