"""Writes the /vault: commands from the templates in slash/.

A template's `allowed-tools` last for its own turn. They cover only what reads, previews or saves: a flag that
answers a question, such as --yes or --share, is left to Claude Code's permission prompt.

Claude Code cannot match a rule with parentheses in its path, so with such an XDG_DATA_HOME every command
prompts. With Claude Code 2.1.77 /vault:save prompts too, and with 2.0.30 they all do.
"""

import contextlib
import json
import os
from pathlib import Path

from vault_core.base import files, folders
from vault_installer import launchers

TEMPLATES = Path(__file__).with_name("slash")
_SIGNATURE = "# Written by `vaultline install`. Delete this line to keep your own version."


def folder() -> str:
    return folders.claude("commands", "vault")


def _render(template: str) -> bytes:
    _, header, body = template.split("---\n", 2)
    for name in ("vaultline", "recall"):
        word = launchers.shell_word(launchers.program(name))
        # The header's rules stand in double-quoted YAML.
        header = header.replace(f"<{name}>", json.dumps(word, ensure_ascii=False)[1:-1])
        body = body.replace(f"<{name}>", word)
    return os.fsencode(f"---\n{_SIGNATURE}\n{header}---\n{body}")


def _wanted() -> dict[str, bytes]:
    return {path.name: _render(files.read_text(path)) for path in sorted(TEMPLATES.glob("*.md"))}


def _is_ours(name: str) -> bool:
    return _SIGNATURE in files.read_text(os.path.join(folder(), name))


def users_own() -> list[str]:
    """Files that have one of our names, and that the user wrote or took over."""
    return [name for name in files.names(folder()) if (TEMPLATES / name).exists() and not _is_ours(name)]


def _outdated() -> dict[str, bytes]:
    kept = users_own()
    return {
        name: content
        for name, content in _wanted().items()
        if name not in kept and files.read(os.path.join(folder(), name)) != content
    }


def are_current() -> bool:
    return not _outdated()


def write() -> None:
    for name, content in _outdated().items():
        files.write(os.path.join(folder(), name), content, 0o644)
    for name in files.names(folder()):
        if _is_ours(name) and not (TEMPLATES / name).exists():
            files.remove(os.path.join(folder(), name))


def remove() -> bool:
    """Remove our files, and say whether there were any."""
    ours = [name for name in files.names(folder()) if _is_ours(name)]
    for name in ours:
        files.remove(os.path.join(folder(), name))
    if ours:
        with contextlib.suppress(OSError):  # A folder that holds anything else stays.
            os.rmdir(folder())
            os.rmdir(os.path.dirname(folder()))
    return bool(ours)
