"""One session is one note. This says which files are versions of the same note, and which of them counts."""

from collections.abc import Iterable

from vault_core.base import copies
from vault_core.notes import layout


def is_waiting(path: str) -> bool:
    return f"/{layout.UNPUBLISHED}/" in path and layout.final_path(path) != path


def is_conflict_copy(path: str) -> bool:
    return copies.is_conflict_copy(path[:-3])


def without_superseded(stamps: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A listing of files, less each published file whose next version waits to be published."""
    found = dict(stamps)
    for path in list(filter(is_waiting, found)):
        found.pop(layout.final_path(path), None)
    return found


def original(path: str) -> str:
    """The file of which this one may be a copy, going by its name."""
    return copies.possible_original(layout.final_path(path)[:-3]) + path[-3:]


def identity(path: str, session_id: str, title: str, date: str) -> str:
    """What a note's versions have in common. "Plan 2.md" may be a note of its own, so titles must agree."""
    return session_id or "\n".join([original(path)[:-3], title, date])


def precedence(path: str, session_id: str, updated: float) -> tuple[bool, bool, bool, float, int, str]:
    """Of a note's versions, the one that sorts first is the note."""
    has_our_name = bool(session_id) and path.endswith((f"-{session_id[:8]}.md", f"-{session_id}.md"))
    return is_conflict_copy(path), not is_waiting(path), not has_our_name, -updated, len(path), path
