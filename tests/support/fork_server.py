"""The server behind `forks`: it loads Vaultline once, and forks for each request."""

import gc
import importlib
import os
import pickle
import pkgutil
import re
import select
import signal
import socket
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

from support import forks, stand_ins
from vault_core.base import posix

PACKAGES = ("vault_core", "vault_features", "vault_installer", "vault_commands", "vault_hooks")
LOADED_LATE = ("ctypes", "resource", "multiprocessing.popen_fork", "dulwich.worktree", "encodings.utf_16_le")


def load_vaultline():
    for name in LOADED_LATE:
        importlib.import_module(name)
    for name in PACKAGES:
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)


class SharedPatterns:
    """A regular expression that one fork had to compile is compiled in the server, for all later forks."""

    def __init__(self, path):
        self._compile, self._known = re._compile, {}
        self._report = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self._reports = open(path, "rb")  # noqa: SIM115

    def compile(self, pattern, flags):
        if not isinstance(pattern, str | bytes):
            return self._compile(pattern, flags)
        if (key := (pattern, int(flags))) not in self._known:
            self._known[key] = self._compile(*key)
            with suppress(OSError):
                os.write(self._report, pickle.dumps(key))
        return self._known[key]

    def catch_up(self):
        while self._reports.peek(1):
            position = self._reports.tell()
            try:
                key = pickle.load(self._reports)
            except (EOFError, pickle.UnpicklingError):  # a fork is still writing it
                self._reports.seek(position)
                return
            if key not in self._known:
                self._known[key] = self._compile(*key)


def become(server, argv, cwd, env, umask, streams):
    """In the fork: do what `python -c` would, and never return."""
    status = 1
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.setsid()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        os.chdir(cwd)
        os.umask(umask)
        os.environ.clear()
        os.environ.update(env)
        time.tzset()
        stand_ins.put_in(setattr, env.get("HOME", cwd), server.spawn_detached)
        code, *args = argv[argv.index("-c") + 1 :]
        sys.argv = ["-c", *args]
        exec(code, {"__name__": "__main__"})
        status = 0
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            status = stop.code or 0
        else:
            print(stop.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(Exception):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(status)


def tell(reply, number):
    with suppress(OSError):  # nobody waits for a detached fork
        reply.sendall(number.to_bytes(4, signed=True))


def start(server, requests, running):
    _, (reply, *streams), _, _ = socket.recv_fds(requests, 1, 4)
    os.set_inheritable(reply, False)
    reply = socket.socket(fileno=reply)
    try:
        with reply.makefile("rb") as file:
            argv, cwd, env, umask, detached = pickle.load(file)
    except (EOFError, pickle.UnpicklingError):  # a test has killed the fork that asked
        reply.close()
    else:
        gc.freeze()  # or else each fork's collector would touch, and so copy, all of the server's memory
        if not (pid := os.fork()):
            for inherited in (requests, reply, *running.values()):
                inherited.close()
            become(server, argv, cwd, env, umask, streams)
        if detached:
            Path(f"detached/{pid}").write_bytes(os.fsencode(" ".join(argv)))
        running[pid] = reply
        tell(reply, pid)
    for stream in streams:
        os.close(stream)


def reap(running):
    for pid in list(running):
        ended, status = os.waitpid(pid, os.WNOHANG)
        if ended:
            Path(f"detached/{pid}").unlink(missing_ok=True)
            with running.pop(pid) as reply:
                tell(reply, os.waitstatus_to_exitcode(status))


def main():
    requests, asking = (socket.socket(fileno=int(number)) for number in sys.argv[1:])
    for end in (requests, asking):
        end.set_inheritable(False)
    load_vaultline()
    server = forks.Server(asking, Path.cwd())
    patterns = SharedPatterns("patterns")
    re._compile = patterns.compile

    signalled, wakeup = os.pipe()
    os.set_blocking(wakeup, False)
    signal.set_wakeup_fd(wakeup)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    running = {}
    while sys.stdin not in (ready := select.select([sys.stdin, requests, signalled], [], [])[0]):
        if requests in ready:
            start(server, requests, running)
        if signalled in ready:
            os.read(signalled, 1024)
            reap(running)
            patterns.catch_up()
    for pid in running:
        posix.kill_group(pid)
    os._exit(0)
