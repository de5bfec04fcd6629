"""Notes that wait to be published, kept out of reach of the user's own git.

Git is told to ignore the waiting folder, which stops `add -A` and `stash -u`. The folder is also an empty
repository of its own, which stops `clean -x` and `stash -a`. Call all that writes under the queue lock.
"""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from vault_core.base import files, quickjson
from vault_core.notes import layout
from vault_core.sync import program, repository
from vault_core.sync.record import SEEN, Record, blob_id, save_json


@dataclass
class Origin:
    """What a waiting copy was made from."""

    id: str = ""  # Tells this copy from an earlier one of the same file.
    committed: list[str] = field(default_factory=list)  # The blobs that it may replace on the remote.
    on_disk: str | None = None  # What the file at the final path held, which the copy has taken over.


def origin(vault: Path, path: str) -> Origin | None:
    """None when the path has no waiting copy."""
    if layout.current_path(vault, path) == path:
        return None
    return Origin(**quickjson.load(_origin_file(vault, path)))


def write(vault: Path, path: str, data: bytes) -> None:
    prepare(vault, path)
    layout.write(vault, layout.unpublished_path(path), data)


def prepare(vault: Path, path: str) -> None:
    """Get ready for a waiting copy of the path."""
    waiting = layout.unpublished_path(path)
    if waiting == path or not repository.git_folder(vault):
        return
    _protect(vault, layout.inside(vault, "/".join(waiting.split("/")[:3])))
    if not os.path.lexists(vault / waiting):
        found = Origin(os.urandom(8).hex(), _committed(vault, path), blob_id(files.read(vault / path)))
        save_json(_origin_file(vault, path), found)


def remove(vault: Path, path: str) -> None:
    if (waiting := layout.unpublished_path(path)) != path:
        files.remove(layout.inside(vault, waiting))
        files.remove(_origin_file(vault, path))


def tidy(vault: Path) -> None:
    """Remove the waiting copies that have arrived in the checkout, and the folders that this empties."""
    git_folder = repository.git_folder(vault)
    folders = list(vault.glob(f"chats/*/{layout.UNPUBLISHED}"))
    if not git_folder or not folders:
        return
    for path, delivery in Record.load(git_folder).delivered.items():
        found = origin(vault, path)
        if delivery.arrived and found and found.id == delivery.waiting_id:
            content = files.read(vault / layout.unpublished_path(path))
            if blob_id(content) == delivery.versions[-1]:
                remove(vault, path)
    for folder in folders:
        if folder.resolve() == vault.resolve() / folder.relative_to(vault) and _is_empty(folder):
            shutil.rmtree(folder)


def _is_empty(folder: Path) -> bool:
    """A `.git` with commits is not one of ours."""
    if not folder.is_dir() or files.names(folder / ".git" / "refs" / "heads"):
        return False
    return all(item.name == ".git" or _is_empty(item) for item in folder.iterdir())


def _protect(vault: Path, folder: Path) -> None:
    repository.exclude(vault, f"/chats/*/{layout.UNPUBLISHED}/")
    if not all((folder / ".git" / name).exists() for name in ("HEAD", "refs", "objects")):
        files.make_folder(folder, 0o777)
        for name in ("HEAD.lock", "config.lock"):  # Left by a kill in the next step.
            files.remove(folder / ".git" / name)
        program.git(folder, "init", "-q", "--template=")


def _committed(vault: Path, path: str) -> list[str]:
    """The path's blob in HEAD, and the one before that if HEAD has commits that the remote lacks."""
    if not (latest := program.ask(vault, "rev-parse", "--verify", f"HEAD:{path}")):
        return []
    shared = program.ask(vault, "merge-base", "HEAD", SEEN)
    earlier = shared and program.ask(vault, "rev-parse", "--verify", f"{shared}:{path}")
    return [latest, earlier] if earlier else [latest]


def _origin_file(vault: Path, path: str) -> Path:
    git_folder = repository.git_folder(vault) or vault / ".git"
    return git_folder / "vaultline" / "waiting" / f"{blob_id(os.fsencode(path))}.json"
