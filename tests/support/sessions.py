"""Sessions as Claude Code plays them: a growing transcript, and the real hooks at their moments."""

import itertools
import json
import os
import re
import uuid

from support.transcripts import Transcript

_ID_STARTS = itertools.count(0xA0000000, 0x10001)


def _next_id():
    """Ids ascend, so that of two sessions within one second the later counts as the newer."""
    return f"{next(_ID_STARTS) % 2**32:08x}{str(uuid.uuid4())[8:]}"


class Opened:
    """What a SessionStart gave the model (`brief`) and showed the user (`message`)."""

    def __init__(self, stdout):
        output = json.loads(stdout or "{}")
        self.brief = output.get("hookSpecificOutput", {}).get("additionalContext", "")
        self.message = output.get("systemMessage", "")


class Session:
    def __init__(self, machine, folder, *, session_id=None, pid=None, **transcript):
        self.machine, self.folder = machine, folder
        self.id = session_id or _next_id()
        self.env = {"CLAUDE_PID": str(pid or os.getpid()), "CLAUDE_PROJECT_DIR": str(folder)}
        self.env["CLAUDE_CODE_SESSION_ID"] = self.id
        path = machine.claude / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder)) / f"{self.id}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        self.transcript = Transcript(path, cwd=str(folder), session_id=self.id, **transcript)

    def hook(self, event, *, settle=True, **fields):
        payload = {
            "session_id": self.id,
            "transcript_path": str(self.transcript.path),
            "cwd": str(self.folder),
        }
        result = self.machine.hook(event, payload | fields, env=self.env)
        assert result.stderr == ""
        if settle:
            self.machine.settle()
        return result.stdout

    def start(self, source="startup", **fields):
        """Repeated if a busy machine may have missed the hook's deadline, so no test of that wait uses it."""
        opened = Opened(self.hook("SessionStart", source=source, **fields))
        if "still queued" in opened.message or "not saved yet" in opened.message:
            self.machine.settle()
            opened = Opened(self.hook("SessionStart", source=source, **fields))
        return opened

    def turn(self, prompt, reply, *, edit="app.py", settle=True):
        self.transcript.prompt(prompt)
        if edit:
            self.transcript.edit(edit)
        self.transcript.reply(reply)
        self.hook("Stop", last_assistant_message=reply, prompt_id=self.transcript.prompt_id, settle=settle)
        return self

    def end(self):
        self.hook("SessionEnd", reason="prompt_input_exit")
        return self

    def slash(self, command, *args, **options):
        """A /vault: command: its turn in the transcript, and the command line that it runs."""
        self.transcript.slash(f"/vault:{command}", " ".join(map(str, args)))
        result = self.machine.cli(command, *args, cwd=self.folder, env=self.env, **options)
        self.transcript.reply("I ran it.")
        self.hook("Stop", last_assistant_message="I ran it.", prompt_id=self.transcript.prompt_id)
        return result

    def typed(self, command, args=""):
        """A /vault: command that hooks apply by themselves. Returns what the user is shown."""
        shown = Opened(self.hook("UserPromptSubmit", prompt=f"/vault:{command} {args}".strip())).message
        self.transcript.slash(f"/vault:{command}", args).reply("Done.")
        self.hook("Stop", last_assistant_message="Done.", prompt_id=self.transcript.prompt_id)
        return shown

    def fork(self, folder=None):
        fork = Session(self.machine, folder or self.folder)
        fork.opened = fork.start("fork")
        fork.transcript = self.transcript.fork(fork.transcript.path, fork.id)
        fork.transcript.cwd = str(fork.folder)
        return fork

    def note(self, vault=None):
        """Its one note: the copy that waits to be published, if there is one."""
        found = [path for path in self.machine.notes(vault) if self.id.encode() in path.read_bytes()]
        (path,) = [path for path in found if path.parent.name == "unpublished"] or found
        return path


def begin(machine, folder, **options):
    session = Session(machine, folder, **options)
    session.opened = session.start()
    return session


def work(machine, folder, topic="the cart total", **options):
    """One whole session that fixes something."""
    session = begin(machine, folder, **options)
    return session.turn(f"Fix the rounding of {topic}.", f"The rounding of {topic} is fixed now.").end()


def salary(session):
    """A turn that must never reach the team."""
    return session.turn("Work out my salary.", "Your salary is fine.")


def opening(machine, folder):
    """What a new session in this folder is told."""
    session = begin(machine, folder)
    session.end()
    return session.opened


def write_note(vault, name, text, project="shop"):
    path = vault / "chats" / project / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def note_text(left_off, *, day=1, body="", **properties):
    front = {"updated": f"2026-03-{day:02}T10:00:00+00:00", **properties}
    lines = "".join(f"{key}: {value}\n" for key, value in front.items())
    return f"---\n{lines}---\n# Day {day}\n\n## Left off\n\n{left_off}\n\n{body}"
