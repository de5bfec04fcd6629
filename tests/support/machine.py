"""A user's machine in a temporary folder: its own home, and an environment built from scratch."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from support import forks
from vault_core.base import posix

BIN = Path(sys.executable).parent
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin:/opt/homebrew/bin"
HOOKS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "Stop": "stop",
    "PreCompact": "pre_compact",
    "SessionEnd": "session_end",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "SubagentStart": "subagent_start",
}
STARTING = "a process that has no command line yet"
RUN_VAULTLINE = "import sys;from vault_commands.main import main;sys.exit(main())"


def process_ids():
    return set(filter(str.isdigit, os.listdir("/proc"))) if sys.platform == "linux" else set()


def processes(ignored):
    """Each process's id and command line. Polling `ps` would take half of the suite's processor time."""
    if sys.platform != "linux":
        listing = subprocess.check_output(["ps", "-axww", "-o", "pid=,args="]).decode(errors="replace")
        yield from ((int(line.split()[0]), line) for line in listing.splitlines())
        return
    ignored &= (current := process_ids())  # the id of a process that has ended may be used again
    for pid in current - ignored:
        with suppress(OSError), open(f"/proc/{pid}/cmdline", "rb", buffering=0) as file:
            command = os.fsdecode(file.read()).replace("\0", " ").rstrip()
            if command or os.readlink(f"/proc/{pid}/exe"):  # zombies and the kernel's threads have neither
                yield int(pid), command or STARTING


class Machine:
    """In tests, hooks, commands and workers run as `forks`. Benchmarks get new interpreters, as users do."""

    uses_forks = False

    def __init__(self, home, user="Ada"):
        self._older_processes = process_ids()
        home.mkdir(parents=True, exist_ok=True)
        self.home = home = home.resolve()
        self.vault = home / "vault"
        self.claude = home / ".claude"
        self.state = home / ".local/state/vaultline"
        self.cache = home / ".cache/vaultline"
        self.config = home / ".config/vaultline/config.toml"
        self.env = {
            "HOME": str(home),
            "CLAUDE_CONFIG_DIR": str(self.claude),
            "XDG_CONFIG_HOME": str(home / ".config"),
            "XDG_STATE_HOME": str(home / ".local/state"),
            "XDG_CACHE_HOME": str(home / ".cache"),
            "XDG_DATA_HOME": str(home / ".local/share"),
            "PATH": f"{BIN}:{SYSTEM_PATH}",
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        identity = f"[user]\n\tname = {user}\n\temail = {user.lower()}@example.com\n"
        (home / ".gitconfig").write_text(identity + "[init]\n\tdefaultBranch = main\n")

    def run(self, *argv, cwd=None, stdin="", env=None, check=True, fork=False):
        argv = [str(arg) for arg in argv]
        options = {"cwd": cwd or self.home, "env": self.env | (env or {}), "timeout": 180}
        if fork and self._can_fork(env):
            result = forks.server().run(argv, stdin=stdin, **options)
        else:
            text = {"encoding": "utf-8", "errors": "replace"}
            result = subprocess.run(argv, input=stdin, capture_output=True, **text, **options)
        assert not check or result.returncode == 0, f"{argv}\n{result.stdout}\n{result.stderr}"
        return result

    def _can_fork(self, env):
        return self.uses_forks and forks.can_run(self.env | (env or {}))

    def python(self, code, *args, **options):
        """Like `python -c`, but Vaultline's modules may be loaded already."""
        return self.run(sys.executable, "-c", code, *args, fork=True, **options)

    def git(self, folder, *args, **options):
        return self.run("git", *args, cwd=folder, **options).stdout.strip()

    def cli(self, *args, **options):
        if self._can_fork(options.get("env")):
            return self.python(RUN_VAULTLINE, *args, **options)
        return self.run(BIN / "vaultline", *args, **options)

    def install(self, *flags, **options):
        """`vaultline install` without its sample session, which takes nine tenths of its time."""
        code = "from vault_commands import install;install._show_rehearsal = lambda: None;" + RUN_VAULTLINE
        return self.python(code, "install", *flags, **options)

    def json(self, *args, **options):
        return json.loads(self.cli(*args, "--json", **options).stdout)

    def repository(self, name="shop", origin=None):
        """A code repository with one commit."""
        folder = self.home / name
        folder.mkdir(parents=True)
        self.git(folder, "init", "-q")
        if origin:
            self.git(folder, "remote", "add", "origin", origin)
        self.commit(folder, "app.py", "Start")
        return folder

    def commit(self, folder, path, message):
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# {message}\n")
        self.git(folder, "add", path)
        self.git(folder, "commit", "-qm", message)
        return self.git(folder, "rev-parse", "HEAD")

    def hook(self, event, payload, **options):
        """Run a hook as Claude Code does; `payload` is a dict, or raw text for stdin."""
        stdin = payload if isinstance(payload, str) else json.dumps({"hook_event_name": event, **payload})
        return self.run(
            *posix.python_command(f"vault_hooks.{HOOKS[event]}"), stdin=stdin, fork=True, **options
        )

    def _processes(self):
        yield from forks.detached()
        yield from processes(self._older_processes)

    def workers(self):
        """The ids of this machine's workers: each has the state folder as its last argument."""
        return [pid for pid, command in self._processes() if command.endswith(f" {self.state}")]

    def settle(self, seconds=90):
        """Wait until every worker has finished."""
        deadline = time.monotonic() + seconds
        quiet = 0
        while quiet < 2:  # one look can miss a worker that starts another and ends
            assert time.monotonic() < deadline, "a worker is still running"
            quiet += 1
            if any(command.endswith((f" {self.state}", STARTING)) for _, command in self._processes()):
                quiet = 0
                time.sleep(0.005)

    def objects(self, repository):
        """Everything that a repository stores, reachable or not."""
        return self.git(repository, "cat-file", "--batch-all-objects", "--batch")

    def files_with(self, word):
        """In vaults, state and caches. Claude Code's own transcripts are not ours."""
        paths = (path for path in self.home.rglob("*") if path.is_file() and path.suffix != ".jsonl")
        return [path for path in paths if word.encode() in path.read_bytes().replace(b"\\", b"")]

    def notes(self, vault=None):
        vault = vault or self.vault
        return sorted([*vault.glob("chats/*/*.md"), *vault.glob("chats/*/unpublished/*.md")])
