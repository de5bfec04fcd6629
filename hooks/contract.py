"""What every hook owes Claude Code: exit 0 at once, whatever happens, and print only what it understands."""

import os
import sys

from vault_core.state import jobs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def run(hook: "Callable[[bytes], str | None]") -> None:
    """Call the hook with its input, and print what it returns."""
    try:
        payload = sys.stdin.buffer.read()
        # Set for the Claude Code that the worker itself starts, so that no hook sets off another.
        if not os.environ.get("VAULTLINE_DISABLE"):
            sys.stdout.buffer.write((hook(payload) or "").encode())
            sys.stdout.flush()
    finally:
        os._exit(0)


def hand_over(event: str, payload: bytes) -> str:
    """Queue the job and start a worker. Returns the job's file, or nothing when it could not be written."""
    try:
        job = jobs.add(event, payload)
        jobs.wake()
    except OSError:
        return ""
    return job


def reply(event: str, context: str, message: str) -> str:
    """Output that gives `context` to the model and shows `message` to the user."""
    from vault_core.base.quickjson import quote

    specific = f'{{"hookEventName": "{event}", "additionalContext": {quote(context)}}}'
    fields = [
        context and f'"hookSpecificOutput": {specific}',
        message and f'"systemMessage": {quote(message)}',
    ]
    return "{" + ", ".join(field for field in fields if field) + "}" if context or message else ""
