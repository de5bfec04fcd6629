"""Moves a project's files to another name in one vault. It overwrites nothing, and can be run again."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from vault_core.base import files, git, icloud
from vault_core.base.errors import VaultlineError
from vault_core.notes import layout, page, team_copy
from vault_core.notes.layout import Project
from vault_core.session import effects, machine, notefile, sending, vaults
from vault_core.session.owner import Sessions
from vault_core.state import todo
from vault_core.sync import repository, unpublished
from vault_features.merging import pages


def paths(project: Project) -> list[str]:
    """Its notes, transcripts, attachments and lessons, each by its path in git."""
    found = set()
    for top in (project.notes, f"lessons/{project.name}"):
        for folder, below, names in os.walk(layout.inside(project.vault, top)):
            below[:] = [name for name in below if not name.startswith(".")]
            for name in names:  # An evicted file would be left behind.
                icloud.refuse_stub(Path(folder, icloud.name_behind(name)))
            own = (Path(folder, name) for name in names if name == ".gitignore" or not name.startswith("."))
            found |= {str(file.relative_to(project.vault)) for file in own if not file.is_symlink()}
    return sorted(set(map(layout.final_path, found)))


def move(sessions: Sessions, old: Project, new: Project) -> None:
    """Nothing is removed until everything is in its new place."""
    vault = old.vault
    vaults.require_present(vault)
    ours = _committed_as_they_are(old) | todo.VaultWork(vault).to_commit.keys()
    moved: dict[str, str] = {}
    to_commit: list[str] = []
    to_erase: list[str] = []
    for path in paths(old):
        before = vaults.read(vault, path, sending.MAX_FILE_BYTES) or b""
        own = sessions.get(notefile.session_of(vault, path))
        session = own.session if own and (own.session.vault, own.session.note) == (str(vault), path) else None
        if own and not session:  # a session remembers only its note's old path, so `forget` would miss this
            to_erase.append(path)
        data = _renamed(path, before, new)
        target = moved[path] = _free_path(new, path, data)
        # What the user never committed is only moved on disk. A running session commits its own note.
        if session or path in ours or layout.current_path(vault, path) != path:
            vaults.write(vault, target, data)
            if not session or session.is_at_rest:
                to_commit += [path, target]
        else:
            vaults.put_in_place(vault, target, data)
    if vaults.exists(vault, old.page):
        if page.read(old).goal:  # which may be a session's
            to_erase.append(old.page)
        to_commit += _move_page(old, new, is_ours=old.page in ours)
    if erased := sorted(set(to_erase) & set(to_commit)):
        todo.erase(vault, erased)
    todo.commit(vault, to_commit)
    for path, target in moved.items():
        if own := sessions.get(notefile.session_of(vault, path)):
            versions = [
                notefile.version_of(vaults.read(vault, one, sending.MAX_FILE_BYTES)) for one in (path, target)
            ]
            own.record(machine.note_moved(str(vault), path, target, *versions))
        vaults.put_in_place(vault, path, None)
    files.remove(vault / old.page)
    _remove_empty_folders(old)
    for project in (old, new):
        sessions.changed.add(effects.purge_caches(project, "", sessions.features))


def _committed_as_they_are(project: Project) -> set[str]:
    if not repository.is_vault_repository(project.vault):
        return set()
    own = [f":(literal){path}" for path in (project.notes, f"lessons/{project.name}", project.page)]
    tracked = git.run(project.vault, "ls-files", "-z", "--", *own)
    edited = git.ask(project.vault, "diff", "--name-only", "-z", "HEAD", "--", *own)
    return set(os.fsdecode(tracked).split("\0")) - set(edited.split("\0"))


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


def _move_page(old: Project, new: Project, *, is_ours: bool) -> list[str]:
    """Returns the paths to commit. Edits that were never sent stay on this machine."""
    if pages.join(old, new, with_text=is_ours or not vaults.is_pushed(old.vault)):
        return [old.page, new.page]
    data = vaults.read(old.vault, old.page) or b""
    kept = _free_path(new, f"projects/{old.name}/{old.name}.md", data)
    layout.write(new.vault, kept, data)
    return [old.page, new.page, kept] if is_ours else [old.page, new.page]


def _remove_empty_folders(project: Project) -> None:
    if vaults.is_pushed(project.vault):
        unpublished.remove_empty_folders(project.vault)
    for top in (project.notes, f"lessons/{project.name}"):
        for folder, _, _ in os.walk(project.vault / top, topdown=False):
            if ".git" not in Path(folder).relative_to(project.vault).parts and not os.listdir(folder):
                os.rmdir(folder)
