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
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.machine import SYSTEM_PATH
from support.scripted_api import ScriptedAPI, Tool, Turn, strings

TESTS = Path(__file__).parents[1]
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


def require():
    """The client's path. Without one the test is skipped, or fails in CI."""
    if not CLIENT:
        (pytest.fail if IN_CI else pytest.skip)("Claude Code is missing: run .ci/run, or set CLAUDE_BIN")
    return CLIENT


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
        "ANTHROPIC_API_KEY": "dummy-key-for-the-scripted-api",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def command(machine, *args, turns=(), cwd=None, env=None):
    """Run `claude ARGS`."""
    job = [require(), *map(str, args)], list(turns), cwd or machine.home, environment(machine) | (env or {})
    code = f"import sys; sys.path.append({str(TESTS)!r}); from {__name__} import _serve; _serve()"
    argv = [*_isolation(), sys.executable, "-I", "-c", code]
    inner = subprocess.run(argv, input=pickle.dumps(job), env=machine.env, capture_output=True)
    assert inner.returncode == 0, inner.stderr.decode()
    return pickle.loads(inner.stdout)


def run(machine, prompt, turns=(), *, args=(), **options):
    """One headless session. A tool call that would ask for permission is denied."""
    flags = ["-p", "--permission-mode", "default", "--output-format", "json", *args]
    return command(machine, *flags, "--", prompt, turns=turns, **options)


def _serve():
    """The half of `command` that runs inside the namespace."""
    argv, turns, cwd, env = pickle.load(sys.stdin.buffer)
    api = ScriptedAPI(turns)
    env["ANTHROPIC_BASE_URL"] = api.url
    # Files, since a detached child that inherited a pipe would keep it open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
        code = subprocess.run(argv, cwd=cwd, env=env, timeout=170, **streams).returncode
        out.seek(0)
        err.seek(0)
        stdout, stderr = (file.read().decode(errors="replace") for file in (out, err))
    api.shutdown()
    pickle.dump(Result(code, stdout, stderr, api.requests), sys.stdout.buffer)
