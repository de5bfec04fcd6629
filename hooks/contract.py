"""What every hook owes Claude Code: exit 0 at once, whatever happens, and print only what it understands."""

import os
import sys

from vault_core.base import files, quickjson
from vault_core.base.quickjson import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def run(hook: "Callable[[bytes], str | None]") -> None:
    """Call the hook with its input, and print what it returns."""
    files.may_download = False
    try:
        payload = sys.stdin.buffer.read()
        # Also set for the Claude Code that the worker itself starts, so that no hook sets off another.
        if os.environ.get("VAULTLINE_DISABLE"):
            _note_disabled(payload)
        else:
            sys.stdout.buffer.write((hook(payload) or "").encode())
            sys.stdout.flush()
    finally:
        os._exit(0)


def _note_disabled(payload: bytes) -> None:
    """A session that we take to be running must not vouch for turns that are made with hooks disabled."""
    from vault_core.state import jobs, session_files

    if (fields := fields_of(payload)) and files.stamp(session_files.live_path(fields["session_id"])):
        jobs.request(jobs.HOOKS_DISABLED, fields["session_id"], fields["cwd"])


def fields_of(payload: bytes) -> "dict[str, Any]":
    """Empty unless its session id is fit to name a file."""
    from vault_core.state import session_files

    fields = quickjson.parse(files.decode(payload))
    return fields if session_files.is_session_id(fields["session_id"]) else {}


def hand_over(event: str, payload: bytes) -> str:
    """Queue the job and start a worker. Returns the job's file, or nothing when it could not be written."""
    from vault_core.state import jobs  # the hooks that run most often need no queue

    try:
        job = jobs.add(event, payload)
        jobs.wake()
    except OSError:
        return ""
    return job


def reply(event: str, context: str, message: str) -> str:
    """Output that gives `context` to the model and shows `message` to the user."""
    specific = f'{{"hookEventName": "{event}", "additionalContext": {quote(context)}}}'
    fields = [
        context and f'"hookSpecificOutput": {specific}',
        message and f'"systemMessage": {quote(message)}',
    ]
    return "{" + ", ".join(field for field in fields if field) + "}" if context or message else ""
