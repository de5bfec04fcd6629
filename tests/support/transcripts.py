"""Writes transcripts in the shape that Claude Code does, a record at a time."""

import json
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from vault_core.draft.compose import compose
from vault_core.transcript.reading import catch_up

SAMPLES = Path(__file__).parent.parent / "samples"
REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Transcript:
    """Every method appends to the file at once and returns the transcript."""

    def __init__(
        self, path, cwd="/home/dev/shop", session_id=None, branch="main", start=None, entrypoint="cli"
    ):
        self.path, self.cwd = Path(path), str(cwd)
        self.session_id = session_id or str(uuid.uuid4())
        self.branch, self.entrypoint = branch, entrypoint
        self.prompt_id = ""
        self._clock = start.astimezone(UTC) if start else None
        self._parent = None
        self._prompt_parents = []
        self.path.parent.mkdir(parents=True, exist_ok=True)

    @property
    def size(self):
        return self.path.stat().st_size if self.path.exists() else 0

    def raw(self, record):
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record, separators=(",", ":")) + "\n")
        return self

    def record(self, kind, **fields):
        """With a `start`, records are a second apart. Without one they carry the present time."""
        time = self._clock or datetime.now(UTC)
        self._clock = self._clock and self._clock + timedelta(seconds=1)
        parent, self._parent = self._parent, str(uuid.uuid4())
        common = {
            "parentUuid": parent,
            "isSidechain": False,
            "type": kind,
            "uuid": self._parent,
            "timestamp": time.isoformat().replace("+00:00", "Z"),
            "entrypoint": self.entrypoint,
            "cwd": self.cwd,
            "sessionId": self.session_id,
            "gitBranch": self.branch,
        }
        return self.raw(common | fields)

    def user(self, content, **fields):
        return self.record(
            "user", promptId=self.prompt_id, message={"role": "user", "content": content}, **fields
        )

    def assistant(self, block, stop_reason, model="claude", **fields):
        message = {"role": "assistant", "model": model, "content": [block], "stop_reason": stop_reason}
        return self.record("assistant", message=message, **fields)

    def prompt(self, text):
        self.prompt_id = str(uuid.uuid4())
        self._prompt_parents.append(self._parent)
        if self.entrypoint.startswith("sdk"):
            return self.user(text, promptSource="sdk")
        return self.user(text, origin={"kind": "human"}, promptSource="typed")

    def slash(self, name, args=""):
        name = name.lstrip("/")
        tags = f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>"
        self.prompt(tags + (f"\n<command-args>{args}</command-args>" if args else ""))
        return self.user([{"type": "text", "text": f"The body of the {name} skill."}], isMeta=True)

    def reply(self, text):
        return self.assistant({"type": "text", "text": text}, "end_turn")

    def remark(self, text):
        """What Claude says between tool calls."""
        return self.assistant({"type": "text", "text": text}, "tool_use")

    def tool(self, name, given, output="", failed=False, result=None, **fields):
        self.call_id = f"toolu_{uuid.uuid4().hex[:24]}"
        self.assistant({"type": "tool_use", "id": self.call_id, "name": name, "input": given}, "tool_use")
        block = {"type": "tool_result", "tool_use_id": self.call_id, "content": output, "is_error": failed}
        return self.user([block], toolUseResult=f"Error: {output}" if failed else result or {}, **fields)

    def edit(self, relative_path):
        path = str(Path(self.cwd, relative_path))
        given = {"file_path": path, "old_string": "a", "new_string": "b"}
        return self.tool("Edit", given, f"The file {path} has been updated.", result={"filePath": path})

    def bash(self, command, output="", failed=False):
        content = f"Exit code 1\n{output}" if failed else output
        return self.tool(
            "Bash", {"command": command}, content, failed, {"stdout": output, "interrupted": False}
        )

    def commit(self, sha, message):
        command = f"git add -A && git commit -m \"$(cat <<'EOF'\n{message}\nEOF\n)\""
        return self.bash(command, f"[{self.branch} {sha[:7]}] {message.splitlines()[0]}\n 1 file changed")

    def user_shell(self, command, output):
        """A line that the user ran with `!`."""
        self.user(f"<bash-input>{command}</bash-input>")
        return self.user(f"<bash-stdout>{output}</bash-stdout><bash-stderr></bash-stderr>")

    def refuse(self, name, given, feedback):
        return self.tool(name, given, REFUSED, failed=True, userFeedback=feedback)

    def todos(self, **statuses):
        todos = [{"content": text, "status": status} for status, texts in statuses.items() for text in texts]
        return self.tool("TodoWrite", {"todos": todos})

    def subagent(self, name):
        """Starts one, and returns its own transcript."""
        self.tool("Agent", {"description": "Help"}, result={"agentId": name, "status": "async_launched"})
        path = self.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl"
        return Transcript(path, self.cwd, self.session_id, self.branch, self._clock)

    def notification(self, call_id):
        self.prompt_id = str(uuid.uuid4())
        text = f"<task-notification>\n<tool-use-id>{call_id}</tool-use-id>\n</task-notification>"
        return self.user(text, origin={"kind": "task-notification"})

    def scheduled(self, text):
        self.record("system", subtype="scheduled_task_fire", content="Running scheduled task")
        self.prompt_id = str(uuid.uuid4())
        return self.user(text, isMeta=True, promptSource="system")

    def interrupt(self):
        return self.user([{"type": "text", "text": "[Request interrupted by user]"}])

    def api_error(self, text):
        block = {"type": "text", "text": text}
        return self.assistant(block, "stop_sequence", model="<synthetic>", isApiErrorMessage=True)

    def compact(self, summary):
        self.record("system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=self._parent)
        opening = "This session is being continued from a previous conversation that ran out of context."
        return self.user(f"{opening}\n\nSummary:\n{summary}", isCompactSummary=True)

    def rewind(self, prompts=1):
        """The next prompt takes the place of the last `prompts`."""
        self._parent = self._prompt_parents[-prompts]
        del self._prompt_parents[-prompts:]
        return self

    def title(self, text):
        return self.raw({"type": "ai-title", "aiTitle": text, "sessionId": self.session_id})

    def recap(self, text):
        return self.record("system", subtype="away_summary", content=f"{text} (turn off recaps in /config)")

    def brief(self, text):
        return self.record("attachment", attachment={"type": "hook_additional_context", "content": [text]})

    def fork(self, path, session_id=None):
        """A copy with a new session id and no marker, as `--fork-session` makes."""
        fork = Transcript(path, self.cwd, session_id, self.branch, self._clock, self.entrypoint)
        for line in self.path.read_text(encoding="utf-8").splitlines():
            fork.raw(json.loads(line) | {"sessionId": fork.session_id})
        fork._parent = self._parent
        return fork

    def draft(self, **options):
        return compose(catch_up(self.path, **options), self.cwd)
