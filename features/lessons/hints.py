"""The one hint, if any, for an error or a file. Hooks import this."""

import os

from vault_core.base import files, folders, quickjson
from vault_features.lessons import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vault_features.lessons.cache import Fields, Listener

MOST_HINTS, MOST_REASONS = 6, 3  # in a session. Reasons must leave room for fixes


def for_output(listener: "Listener", output: str, *, is_prompt: bool = False) -> str:
    """`output` only selects a fix. None of it is repeated."""
    if not output or not (known := cache.load(listener.key, cache.FIXES)):
        return ""
    from vault_features.lessons import matching

    text = matching.Output(output, quotes_count=is_prompt)
    answered: list[str] = []  # an error gets one fix, however many signatures fit it
    for fix in known["fixes"]:
        error = fix["error"]
        if listener.may_see(fix) and text.shows(error) and not any(error in other for other in answered):
            if hint := _give(listener, "fix", fix):
                return hint
            answered.append(error)
    return ""


def for_file(listener: "Listener", path: str) -> str:
    text = files.read(cache.path(listener.key, cache.REASONS)) or b""
    start, label = 0, f"\n{os.path.basename(path)}\t".encode(errors="replace")
    while (start := text.find(label, start)) >= 0:
        start += len(label)
        reason = quickjson.parse(text[start : text.find(b"\n", start)].decode())
        is_own = reason["session_id"] == listener.session_id
        if _is_at(path, reason["file"], listener.folder) and listener.may_see(reason) and not is_own:
            return _give(listener, "reason", reason)
    return ""


def _is_at(path: str, file: str, folder: str) -> bool:
    """Whether this is that file of the project, in the session's checkout or in a worktree inside it."""
    root = path.removesuffix(f"/{file}")
    if root == path:
        return False
    if folders.is_inside(folder, root):
        return os.path.exists(f"{root}/.git") or folders.is_same(folder, root)
    return os.path.isfile(f"{root}/.git") and "/worktrees/" in root and folders.is_inside(root, folder)


def _give(listener: "Listener", kind: str, item: "Fields") -> str:
    """Hooks of parallel calls may race, so each adds its hint to the record and then sees who was first."""
    if not cache.is_unchanged(item) or item["settings"] != files.stamp(folders.config("config.toml")):
        return ""
    if not _has_room(listener.given(), kind, item["id"]):
        return ""
    listener.note([(kind, item["id"], item["line"])])
    given = listener.given()
    own = given.index([kind, item["id"], str(len(item["line"])), str(os.getpid())])
    return item["line"] if _has_room(given[:own], kind, item["id"]) else ""


def _has_room(given: "list[list[str]]", kind: str, hint_id: str) -> bool:
    kinds = [entry[0] for entry in given]
    if any(entry[1] == hint_id for entry in given):
        return False
    if kind == "reason" and kinds.count(kind) >= MOST_REASONS:
        return False
    return kinds.count("fix") + kinds.count("reason") < MOST_HINTS
