"""The queue: a hook's input goes into a file, and a worker is started. Hooks import this.

A job holds the last reply unredacted. So it has mode 0600, is never logged, and is removed once read.
"""

import os
import time

from vault_core.base import files, folders, posix, quickjson

START, STOP, END = "SessionStart", "Stop", "SessionEnd"
OFF, OFF_PROJECT = "Off", "OffProject"
HOOKS_DISABLED, SHOWED_PRIVATE, FETCH = "HooksDisabled", "ShowedPrivate", "Fetch"
AT_END = "VAULTLINE_AT_SESSION_END"  # in the environment of the worker that SessionEnd starts


def add(event: str, payload: bytes) -> str:
    """Queue a job and return its file. It is not flushed: after a power cut, the transcript still tells."""
    path = folders.state("queue", f"{time.time_ns()}-{os.getpid()}.{event}")
    client = f"{os.environ.get('CLAUDE_PID', '')} {_transcript_size(payload)} {posix.host()}"
    header = [os.fsencode(client), os.fsencode(os.environ.get("CLAUDE_PROJECT_DIR", ""))]
    files.make_folder(folders.state())
    files.write(path, b"\0".join([*header, payload]), durable=False)
    return path


def request(event: str, session_id: str, folder: str) -> str:
    """A job from a command that cannot wait for the queue lock."""
    fields = f'"session_id": {quickjson.quote(session_id)}, "cwd": {quickjson.quote(folder)}'
    return add(event, f"{{{fields}}}".encode())


def _transcript_size(payload: bytes) -> str:
    """Taken now, as it tells the turns that this hook saw from any that follow before a worker runs."""
    try:
        return str(os.stat(quickjson.parse(files.decode(payload))["transcript_path"]).st_size)
    except (OSError, ValueError, KeyError, TypeError):
        return ""


def waiting() -> list[str]:
    return [folders.state("queue", name) for name in files.names(folders.state("queue"))]


def wake() -> None:
    # The last argument only tells `ps` whose worker this is.
    posix.spawn_detached([*posix.python_command("vault_hooks.worker", libraries=True), folders.state()])
