"""Running network work in a child that ends at a deadline, or with its parent, and takes ssh and git along.

No timeout setting covers every way a transport can hang, and a thread cannot be stopped.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from vault_core.base import folders, posix
from vault_core.sync import program

GRACE = 0.2  # From the request to stop until the kill.

Message = dict[str, Any]


def run(module: str, request: Message, seconds: float) -> tuple[Message, bool]:
    """Run the module's `main`, which calls `serve`. Returns its reports merged, and whether time ran out."""
    started, allowed = time.monotonic(), max(0, seconds - 2 * GRACE)
    # The request may hold a password, so it goes by pipe. The child also learns of our death from it.
    reader, writer = os.pipe()
    with open(reader, "rb") as stdin, open(writer, "wb") as lifeline:
        child = subprocess.Popen(
            [*posix.python_command(module, libraries=True), folders.state()],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=program.environment(),
            start_new_session=True,
        )
        stdin.close()  # So that writing fails, and does not block, if the child has died.
        with child:
            try:
                pickle.dump(request | {"until": started + allowed}, lifeline)
                lifeline.flush()
                output = child.communicate(timeout=allowed + GRACE)[0]
            except subprocess.TimeoutExpired as expired:
                output = expired.output or b""
                posix.kill_group(child.pid)
            except BaseException:
                lifeline.close()
                raise
            if child.returncode:
                posix.kill_group(child.pid)
    reports = (json.loads(line) for line in output.split(b"\n")[:-1])
    return {
        key: value for report in reports for key, value in report.items()
    }, time.monotonic() >= started + allowed


def serve(work: Callable[[Message, Callable[[Message], None]], None]) -> None:
    """The child's side. `work` gets the request, whose `until` is on the monotonic clock, and `report`."""
    request = pickle.load(sys.stdin.buffer)
    program.share_group = True
    # A copy that no program started from here inherits, so that the parent sees the end of it.
    output = open(os.dup(1), "w")  # noqa: SIM115
    os.dup2(2, 1)
    stopping = threading.Event()

    def report(message: Message) -> None:
        if not stopping.is_set():
            print(json.dumps(message), file=output, flush=True)

    def stop() -> None:
        stopping.set()
        posix.stop_group(os.getpid())
        time.sleep(GRACE)
        posix.kill_group(os.getpid())

    def stop_with_parent() -> None:
        os.read(0, 1)
        stop()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Timer(request["until"] - time.monotonic(), stop).start()
    threading.Thread(target=stop_with_parent).start()
    try:
        work(request, report)
    finally:
        if stopping.is_set():
            time.sleep(GRACE / 2)
        posix.kill_group(os.getpid())
