"""Sessions that run the hooks' own code in the test's process, and hear what it answers."""

import importlib
import json
import os
from unittest import mock

from support.machine import HOOKS
from support.sessions import Opened, Session
from vault_core.state import jobs
from vault_features.wiring import core


def run_worker():
    with mock.patch.object(jobs, "wake", lambda: None):
        with core.locked(drain=True):
            pass
        core.sync_what_is_asked()
        core.tell_listeners(0)


class QuickSession(Session):
    def hook(self, event, *, settle=True, **fields):
        payload = {
            "session_id": self.id,
            "transcript_path": str(self.transcript.path),
            "cwd": str(self.folder),
        }
        module = importlib.import_module(f"vault_hooks.{HOOKS[event]}")
        with (
            mock.patch.dict(os.environ, self.machine.env | self.env),
            mock.patch.object(jobs, "wake", run_worker),
        ):
            return module._hook(json.dumps(payload | fields).encode()) or ""

    def ran(self, command, output="", *, failed=False):
        """A shell command in the running turn. Returns the hint that followed it."""
        self.transcript.bash(command, output, failed)
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        if failed:
            return Opened(self.hook("PostToolUseFailure", **call, error=f"Exit code 1\n{output}")).brief
        return Opened(self.hook("PostToolUse", **call, tool_response={"stdout": output})).brief

    def read(self, path):
        """Returns the hint that followed."""
        given = {"file_path": str(self.folder / path)}
        return Opened(self.hook("PostToolUse", tool_name="Read", tool_input=given, tool_response={})).brief


def begin(machine, folder, prompt="Fix the rounding of the cart total."):
    """A session in the middle of its first turn."""
    session = QuickSession(machine, folder)
    session.opened = session.start()
    session.transcript.prompt(prompt).edit("app.py")
    return session


def finish(session, reply="The rounding of the cart total is fixed now."):
    session.transcript.reply(reply)
    session.hook("Stop", last_assistant_message=reply, prompt_id=session.transcript.prompt_id)
    return session.end()
