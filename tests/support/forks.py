"""Runs `python -c CODE ARGS` as a fork of a server that has loaded Vaultline, at a tenth of the cost.

A fork is a process of its own, with its own environment, folder, streams and exit status. The server never
runs Vaultline itself, so each fork starts with empty caches, as a new process does, and sees nothing that a
test has patched. What a fork cannot show is the interpreter's start: its flags, its locale and its imports.
"""

import atexit
import functools
import os
import pickle
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

TESTS = Path(__file__).parents[1]
LOCALE = {"LANG": "C.UTF-8"}
_READ_AT_START = ("LANG", "LC_", "PYTHON", "LD_")
_STARTING = threading.Lock()


def can_run(env):
    """Whether an interpreter would start in this environment as the server did."""
    return {name: value for name, value in env.items() if name.startswith(_READ_AT_START)} == LOCALE


class Server:
    """A connection to the server. Tests use it, and so do forks that start a worker."""

    def __init__(self, requests, folder):
        self.requests, self.folder = requests, folder

    def _start(self, argv, cwd, env, streams, *, detached):
        """Returns the fork's id, and the socket on which its exit status arrives."""
        os.umask(umask := os.umask(0o077))
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.requests, [b"."], [theirs.fileno(), *(file.fileno() for file in streams)])
        ours.sendall(pickle.dumps((argv, os.fspath(cwd), env, umask, detached)))
        return _number_from(ours), ours

    def run(self, argv, *, cwd, env, stdin, timeout):
        with ExitStack() as stack:
            streams = [stack.enter_context(tempfile.TemporaryFile(dir=self.folder)) for _ in range(3)]
            streams[0].write(stdin.encode(errors="replace"))
            streams[0].seek(0)
            pid, reply = self._start(argv, cwd, env, streams, detached=False)
            stack.enter_context(reply)
            if not select.select([reply], [], [], timeout)[0]:
                os.kill(pid, signal.SIGKILL)
                raise subprocess.TimeoutExpired(argv, timeout)
            return subprocess.CompletedProcess(argv, _number_from(reply), *map(_text_of, streams[1:]))

    def spawn_detached(self, argv):
        """Stands in for `posix.spawn_detached`."""
        with open(os.devnull, "r+b", buffering=0) as null:
            pid, reply = self._start(argv, _working_folder(), dict(os.environ), [null] * 3, detached=True)
        reply.close()
        return pid

    def detached(self):
        """The id and command line of each detached fork. To `ps` they all look like the server."""
        for pid in os.listdir(self.folder / "detached"):
            with suppress(FileNotFoundError):
                yield int(pid), os.fsdecode((self.folder / "detached" / pid).read_bytes())


def _number_from(reply):
    data = reply.recv(4, socket.MSG_WAITALL)
    assert data, "the fork server has ended"
    return int.from_bytes(data, signed=True)


def _text_of(file):
    with open(file.fileno(), encoding="utf-8", errors="replace", closefd=False) as text:
        text.seek(0)
        return text.read()


def _working_folder():
    try:
        return os.getcwd()
    except FileNotFoundError:
        return "/"


def server():
    with _STARTING:  # tests call this from threads
        return _start_server()


@functools.cache
def _start_server():
    """It ends when its stdin closes, so also if this process is killed."""
    folder = Path(tempfile.mkdtemp(prefix="vaultline-forks-"))
    (folder / "detached").mkdir()
    ours, theirs = socket.socketpair()
    code = f"import sys; sys.path.append({str(TESTS)!r}); from support.fork_server import main; main()"
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-I", "-c", code, str(theirs.fileno()), str(ours.fileno())],
            cwd=folder,
            env=LOCALE | {"HOME": str(folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            pass_fds=(theirs.fileno(), ours.fileno()),
            start_new_session=True,
        )
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(process.communicate)
    return Server(ours, folder)


def detached():
    return server().detached() if _start_server.cache_info().currsize else ()
