"""Notes that wait to be published, kept out of reach of the user's own git.

Git is told to ignore the waiting folder, which stops `add -A` and `stash -u`. The folder is also an empty
repository of its own, which stops `clean -x` and `stash -a`, and a bare one, which stops them inside it too.
Call all that writes under the queue lock.
"""

import os
from pathlib import Path

from vault_core.base import files, git
from vault_core.notes import layout
from vault_core.sync import repository
from vault_core.sync.record import SEEN, Record, blob_id


def is_waiting(vault: Path, path: str) -> bool:
    return layout.current_path(vault, path) != path


def made_from(vault: Path, path: str) -> list[str]:
    """The versions that the path's waiting copy builds on, and so may replace."""
    return files.read_text(_origin_file(vault, path)).split() if is_waiting(vault, path) else []


def write(vault: Path, path: str, data: bytes) -> None:
    waiting = layout.unpublished_path(path)
    if waiting != path and repository.git_folder(vault):
        _protect(vault, waiting)
        if not is_waiting(vault, path):
            _note_origin(vault, path, _committed(vault, path))
    layout.write(vault, waiting, data)


def remove(vault: Path, path: str) -> None:
    if (waiting := layout.unpublished_path(path)) != path:
        layout.remove(vault, waiting)
        files.remove(_origin_file(vault, path))


def tidy(vault: Path) -> None:
    """After an exchange: hide the notes of commits that it undid, and remove the copies that have arrived."""
    if not (git_folder := repository.git_folder(vault)):
        return
    record = Record(git_folder)
    for path, earlier in record.to_hide.items():
        if layout.unpublished_path(path) != path and path not in record.delivered:
            _hide(vault, path, earlier)
    record.update(to_hide={}, unseen=[path for path in record.unseen if not os.path.lexists(vault / path)])
    if record.delivered and git.ask(vault, "rev-list", "--count", f"HEAD..{SEEN}") == "0":
        for path, push in record.delivered.items():
            if blob_id(files.read(vault / layout.unpublished_path(path))) == push.versions[-1]:
                remove(vault, path)
        record.update(delivered={p: push for p, push in record.delivered.items() if is_waiting(vault, p)})
    remove_empty_folders(vault)


def remove_empty_folders(vault: Path) -> None:
    import shutil

    for folder in vault.glob(f"chats/*/{layout.UNPUBLISHED}"):
        if folder.resolve() == vault.resolve() / folder.relative_to(vault) and _is_empty(folder):
            shutil.rmtree(folder)


def _hide(vault: Path, path: str, earlier: str | None) -> None:
    """Move a note to its waiting place and put its earlier version back. Safe to repeat."""
    file, waiting = layout.inside(vault, path), layout.unpublished_path(path)
    content = files.read(file)
    committed = git.run(vault, "cat-file", "--filters", f"--path={path}", earlier) if earlier else None
    if is_waiting(vault, path):
        if content is not None and blob_id(content) not in made_from(vault, path):
            return  # Edited since the copy was made.
        files.remove(file)
    elif content in (None, committed):
        return
    else:
        _protect(vault, waiting)
        _note_origin(vault, path, [earlier])
        os.renames(file, layout.inside(vault, waiting))
    if committed is not None:
        layout.write(vault, path, committed)


def _is_empty(folder: Path) -> bool:
    """A `.git` with commits is not one of ours."""
    if not folder.is_dir() or files.names(folder / ".git" / "refs" / "heads"):
        return False
    return all(item.name in (".git", ".DS_Store") or _is_empty(item) for item in folder.iterdir())


def _protect(vault: Path, waiting: str) -> None:
    repository.exclude(vault, f"/chats/*/{layout.UNPUBLISHED}/")
    folder = layout.inside(vault, "/".join(waiting.split("/")[:3]))
    if not all((folder / ".git" / name).exists() for name in ("HEAD", "refs", "objects")):
        files.make_folder(folder, 0o777)
        for name in ("HEAD.lock", "config.lock"):  # Left by a kill in the next step.
            files.remove(folder / ".git" / name)
        git.run(folder, "init", "-q", "--bare", "--template=", ".git")


def _committed(vault: Path, path: str) -> list[str | None]:
    """The path's blob in HEAD, and the one before that if HEAD has commits that the remote lacks."""
    if not (latest := git.ask(vault, "rev-parse", "--verify", f"HEAD:{path}")):
        return []
    shared = git.ask(vault, "merge-base", "HEAD", SEEN)
    return [latest, shared and git.ask(vault, "rev-parse", "--verify", f"{shared}:{path}")]


def _note_origin(vault: Path, path: str, committed: list[str | None]) -> None:
    versions = filter(None, [*committed, blob_id(files.read(vault / path))])
    files.write(_origin_file(vault, path), " ".join(versions).encode(), 0o666, durable=False)


def _origin_file(vault: Path, path: str) -> Path:
    git_folder = repository.git_folder(vault) or vault / ".git"
    return git_folder / "vaultline" / "waiting" / str(blob_id(os.fsencode(path)))
