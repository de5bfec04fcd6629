"""Where things are in a vault, and access to its files that cannot be led outside it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from vault_core.base import files, icloud
from vault_core.base.errors import VaultlineError, explain

IMPORTED = "imported"
UNPUBLISHED = "unpublished"


class Project(NamedTuple):
    """One project's place in one vault. Paths are relative to the vault."""

    vault: Path
    name: str

    @property
    def notes(self) -> str:
        return f"chats/{self.name}"

    @property
    def page(self) -> str:
        return f"projects/{self.name}.md"


def unpublished_path(path: str) -> str:
    """Where a file of `chats/<project>/` waits until it is published. Any other file waits in its place."""
    parts = final_path(path).split("/", 2)
    return "/".join([*parts[:2], UNPUBLISHED, parts[2]]) if parts[0] == "chats" and parts[2:] else path


def final_path(path: str) -> str:
    """The path that a file has in git."""
    parts = path.split("/", 3)
    is_waiting = parts[0] == "chats" and len(parts) == 4 and parts[2] == UNPUBLISHED
    return "/".join([*parts[:2], parts[3]]) if is_waiting else path


def current_path(vault: Path, path: str) -> str:
    """Where the file's latest version is."""
    waiting = unpublished_path(path)
    return waiting if icloud.exists(vault / waiting) else final_path(path)


def inside(vault: Path, path: str) -> Path:
    """The file's place, refused if a link or `..` would lead elsewhere."""
    target = vault / path
    if os.path.realpath(target) != os.path.join(os.path.realpath(vault), path):
        raise VaultlineError(f"{target} is reached through a link", "replace the link with a plain folder")
    return target


def read(vault: Path, path: str, limit: int) -> bytes | None:
    target = inside(vault, path)
    icloud.refuse_stub(target)
    if files.size(target) > limit:
        raise VaultlineError(f"{target} is larger than {limit >> 20} MB", "shorten it or move it elsewhere")
    return files.read(target)


def read_text(vault: Path, path: str, limit: int) -> str:
    return text_to_rewrite(vault, path, read(vault, path, limit) or b"")


def text_to_rewrite(vault: Path, path: str, data: bytes) -> str:
    """A file in another encoding is refused, so that it is neither shown nor saved garbled."""
    if not files.is_utf8(data):
        raise VaultlineError(f"{vault / path} is not UTF-8", "save it as UTF-8")
    return files.decode(data)


def fault(error: VaultlineError | OSError) -> str:
    """Why a file was not read, and what to do about it."""
    cause = explain(error)
    return f"{cause} ({cause.hint})" if cause.hint else str(cause)


def write(vault: Path, path: str, data: bytes) -> None:
    files.write(inside(vault, path), data, 0o666)


def remove(vault: Path, path: str) -> None:
    """Removing a stub deletes its file in iCloud."""
    target = inside(vault, path)
    files.remove(target)
    files.remove(icloud.stub_path(target))


def remove_empty_folders(project: Project) -> None:
    for folder in (project.vault / project.notes / IMPORTED, project.vault / project.notes):
        if folder.is_dir() and files.is_empty(folder):
            for leftover in folder.iterdir():
                files.remove(leftover)
            folder.rmdir()


def markdown_files(vault: Path, folder: str = "", *, skip: str = "") -> Iterator[tuple[str, str]]:
    """The path and stamp of each markdown file below a folder. Links and hidden names are passed over.

    A file that iCloud has evicted is listed, though it may not be readable.
    """
    try:
        # By descriptor, so that the kernel does not walk the whole path again for each file.
        descriptor = os.open(inside(vault, folder) if folder else vault, os.O_RDONLY | os.O_DIRECTORY)
    except (OSError, VaultlineError):
        return
    try:
        yield from _markdown_files_in(descriptor, vault, folder and folder + "/", skip)
    finally:
        os.close(descriptor)


def _markdown_files_in(descriptor: int, vault: Path, prefix: str, skip: str) -> Iterator[tuple[str, str]]:
    for entry in list(os.scandir(descriptor)):
        name = entry.name
        if name[0] == "." or not name.isascii():
            name = files.composed(icloud.name_behind(name))
        if name[0] == "." or not name.isprintable():
            continue
        if entry.is_dir(follow_symlinks=False):
            if name != skip:
                yield from markdown_files(vault, prefix + name, skip=skip)
        elif name[-3:].lower() == ".md" and entry.is_file(follow_symlinks=False):
            try:
                yield prefix + name, files.stamp_of(entry.stat())
            except FileNotFoundError:
                continue
