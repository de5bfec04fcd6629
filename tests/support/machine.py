"""A user's machine in a temporary folder: its own home, and an environment built from scratch."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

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


def processes():
    """Each process's id and command line. Polling `ps` would take half of the suite's processor time."""
    if sys.platform != "linux":
        listing = subprocess.check_output(["ps", "-axww", "-o", "pid=,args="]).decode(errors="replace")
        yield from ((int(line.split()[0]), line) for line in listing.splitlines())
        return
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError), open(f"/proc/{pid}/cmdline", "rb", buffering=0) as file:
            yield int(pid), os.fsdecode(file.read()).replace("\0", " ").rstrip()


class Machine:
    def __init__(self, home, user="Ada"):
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

    def run(self, *argv, cwd=None, stdin="", env=None, check=True):
        result = subprocess.run(
            [str(arg) for arg in argv],
            cwd=cwd or self.home,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=180,
        )
        assert not check or result.returncode == 0, f"{argv}\n{result.stdout}\n{result.stderr}"
        return result

    def git(self, folder, *args, **options):
        return self.run("git", *args, cwd=folder, **options).stdout.strip()

    def cli(self, *args, **options):
        return self.run(BIN / "vaultline", *args, **options)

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
        return self.run(*posix.python_command(f"vault_hooks.{HOOKS[event]}"), stdin=stdin, **options)

    def workers(self):
        """The ids of this machine's workers: each has the state folder as its last argument."""
        return [pid for pid, command in processes() if command.endswith(f" {self.state}")]

    def settle(self, seconds=90):
        """Wait until every worker has finished."""
        deadline = time.monotonic() + seconds
        quiet = 0
        while quiet < 3:  # a worker that is just starting has no command line yet
            assert time.monotonic() < deadline, "a worker is still running"
            quiet = 0 if self.workers() else quiet + 1
            time.sleep(0.003 if quiet else 0.02)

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
