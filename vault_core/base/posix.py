"""Every POSIX-only call. Hooks import this, so it does without `subprocess` and `signal`."""

import os
import sys
import time

_SIGKILL = 9


def python_command(module: str, *, libraries: bool = False) -> list[str]:
    """Runs `module.main()` from this installation, whatever the environment and working folder hold."""
    if libraries:
        return [sys.executable, "-I", "-c", f"from {module} import main;main()"]
    packages = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    # A hook ends within milliseconds, so collecting garbage would only cost it time.
    code = f"import gc,sys;gc.disable();sys.path.append(sys.argv[1]);from {module} import main;main()"
    return [sys.executable, "-I", "-S", "-c", code, packages]


def _null_streams(*numbers: int) -> list[tuple[int, int, str, int, int]]:
    return [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in numbers]


def spawn_detached(argv: list[str]) -> int:
    """Start a process that outlives this one and holds none of its streams."""
    streams = _null_streams(0, 1, 2)
    try:
        return os.posix_spawn(argv[0], argv, os.environ, file_actions=streams, setsid=True)
    except NotImplementedError:  # Pythons built for an old glibc, such as conda's
        return os.posix_spawn(argv[0], argv, os.environ, file_actions=streams, setpgroup=0)


class Capture:
    """A program running in the background, whose output can be collected under a deadline."""

    def __init__(self, argv: list[str], env: dict[str, str]) -> None:
        self._pipe, writer = os.pipe()
        try:
            actions = [*_null_streams(0, 2), (os.POSIX_SPAWN_DUP2, writer, 1)]
            self._pid = os.posix_spawnp(argv[0], argv, env, file_actions=actions)
        except OSError:
            self._pid = 0
        os.close(writer)

    def output(self, seconds: float) -> str | None:
        """What it printed, or None when it is missing, failed or took too long."""
        import select

        deadline, chunks = time.monotonic() + seconds, []
        while ready := select.select([self._pipe], [], [], max(0, deadline - time.monotonic()))[0]:
            if not (chunk := os.read(self._pipe, 1 << 16)):
                break
            chunks.append(chunk)
        os.close(self._pipe)
        if not self._pid:
            return None
        if not ready:
            os.kill(self._pid, _SIGKILL)
        return None if os.waitpid(self._pid, 0)[1] else os.fsdecode(b"".join(chunks))


def host() -> str:
    """Where process ids mean what they mean here. Containers that share a home each have their own."""
    try:
        return f"{os.uname().nodename}/{os.readlink('/proc/self/ns/pid')}"
    except OSError:
        return ""  # macOS, whose host name changes with the network


def is_running(pid: int) -> bool:
    if pid <= 0:
        return False
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True


def kill_group(leader: int) -> None:
    """End a process that we started in a session of its own, with all its children."""
    try:
        os.killpg(leader, _SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def die_after(seconds: int) -> None:
    """Have the kernel end this process after a while, whatever it is stuck in."""
    import _signal  # type: ignore[import-not-found]  # `signal` only adds enums, which are slow to make

    _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)
    _signal.alarm(seconds)


def swap(first: str, second: str) -> None:
    """Exchange two files' names in one step, where the file system can."""
    import ctypes

    libc, names = ctypes.CDLL(None), (os.fsencode(first), os.fsencode(second))
    exchange, working_folder = 2, -100  # RENAME_SWAP and RENAME_EXCHANGE; AT_FDCWD
    if hasattr(libc, "renamex_np") and not libc.renamex_np(*names, exchange):
        return
    if hasattr(libc, "renameat2") and not libc.renameat2(
        working_folder, names[0], working_folder, names[1], exchange
    ):
        return
    raise OSError("the file system cannot swap files")


def stop_group(leader: int) -> None:
    """Ask a process group to end. Unlike `kill_group`, this lets git remove its lock files."""
    import signal

    os.killpg(leader, signal.SIGTERM)


def limit_memory(size: int) -> None:
    """Make allocations beyond `size` bytes fail, where the system enforces it."""
    import resource

    ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (size, ceiling))
    except (ValueError, OSError):
        pass  # A lower ceiling is in force already.


def read_key(question: str) -> str:
    """One key from the terminal, without waiting for Enter."""
    import termios
    import tty

    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0)  # which also drops keys that were pressed before the question
        print(question, end="", flush=True)
        return os.read(0, 32).decode(errors="replace")
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, before)
        print()
