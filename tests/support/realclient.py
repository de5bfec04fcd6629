"""Runs the real Claude Code client on a `Machine`, against the scripted API.

    result = realclient.run(machine, "fix it", [bash("ls"), Turn("Done.")], cwd=shop)
    assert "Vault notes" in result.model_text(0)

The environment is the machine's and the key is a dummy. Where the system allows it, the client and the
API also get a network namespace that has only loopback.
"""

import functools
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.machine import SYSTEM_PATH
from support.scripted_api import Tool, Turn, strings

TESTS = Path(__file__).parents[1]
DUMMY_KEY = "dummy-key-for-the-scripted-api"
# Read at import, since each test runs with a scrubbed environment.
IN_CI = os.environ.get("CI") == "true"
_FOUND = shutil.which(os.environ.get("CLAUDE_BIN") or TESTS.parent / ".tools/node_modules/.bin/claude")
CLIENT = _FOUND and os.path.abspath(_FOUND)


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str
    requests: dict  # bodies by kind: main, compact, side

    def model_text(self, index=-1, kind="main"):
        """Every string in the system prompt and messages of one request."""
        body = self.requests[kind][index]
        return "\n".join(strings([body.get("system"), body["messages"]]))

    def prompt_text(self):
        """What the model was sent for this prompt, without the session's earlier turns."""
        messages = self.requests["main"][0]["messages"]
        replies = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
        return "\n".join(strings(messages[max(replies, default=-1) + 1 :]))

    def tool_results(self):
        messages = self.requests["main"][-1]["messages"]
        blocks = [b for m in messages if isinstance(m["content"], list) for b in m["content"]]
        return ["\n".join(strings(b.get("content"))) for b in blocks if b["type"] == "tool_result"]

    @property
    def report(self):
        return json.loads(self.stdout)

    @property
    def denied(self):
        """The tool calls that would have asked the user for permission."""
        return [denial["tool_input"] for denial in self.report["permission_denials"]]


def bash(command):
    return Turn(tools=[Tool("Bash", {"command": command})])


def _missing(reason):
    (pytest.fail if IN_CI else pytest.skip)(reason)


def require():
    """The client's path. Without one the test is skipped, or fails in CI."""
    return CLIENT or _missing("Claude Code is missing: run .ci/run, or set CLAUDE_BIN")


@functools.cache
def _isolation():
    unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    prefix = [*unshare, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if not shutil.which("unshare", path=SYSTEM_PATH):
        return []
    probe = subprocess.run([*prefix, "true"], env={"PATH": SYSTEM_PATH}, capture_output=True)
    return [] if probe.returncode else prefix


def environment(machine):
    """PATH leaves out the `vaultline` under test, as a user's may."""
    scratch = machine.home / "tmp"
    scratch.mkdir(exist_ok=True)
    return machine.env | {
        "PATH": SYSTEM_PATH,
        "SHELL": "/bin/bash",
        "TERM": "xterm-256color",
        "TMPDIR": str(scratch),
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def _prepare(machine, args, turns, cwd, env=None, exchanges=()):
    """The command that runs the client beside its API, and the file in which it leaves the requests."""
    env = environment(machine) | (env or {})
    job = Path(tempfile.mkdtemp(dir=env["TMPDIR"]), "job")
    argv = [require(), *map(str, args)]
    job.write_bytes(pickle.dumps((argv, list(turns), exchanges, cwd or machine.home, env)))
    code = f"import sys; sys.path.append({str(TESTS)!r}); from support.client_runner import main; main()"
    return [*_isolation(), sys.executable, "-I", "-S", "-c", code, str(job)], job.with_name("requests")


def command(machine, *args, turns=(), cwd=None, env=None):
    """Run `claude ARGS`."""
    argv, requests = _prepare(machine, args, turns, cwd, env)
    done = machine.run(*argv, check=False)
    assert requests.exists(), done.stderr
    return Result(done.returncode, done.stdout, done.stderr, json.loads(requests.read_text()))


def run(machine, prompt, turns=(), *, args=(), **options):
    """One headless session. A tool call that would ask for permission is denied."""
    flags = ["-p", "--permission-mode", "default", "--output-format", "json", *args]
    return command(machine, *flags, "--", prompt, turns=turns, **options)


def converse(machine, exchanges, *, args=(), cwd=None):
    """Like `run`, for several prompts in one session. Each exchange is a prompt and its turns."""
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    flags = ["-p", "--permission-mode", "default", *streams, *args]
    argv, answers = _prepare(machine, flags, (), cwd, exchanges=list(exchanges))
    done = machine.run(*argv, check=False)
    assert answers.exists(), done.stderr
    return [
        Result(done.returncode, report, done.stderr, requests)
        for report, requests in json.loads(answers.read_text())
    ]


class Terminal:
    """The interactive client, in a tmux server of its own. Use it in a `with`."""

    def __init__(self, machine, turns, *, cwd, args=()):
        if not shutil.which("tmux", path=SYSTEM_PATH):
            _missing("tmux is missing")
        argv, self._requests = _prepare(machine, ["--permission-mode", "default", *args], turns, cwd)
        past_the_dialogs = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
            "projects": {str(cwd): {"hasTrustDialogAccepted": True}},
        }
        (machine.claude / ".claude.json").write_text(json.dumps(past_the_dialogs))
        self._machine = machine
        # Relative to the home, as a socket's path has to be short.
        self._tmux = ["tmux", "-u", "-f", os.devnull, "-S", "tmux.socket"]
        machine.run(*self._tmux, "new-session", "-d", "-x", "200", "-y", "60", *argv)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._machine.run(*self._tmux, "kill-server", check=False)

    def screen(self):
        return self._machine.run(*self._tmux, "capture-pane", "-p", check=False).stdout

    def _wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.05)

    def wait_for(self, text):
        self._wait(lambda: text in self.screen())

    def press(self, key):
        self._machine.run(*self._tmux, "send-keys", key)

    def enter(self, text):
        self._machine.run(*self._tmux, "send-keys", "-l", text)
        self._wait(lambda: text in self.screen().rpartition("─\n❯")[2])
        self.press("Enter")

    def exit(self):
        self.enter("/exit")
        self._wait(lambda: not self.screen())
        return Result(0, "", "", json.loads(self._requests.read_text()))
