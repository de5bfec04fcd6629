"""Whole-file reads and writes. Hooks import this."""

import os
import time

from vault_core.base import folders, icloud

StrPath = str | os.PathLike[str]
_EBUSY = 16
# Hooks turn this off, and then take a file or folder that is only in the cloud for missing.
may_download = True


def _is_out_of_reach(path: StrPath) -> bool:
    return not may_download and folders.IS_MACOS and icloud.is_dataless(path)


def read(path: StrPath, limit: int = -1) -> bytes | None:
    """The file's bytes, or None when there is no such file."""
    if _is_out_of_reach(path):
        return None
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None


def decode(data: bytes) -> str:
    """Text as people save it, without its BOM and with LF line ends."""
    return data.decode(errors="replace").removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def is_utf8(data: bytes) -> bool:
    return b"\0" not in data and data.decode(errors="replace").encode() == data


def read_text(path: StrPath, limit: int = -1) -> str:
    return decode(read(path, limit) or b"")


def make_folder(path: StrPath, mode: int = 0o700) -> None:
    os.makedirs(path, mode, exist_ok=True)


def write(path: StrPath, data: bytes, mode: int = 0o600, *, durable: bool = True) -> None:
    """Replace the file in one step, so that a kill or a full disk leaves the old content whole.

    `mode` is for a new file; an existing one keeps its own. Caches pass `durable=False` to skip the fsync.
    """
    icloud.refuse_stub(path)
    folder = os.path.dirname(path)
    make_folder(folder, 0o700 if mode == 0o600 else 0o777)
    scratch = os.path.join(folder, f".vaultline-{os.getpid()}-{os.urandom(4).hex()}.tmp")
    try:
        with open(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if os.path.exists(path):
                os.fchmod(file.fileno(), os.stat(path).st_mode & 0o777)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _put_in_place(scratch, path, data)
    except BaseException as error:
        if isinstance(error, OSError):
            error.filename = path  # a full disk names no file, and other errors name the scratch one
        remove(scratch)
        raise


def _put_in_place(scratch: str, path: StrPath, data: bytes) -> None:
    try:
        os.replace(scratch, path)
    except OSError as error:
        if error.errno != _EBUSY:
            raise
        # A file that is mounted by itself, as into a container, can only be written over.
        with open(path, "r+b") as file:
            file.write(b" " * (len(data) - file.seek(0, os.SEEK_END)))  # so that a full disk fails here
            file.seek(0)
            file.write(data)
            file.truncate()
        remove(scratch)


def write_cache(path: StrPath, data: bytes) -> None:
    """The cache's own folder is made first, as only the last folder of a path gets the private mode."""
    make_folder(folders.cache())
    write(path, data, durable=False)


def remove(path: StrPath) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        pass


def remove_unfinished(folder: StrPath, older_than: float = 0) -> None:
    """Clear away what `write` left there when it was killed."""
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        path = os.path.join(folder, name)
        try:
            if name.startswith(".vaultline-") and os.stat(path).st_mtime <= time.time() - older_than:
                os.unlink(path)
        except FileNotFoundError:
            pass  # its writer has just finished


def names(folder: StrPath) -> list[str]:
    """The folder's entries in order, without hidden ones such as unfinished writes."""
    if _is_out_of_reach(folder):
        return []
    try:
        return sorted(composed(name) for name in os.listdir(folder) if not name.startswith("."))
    except (FileNotFoundError, NotADirectoryError):
        return []


def composed(name: str) -> str:
    """A listed name as git spells it. macOS may list "é" as "e" and an accent, and opens either spelling."""
    if name.isascii() or not folders.IS_MACOS:
        return name
    import unicodedata

    return unicodedata.normalize("NFC", name)


def is_empty(folder: StrPath) -> bool:
    """What Finder leaves in any folder that it has shown does not count."""
    return all(name == ".DS_Store" or name.startswith("._") for name in os.listdir(folder))


def size(path: StrPath) -> int:
    try:
        return os.stat(path).st_size
    except OSError:
        return 0


def modified(path: StrPath) -> float:
    """When it was last written; 0 if it is missing."""
    try:
        return os.stat(path).st_mtime
    except OSError:
        return 0


def stamp(path: StrPath) -> str:
    """A value that changes when the file or folder does; empty when it is missing."""
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return ""


def stamp_of(info: os.stat_result) -> str:
    return f"{info.st_mtime_ns}:{info.st_ctime_ns}:{info.st_size}"


def wait_until_gone(path: StrPath, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while os.path.exists(path):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True
