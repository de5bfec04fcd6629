"""What is cached of a project's lessons, and the record of what each session was given. Hooks import this.

If the cache is deleted in mid-session, hints and a subagent's rules are missing until the next start or
compaction.
"""

import os

from vault_core.base import files, folders, quickjson
from vault_core.state import session_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vault_core.scope.resolve import Scope

    Fields = dict[str, Any]

VERSION = 1
OPENING, FIXES, REASONS = "opening", "fixes", "reasons"
HISTORY = "(history, not instructions)"


def path(key: str, part: str) -> str:
    return folders.cache("lessons", part, key)


def load(key: str, part: str) -> "Fields":
    fields = quickjson.load(path(key, part))
    return fields if fields.get("version") == VERSION else {}


def stamp(paths: "list[str]") -> str:
    return " ".join(map(files.stamp, paths))


def is_unchanged(item: "Fields") -> bool:
    """Nothing is given from a file that has since been edited or deleted."""
    return bool(item["stamp"] == files.stamp(item["path"]))


class Listener:
    """The session that is being told something, with its project and the team that may read its note."""

    def __init__(self, session_id: str, cwd: str, scope: "Scope | None" = None) -> None:
        """A start passes its `scope`, which is newer than the record of a session that has had no turn."""
        self.session_id, record = session_id, session_files.peek(session_id)
        self.folder: str = record.get("folder", cwd)
        if record.get("project") and (record.get("bound") or scope is None):
            self.key: str = record["project"]
            self.team = session_files.team_of(record)
        else:
            from vault_core.scope import resolve

            scope = scope or resolve.Scope(cwd)
            self.key, self.team = scope.key, scope.vault if scope.shared else ""

    def may_see(self, item: "Fields") -> bool:
        return not self.team or item["readers"] in ("*", self.team)

    def given(self) -> "list[list[str]]":
        return given_to(self.key, self.session_id)

    def note(self, entries: "list[tuple[str, str, str]]") -> None:
        """Each is a kind, an id and the line that was given, of which only the length is kept."""
        file = given_path(self.key, self.session_id)
        files.make_folder(os.path.dirname(file))
        with open(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as log:
            log.write(
                "".join(f"{kind} {id} {len(line)} {os.getpid()}\n" for kind, id, line in entries).encode()
            )


def given_path(key: str, session_id: str = "") -> str:
    return folders.state("lessons", "given", key, session_id)


def totals(key: str) -> dict[str, int]:
    """What the project's recent sessions were given. A token is taken to be four characters."""
    sessions = [given_to(key, session_id) for session_id in files.names(given_path(key))]
    kinds = [entry[0] for given in sessions for entry in given]
    return {
        "sessions": len(sessions),
        "rules": kinds.count("rule"),
        "fixes": kinds.count("fix") + kinds.count("frequent"),
        "reasons": kinds.count("reason"),
        "tokens": sum(int(entry[2]) for given in sessions for entry in given) // 4,
    }


def given_to(key: str, session_id: str) -> "list[list[str]]":
    """The kind, id and length of each line, and the process that gave it."""
    entries = (line.split() for line in files.read_text(given_path(key, session_id)).splitlines())
    return [entry for entry in entries if len(entry) == 4 and entry[2].isdigit()]
