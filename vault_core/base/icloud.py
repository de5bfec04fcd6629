"""Files that iCloud has evicted, which are missing but not deleted. Hooks import this.

Before macOS 14, a hidden stub takes the file's place. Since then the file stays, marked as dataless, and
reading it waits for a download or fails with EDEADLK. Dropbox, OneDrive and Google Drive now do the same.
"""

import os

StrPath = str | os.PathLike[str]
_SF_DATALESS = 0x40000000


def stub_path(path: StrPath) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.icloud")


def name_behind(name: str) -> str:
    """The name of the file that a stub stands for. Any other name stays as it is."""
    return name[1:].removesuffix(".icloud") if name[0] == "." and name.endswith(".icloud") else name


def has_stub(path: StrPath) -> bool:
    return os.path.lexists(stub_path(path)) and not os.path.lexists(path)


def is_dataless(path: StrPath) -> bool:
    try:
        return bool(getattr(os.stat(path), "st_flags", 0) & _SF_DATALESS)
    except OSError:
        return False


def is_evicted(path: StrPath) -> bool:
    return has_stub(path) or is_dataless(path)


def exists(path: StrPath) -> bool:
    """On this disk or in the cloud."""
    return os.path.lexists(path) or has_stub(path)


def refuse_stub(path: StrPath) -> None:
    """Fail as newer systems do when they cannot download a file."""
    if has_stub(path):
        import errno

        raise OSError(errno.EDEADLK, "not downloaded", os.fspath(path))
