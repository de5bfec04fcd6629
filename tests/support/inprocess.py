"""Hooks, the worker and commands, run in the test's own process."""

import json
import os

from support.sessions import Session
from vault_commands import main
from vault_core.state import jobs
from vault_features.wiring import core


class InProcess:
    def __init__(self, machine, monkeypatch, capsys):
        self.machine, self.monkeypatch, self.capsys = machine, monkeypatch, capsys
        monkeypatch.setattr(jobs, "wake", lambda: None)

    def hook(self, session, event, pid=None, **fields):
        self.monkeypatch.setenv("CLAUDE_PID", str(pid or os.getpid()))
        payload = {"session_id": session.id, "transcript_path": str(session.transcript.path), **fields}
        jobs.add(event, json.dumps(payload | {"cwd": str(session.folder)}).encode())
        with core.locked(drain=True):
            pass
        core.work_in_background()
        return session

    def begin(self, folder, **options):
        return self.hook(Session(self.machine, folder, **options), jobs.START, source="startup")

    def turn(self, session, prompt, reply, edit="app.py"):
        session.transcript.prompt(prompt).edit(edit).reply(reply)
        return self.hook(session, jobs.STOP)

    def end(self, session):
        return self.hook(session, jobs.END)

    def work(self, folder, prompt="Fix the cart total.", reply="The cart total is fixed.", **options):
        return self.end(self.turn(self.begin(folder, **options), prompt, reply))

    def cli(self, *args, cwd, session=None):
        """What the command printed, on both streams."""
        self.capsys.readouterr()
        with self.monkeypatch.context() as patch:
            patch.chdir(cwd)
            patch.setenv("CLAUDE_CODE_SESSION_ID", session.id if session else "")
            patch.setattr("sys.argv", ["vaultline", *map(str, args)])
            self.code = main.main()
        return "".join(self.capsys.readouterr())
