"""Where each session's state is, and what hooks and read commands may know of it. Hooks import this."""

import os

from vault_core.base import files, folders, quickjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A command prints this, and the worker looks for it in the transcript.
SHOWED_PRIVATE_NOTICE = "This shows notes from another vault, so this session's note is held back"


def switch_in(prompt: str) -> str:
    """`off`, `on`, or either with ` --project`, if the prompt starts with that slash command."""
    command, *words = prompt[:200].lower().split() or [""]
    if command not in ("/vault:off", "/vault:on"):
        return ""
    is_for_project = words[:1] in (["--project"], ["—project"], ["–project"]) or words == ["project"]
    return command.removeprefix("/vault:") + (" --project" if is_for_project else "")


def is_session_id(text: object) -> bool:
    """Session ids name files, so only plain ones are taken."""
    if not isinstance(text, str) or len(text) > 128:
        return False
    return text.isascii() and text.replace("-", "").replace("_", "").isalnum()


def current() -> str:
    """The session that this process runs in, if any."""
    session_id = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    return session_id if is_session_id(session_id) else ""


def record_path(session_id: str) -> str:
    return folders.state("sessions", f"{session_id}.json")


def is_known(session_id: str) -> bool:
    return is_session_id(session_id) and os.path.exists(record_path(session_id))


def peek(session_id: str) -> "dict[str, Any]":
    """The fields of `session.model.Session`, unvalidated; empty for an unknown session."""
    return quickjson.load(record_path(session_id)) if is_session_id(session_id) else {}


def team_of(record: "dict[str, Any]") -> str:
    """The vault that a session's note may still reach, or nothing for a private session."""
    return str(record.get("vault" if record.get("shared") else "held_from", ""))


def live_path(session_id: str = "") -> str:
    """An empty file for each session that is running, or that ended with work still to do."""
    return folders.state("live", session_id)


def hold_path(session_id: str = "") -> str:
    """An empty file for each session that is held back from its team."""
    return folders.state("holds", session_id)


def news_path(session_id: str = "") -> str:
    """What a fetch brought that the session's brief lacked."""
    return folders.cache("news", session_id)


def live() -> list[str]:
    return files.names(live_path())
