"""Where Claude Code keeps a project's memory, and whether we may write there."""

import os
import string
import struct
from pathlib import Path
from typing import Any

from vault_core.base import folders, quickjson
from vault_core.scope import checkout
from vault_core.state import registry

_MAX_SLUG = 200
_DIGITS = string.digits + string.ascii_lowercase


def slug(path: str) -> str:
    """Claude Code's name for a folder. It counts in UTF-16 units, as JavaScript does."""
    data = path.encode("utf-16-le", "surrogatepass")
    units = [unit for (unit,) in struct.iter_unpack("<H", data)]
    name = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(name) <= _MAX_SLUG:
        return name
    code = 0
    for unit in units:
        code = (31 * code + unit) % 2**32
    code, suffix = min(code, 2**32 - code), ""
    while code or not suffix:
        code, digit = divmod(code, len(_DIGITS))
        suffix = _DIGITS[digit] + suffix
    return f"{name[:_MAX_SLUG]}-{suffix}"


def roots(main: str) -> list[str]:
    """The folders that Claude Code names this repository's memory after.

    For a worktree of a bare repository or of a submodule, that is the git folder itself.
    """
    git_folders = {checkout.find(main).git_dir, *map(str, Path(main).glob(".*/"))} - {"", f"{main}/.git"}
    shared = (
        path for path in git_folders if os.path.isdir(f"{path}/worktrees") and os.path.isfile(f"{path}/HEAD")
    )
    return [main, *sorted(shared)]


def _settings(*project_folders: str) -> dict[str, Any]:
    """The user's, then each folder's shared and local ones. The last wins."""
    paths = [folders.claude("settings.json")]
    paths += [
        f"{folder}/.claude/settings{kind}.json" for folder in project_folders for kind in ("", ".local")
    ]
    return {
        key: value for path in filter(os.path.isfile, paths) for key, value in quickjson.load(path).items()
    }


def _configured(settings: dict[str, Any]) -> str:
    value = settings.get("autoMemoryDirectory")
    return os.path.expanduser(value) if isinstance(value, str) and value.isprintable() else ""


def _in_use(main: str, *launched: str) -> str:
    """A relative path stays so, as nothing says what it is relative to."""
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME") or slug(main)
    folder = _configured(_settings(main, *launched)) or folders.claude("projects", name, "memory")
    return os.path.realpath(folder) if os.path.isabs(folder) else folder


def candidates(main: str, *launched: str) -> list[str]:
    """Wherever we may have written for this checkout."""
    default = os.path.realpath(folders.claude("projects", slug(main), "memory"))
    return [folder for folder in dict.fromkeys((default, _in_use(main, *launched))) if os.path.isabs(folder)]


def writable(key: str, main: str, *launched: str) -> str:
    """The checkout's memory folder; empty if memory is off, or the folder is not this project's alone."""
    settings, folder = _settings(main, *launched), _in_use(main, *launched)
    is_disabled = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower() in ("1", "true", "yes", "on")
    if is_disabled or settings.get("autoMemoryEnabled") is False or not os.path.isabs(folder):
        return ""
    if _configured(settings):
        for_everyone = _configured(_settings())
        # A project's settings may be a stranger's, and must not lead decisions into anything committed.
        in_code = checkout.find(folder).git_dir or folders.is_within(folder, main)
        if in_code or (for_everyone and os.path.realpath(for_everyone) == folder):
            return ""
    entries = registry.load()["projects"]
    others = (path for other, entry in entries.items() if other != key for path in entry["paths"])
    if entries[key]["subfolder"] or any(_in_use(path) == folder for path in others):
        return ""
    return folder
