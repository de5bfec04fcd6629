"""A plugin folder that carries our hooks when settings.json cannot be written. It needs no setting."""

import contextlib
import json
import os
import shutil

from vault_core.base import files, folders
from vault_installer import entries

NAME = "vaultline-hooks"
ID = f"{NAME}@skills-dir"  # as `enabledPlugins` names it
_SETTINGS = '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"'
_EXIT_IF_FOUND = " && exit; "


def folder() -> str:
    return folders.claude("skills", NAME)


def _hooks_path() -> str:
    return os.path.join(folder(), "hooks", "hooks.json")


def _manifest_path() -> str:
    return os.path.join(folder(), ".claude-plugin", "plugin.json")


def _script(event: str) -> str:
    return f"vaultline/hooks/{entries.script_name(event)}"


def needed(lines: dict[str, str]) -> dict[str, str]:
    """Those of the lines whose script settings.json does not name."""
    settings = files.read_text(folders.claude("settings.json"))
    return {event: line for event, line in lines.items() if _script(event) not in settings}


def write(lines: dict[str, str]) -> None:
    """Claude Code would run a hook twice if the settings gained it later, so each line looks there first."""
    guarded = {
        event: f"grep -qsF {_script(event)} {_SETTINGS}{_EXIT_IF_FOUND}{line}"
        for event, line in lines.items()
    }
    hooks = {"hooks": entries.added({}, guarded)["hooks"]}
    manifest = {"name": NAME, "description": "Vaultline's hooks. `vaultline uninstall` removes them."}
    for path, content in ((_hooks_path(), hooks), (_manifest_path(), manifest)):
        files.write(path, json.dumps(content, indent=2).encode() + b"\n", 0o644)


def lines() -> dict[str, str]:
    """The command that it runs for each event."""
    if not os.path.exists(_manifest_path()):
        return {}
    commands = entries.every_command(entries.read_leniently(_hooks_path()))
    return needed({event: line.partition(_EXIT_IF_FOUND)[2] for event, line in commands})


def remove() -> bool:
    """Say whether it was there."""
    if not os.path.lexists(folder()):
        return False
    shutil.rmtree(folder())
    with contextlib.suppress(OSError):  # It holds the user's own skills.
        os.rmdir(os.path.dirname(folder()))
    return True
