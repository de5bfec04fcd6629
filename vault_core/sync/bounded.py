"""Running work in a child that ends at a deadline, or with its parent, and takes ssh and git along.

No timeout setting covers every way a transport can hang, and a thread cannot be stopped.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NoReturn

from vault_core.base import git, posix
from vault_core.base.errors import VaultlineError

MAX_MEMORY = 2 << 30  # A few bytes from a remote can unpack to any size.
GRACE = 0.2  # From the request to stop until the kill.
# A fork need not import dulwich again, but on macOS it can crash when it looks up a host.
_PROCESSES: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


class Stopped(BaseException):
    """Raised inside the work, which has `GRACE` seconds left to return."""


def run(work: Callable[[], object], seconds: float) -> Any:
    reader, writer = _PROCESSES.Pipe(duplex=False)
    child, is_in_time = _PROCESSES.Process(target=_serve, args=(work, writer)), False
    os.environ["PYTHONSAFEPATH"] = "1"  # A spawned child must import nothing from the working folder.
    with writer:
        child.start()
    del os.environ["PYTHONSAFEPATH"]
    try:
        is_in_time = reader.poll(seconds - GRACE)
    finally:
        if not is_in_time:
            _stop(child.pid)
            child.kill()  # In case it had no group yet.
    try:
        return reader.recv()
    except (EOFError, OSError):
        problem = "the sync was interrupted" if is_in_time else f"the sync took over {seconds:.0f} s"
        raise VaultlineError(problem, "run `vaultline sync`") from None
    finally:
        posix.kill_group(child.pid)
        child.join()


def _stop(group: int) -> None:
    with suppress(OSError):
        posix.stop_group(group)
    time.sleep(GRACE)
    posix.kill_group(group)


def _serve(work: Callable[[], object], result: Connection) -> None:
    def on_request_to_stop(*_: object) -> NoReturn:
        raise Stopped

    def stop_with_parent() -> None:
        _PROCESSES.parent_process().join()
        _stop(os.getpid())

    os.setsid()
    posix.limit_memory(MAX_MEMORY)
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    del os.environ["PYTHONSAFEPATH"]
    environment = git.environment()  # dulwich starts ssh and git too.
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGTERM, on_request_to_stop)
    threading.Thread(target=stop_with_parent).start()
    with result:
        result.send(work())
