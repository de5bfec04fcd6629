"""The queue: a hook's input goes into a file unread, and a worker is started. Hooks import this."""

import os
import time

from vault_core.base import files, folders, posix

START = "SessionStart"


def add(event: str, payload: bytes) -> str:
    """Queue a job and return its file. It is not flushed: after a power cut, the transcript still tells."""
    path = folders.state("queue", f"{time.time_ns()}-{os.getpid()}.{event}")
    header = [os.fsencode(os.environ.get(name, "")) for name in ("CLAUDE_PID", "CLAUDE_PROJECT_DIR")]
    files.make_folder(folders.state())
    files.write(path, b"\0".join([*header, payload]), durable=False)
    return path


def waiting() -> list[str]:
    return [folders.state("queue", name) for name in files.names(folders.state("queue"))]


def wake() -> None:
    # The last argument only tells `ps` whose worker this is.
    posix.spawn_detached([*posix.python_command("vault_hooks.worker", libraries=True), folders.state()])
