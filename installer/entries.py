"""Our entries in Claude Code's settings, and how to tell them from everyone else's."""

import copy
import json
import re
import shlex
from collections.abc import Iterator
from typing import Any

from vault_core.base import files
from vault_installer import launchers
from vault_installer.client import Version

Settings = dict[str, Any]

EVENTS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "Stop": "stop",
    "PreCompact": "pre_compact",
    "SessionEnd": "session_end",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "SubagentStart": "subagent_start",
}
MATCHERS = {"PostToolUse": "Bash|Read|Edit|MultiEdit|Write|NotebookEdit", "PostToolUseFailure": "Bash"}
# An older Claude Code does not know this event, and would open with a warning about its settings.
STOP_FAILURE_SINCE = (2, 1, 78)
# Lets Claude load the recall command by itself. What that may then run is in its own file.
RECALL_RULE = "Skill(vault:recall)"
TIMEOUT_SECONDS = 10

_NOT_RUNNING = (
    "Vaultline cannot start, so this session gets no note. Install it again, or remove it in /hooks."
)
_OURS = re.compile(r"f=.*/vaultline/hooks/\w+'?; \[ -r ", re.DOTALL)


def script_name(event: str) -> str:
    return EVENTS.get(event, "stop")


def command(event: str) -> str:
    """A line that exits 0 even when the installation is gone. Only a session's start mentions that."""
    path = launchers.shell_word(launchers.hook(script_name(event)))
    warning = "echo " + shlex.quote(json.dumps({"systemMessage": _NOT_RUNNING}))
    return f'f={path}; [ -r "$f" ] && . "$f" || {warning if event == "SessionStart" else ":"}'


def commands(version: Version) -> dict[str, str]:
    events = [*EVENTS, "StopFailure"] if version >= STOP_FAILURE_SINCE else EVENTS
    return {event: command(event) for event in events}


def every_command(settings: Settings) -> Iterator[tuple[str, str]]:
    for event, groups in settings.get("hooks", {}).items():
        for group in groups:
            for hook in group.get("hooks", []):
                yield event, str(hook.get("command", ""))


def ours(settings: Settings) -> list[tuple[str, str]]:
    return [(event, line) for event, line in every_command(settings) if _OURS.match(line)]


def registered(settings: Settings) -> dict[str, str]:
    return dict(ours(settings))


def read_if_valid(path: str) -> Settings | None:
    try:
        settings: Settings = json.loads(files.read_text(path).strip() or "{}")
        ours(settings)  # which fails on the wrong shape
    except (OSError, ValueError, AttributeError, TypeError, RecursionError):
        return None
    return settings


def read_leniently(path: str) -> Settings:
    """Empty for a file that is missing or broken, as Claude Code passes over it too."""
    return read_if_valid(path) or {}


def _keep_only(parent: Settings, key: str, kept: list[Any] | Settings) -> None:
    """A key that held only our entries is removed. One that the user left empty stays."""
    if kept:
        parent[key] = kept
    elif parent.get(key):
        del parent[key]


def _without_our_hooks(groups: list[Settings]) -> Iterator[Settings]:
    for group in groups:
        hooks = group.get("hooks", [])
        others = [hook for hook in hooks if not _OURS.match(str(hook.get("command", "")))]
        if others == hooks:
            yield group
        elif others:
            yield group | {"hooks": others}


def removed(settings: Settings) -> Settings:
    result = copy.deepcopy(settings)
    hooks, permissions = dict(result.get("hooks", {})), dict(result.get("permissions", {}))
    for event in list(hooks):
        _keep_only(hooks, event, list(_without_our_hooks(hooks[event])))
    _keep_only(permissions, "allow", [rule for rule in permissions.get("allow", []) if rule != RECALL_RULE])
    _keep_only(result, "hooks", hooks)
    _keep_only(result, "permissions", permissions)
    return result


def added(settings: Settings, lines: dict[str, str]) -> Settings:
    """The settings with exactly these hooks of ours. Entries that are already right keep their place."""
    result = copy.deepcopy(settings)
    if sorted(ours(settings)) != sorted(lines.items()):
        result |= {"hooks": removed(settings).get("hooks", {})}
        for event, line in lines.items():
            hook = {"type": "command", "command": line, "timeout": TIMEOUT_SECONDS}
            matcher = {"matcher": MATCHERS[event]} if event in MATCHERS else {}
            result["hooks"].setdefault(event, []).append(matcher | {"hooks": [hook]})
    rules = result.setdefault("permissions", {}).setdefault("allow", [])
    if RECALL_RULE not in rules:
        rules.append(RECALL_RULE)
    return result
