"""What a call of an MCP tool does. Servers share no schema, so its name and arguments have to tell."""

import os
from functools import lru_cache

from vault_core.redact.pattern import Pattern
from vault_core.transcript.records import string

PREFIX = "mcp__"

_WORD = Pattern(r"[A-Z]?[a-z]+")
_CHANGES = frozenset(
    (
        "write", "edit", "editor", "replace", "insert", "create", "patch", "apply", "append", "update",
        "modify", "save", "move", "rename", "copy", "delete", "remove", "format", "reformat", "push",
    )
)  # fmt: skip
_CHANGES_NO_FILE = frozenset(
    ("get", "read", "list", "find", "search", "view", "open", "preview", "check", "directory", "screenshot")
)
_SHELLS = frozenset(("bash", "shell", "terminal", "command", "process"))
_PATH_KEYS = frozenset(
    (
        "path", "paths", "file", "files", "filepath", "filename", "relativepath", "absolutepath",
        "pathinproject", "targetfile", "targetfilepath", "notebookpath", "destination", "destinationpath",
        "newpath", "edits",
    )
)  # fmt: skip
_MOVED_FROM = frozenset(("source", "sourcepath", "oldpath"))
_PATCHED = Pattern(r"(?m)^(?:\*\*\* (?:Add|Update|Delete) File: |\+\+\+ b/)([^\t\n]+)")
# The paths of these servers, and of calls with these arguments, are not on this disk.
_REMOTE_SERVER = Pattern(r"github|gitlab|obsidian|notion|drive|dropbox|memory|ssh|remote|docker|kube")
_REMOTE_KEYS = ("repo", "project_id", "bucket", "url", "host")
_MOST_PATHS = 50
_REPOSITORY_KEYS = ("repo_path", "repoPath", "directory", "path", "cwd")
_HASH = Pattern(r"(?i)(?:hash|sha|commit(?:ted)?|id)\W{1,4}([0-9a-f]{7,64})\b")


@lru_cache(maxsize=256)
def _words(tool: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.regex.findall(tool.rpartition("__")[2]))


def is_remote(tool: str, given: dict[str, object]) -> bool:
    server = tool.rpartition("__")[0].lower()
    return bool(_REMOTE_SERVER.regex.search(server)) or any(key in given for key in _REMOTE_KEYS)


def is_shell(tool: str, given: dict[str, object]) -> bool:
    return bool(string(given, "command") and _words(tool) & _SHELLS) and not is_remote(tool, given)


def git_command(tool: str, given: dict[str, object]) -> str:
    """The shell command that would make the same commit or push. It is only read, like any other."""
    words = _words(tool)
    if "git" not in tool.lower() or is_remote(tool, given) or words & _CHANGES_NO_FILE or _only_looks(given):
        return ""
    if "commit" in words and string(given, "action") in ("", "commit") and string(given, "message"):
        amend = " --amend" if given.get("amend") else ""
        return f"git commit{amend} -F - <<'END_OF_MESSAGE'\n{given['message']}\nEND_OF_MESSAGE"
    return "git push" if words - {"git"} == {"push"} else ""


def repository(given: dict[str, object]) -> str:
    return _with_home(next(filter(None, (string(given, key) for key in _REPOSITORY_KEYS)), ""))


def commit_in(tool: str, output: str) -> str:
    """The hash that a commit tool reports, in words or in JSON."""
    found = tool.startswith(PREFIX) and "commit" in _words(tool) and _HASH.regex.search(output[:2000])
    return found[1] if found else ""


def _only_looks(given: dict[str, object]) -> bool:
    return bool(given.get("dryRun") or given.get("dry_run") or given.get("command") == "view")


def changed_files(tool: str, given: dict[str, object]) -> list[str]:
    words = _words(tool)
    if _only_looks(given) or not words & _CHANGES or words & _CHANGES_NO_FILE:
        return []
    keys = _PATH_KEYS | _MOVED_FROM if words & {"move", "rename"} else _PATH_KEYS
    paths = _paths_in(given, keys) or _PATCHED.regex.findall(string(given, "patch") or string(given, "diff"))
    folder = string(given, "projectPath")
    return [os.path.join(folder, _with_home(path)) for path in dict.fromkeys(paths[:_MOST_PATHS]) if path]


def _paths_in(given: dict[str, object], keys: frozenset[str]) -> list[str]:
    """A value is a path, or a list of paths or of edits that each name one."""
    found = []
    for key, value in given.items():
        if key.replace("_", "").lower() in keys:
            for entry in value if isinstance(value, list) else [value]:
                found.append(string(entry) or string(entry, "path") or string(entry, "file_path"))
    return [path.removeprefix("file://") for path in found if path and path.isprintable()]


def reports_failure(tool: str, output: str) -> bool:
    """Some servers say so only in words."""
    return tool.startswith(PREFIX) and output.startswith("Error")


def project_opened(tool: str, given: dict[str, object]) -> str:
    """The folder that a server's relative paths start from after this call, if it sets one."""
    folder = _with_home(string(given, "project")) if tool.endswith("__activate_project") else ""
    return folder if os.path.isabs(folder) else ""


def _with_home(path: str) -> str:
    return os.path.expanduser(path) if path.startswith("~/") else path
