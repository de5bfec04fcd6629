"""Where Vaultline and Claude Code keep things. Hooks import this, so paths are plain strings."""

import os
import sys

IS_MACOS = sys.platform == "darwin"


def home() -> str:
    return os.path.expanduser("~")


def _xdg(variable: str, default: str, parts: tuple[str, ...]) -> str:
    base = os.environ.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.join(home(), default), "vaultline", *parts)


def config(*parts: str) -> str:
    return _xdg("XDG_CONFIG_HOME", ".config", parts)


def state(*parts: str) -> str:
    """What cannot be rebuilt: consent, the queue, what is off the record."""
    return _xdg("XDG_STATE_HOME", ".local/state", parts)


def cache(*parts: str) -> str:
    """What may be deleted at any time."""
    return _xdg("XDG_CACHE_HOME", ".cache", parts)


def data(*parts: str) -> str:
    return _xdg("XDG_DATA_HOME", ".local/share", parts)


def claude(*parts: str) -> str:
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(home(), ".claude"), *parts)


def private_vault() -> str:
    return os.path.realpath(os.path.join(home(), "vault"))


def name_for(path: str) -> str:
    """A file name that stands for a path: its last part and an FNV-1a hash (hashlib is slow to import)."""
    value = 0xCBF29CE484222325
    for byte in os.fsencode(path):
        value = (value ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return f"{os.path.basename(path)[:40]}-{value:016x}"


def is_within(path: str, folder: str) -> bool:
    if IS_MACOS:  # whose disks ignore letter case, unless they were formatted not to
        path, folder = path.lower(), folder.lower()
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def upwards(folder: str, last: str = "/") -> list[str]:
    """The folder and its parents, nearest first, ending at `last`."""
    found = [folder]
    while found[-1] != last and (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found


def identity(folder: str) -> object:
    """Equal for all spellings of one folder: other letter case, a link, a second mount."""
    try:
        info = os.stat(folder)
    except OSError:
        return folder
    return info.st_dev, info.st_ino


def is_same(first: str, second: str) -> bool:
    return first == second or identity(first) == identity(second)


def is_inside(path: str, folder: str) -> bool:
    """Like `is_within`, however either is spelled."""
    return is_within(path, folder) or identity(folder) in map(identity, upwards(path))


def overlap(first: str, second: str) -> bool:
    return is_inside(first, second) or is_inside(second, first)


def with_tilde(path: str) -> str:
    """The path as people write it."""
    for base in (home(), os.path.realpath(home())):
        if base != "/" and is_within(path, base):
            return "~" + path[len(base) :]
    return path
