"""Replacing one file of the work tree without losing an edit, and without leaving the vault."""

import hashlib
import os
import stat
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dulwich.index import validate_path, validate_path_element_hfs, validate_path_element_ntfs

from vault_core.base import files, icloud, posix
from vault_core.notes import layout
from vault_core.sync import conflicts

_LONGEST_PATH, _LONGEST_NAME = 700, 230  # bytes


def is_safe(path: str) -> bool:
    """False for `..`, an absolute path, and each spelling of `.git` that some file system accepts."""
    name = os.fsencode(path).decode(errors="replace").encode()
    validators = (validate_path_element_ntfs, validate_path_element_hfs)
    return "\0" not in path and all(validate_path(name, validator) for validator in validators)


def fits(path: str) -> bool:
    """Whether every common file system can hold the path, and a conflict copy of it."""
    if layout.final_path(path) != path:
        return False  # That place is kept for notes that wait on this machine.
    name = os.fsencode(path)
    is_utf8 = name.decode(errors="replace") == path
    return is_utf8 and len(name) <= _LONGEST_PATH and max(map(len, name.split(b"/"))) <= _LONGEST_NAME


def kind(file: Path) -> int:
    """The file's type bits, without following a link; 0 when there is nothing."""
    try:
        return stat.S_IFMT(file.lstat().st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return 0


def parents(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:count]) for count in range(1, len(parts))]


def obstacle(vault: Path, path: str) -> str | None:
    """The first of the path's parents that is a link or a file."""
    return next((parent for parent in parents(path) if kind(vault / parent) not in (0, stat.S_IFDIR)), None)


def files_under(vault: Path, path: str) -> set[str]:
    if kind(vault / path) != stat.S_IFDIR:
        return set()
    return {str(item.relative_to(vault)) for item in (vault / path).rglob("*") if kind(item) != stat.S_IFDIR}


def spelling_on_disk(vault: Path, path: str) -> str:
    """Another path, if the disk ignores letter case or the form of accents and that file is in the place."""

    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    folder, name = os.path.split(path)
    if not kind(vault / path) or name in (names := files.names(vault / folder)):
        return path
    return os.path.join(folder, next((other for other in names if folded(other) == folded(name)), name))


def content(file: Path) -> bytes | None:
    """What git would store: for a link that is its target's name, never the target's content."""
    icloud.refuse_stub(file)
    found = kind(file)
    if found == stat.S_IFLNK:
        return os.fsencode(os.readlink(file))
    return files.read(file) if found == stat.S_IFREG else None


def put(vault: Path, path: str, data: bytes | None, mode: int, is_expected: Callable[[bytes], bool]) -> None:
    """Write or delete the file. Safe to repeat after a kill.

    Editors take no lock, so no check beforehand is enough. The old file is taken out in the same step that
    puts the new one in, and examined afterwards. If it is not as expected, it becomes a conflict copy.
    """
    file = vault / path
    aside = file.with_name(f".vaultline-{hashlib.sha1(os.fsencode(path)).hexdigest()[:12]}.tmp")

    def clear_aside() -> None:
        if (found := content(aside)) is None:
            return
        if (data or b"").startswith(found) or is_expected(found):
            aside.unlink()
        else:
            aside.replace(vault / conflicts.copy_name(path, found))

    clear_aside()
    if data is None:
        if content(file) is not None:
            file.rename(aside)
    else:
        file.parent.mkdir(parents=True, exist_ok=True)
        if kind(file) == stat.S_IFDIR:
            for empty in (*sorted(file.rglob("*"), reverse=True), file):
                empty.rmdir()
        permissions = 0o777 if mode & 0o100 else 0o666
        with open(os.open(aside, os.O_WRONLY | os.O_CREAT | os.O_EXCL, permissions), "wb") as output:
            output.write(data)
        _swap_in(aside, file, is_expected)
    clear_aside()
    if data is None:
        with suppress(OSError):
            os.removedirs(file.parent)  # Those that are empty, which the vault itself is not.


def _swap_in(new: Path, file: Path, is_expected: Callable[[bytes], bool]) -> None:
    if (found := content(file)) is not None:
        try:
            posix.swap(str(new), str(file))
            return
        except OSError:  # NFS and FAT cannot.
            if not is_expected(found):
                file.replace(conflicts.copy_name(str(file), found))
    new.replace(file)
