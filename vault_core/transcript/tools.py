"""Tool calls and their results, as events."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder

from vault_core.transcript import mcp
from vault_core.transcript.cursor import Cursor
from vault_core.transcript.events import Event, Interrupted, Ran, Said, Task, TaskList
from vault_core.transcript.records import ANYTHING, Block, Record, decode, string, text_of

EDITORS = frozenset({"Edit", "Write", "MultiEdit", "NotebookEdit"})
AGENTS = frozenset({"Agent", "Task"})
CAUSE_LATER_TURNS = frozenset({"CronCreate", "ScheduleWakeup", "SendMessage"})
_REFUSED = ("The user doesn't want to", "[Request interrupted by user")
_NEVER_RAN = (*_REFUSED, "<tool_use_error>", "Permission ", "This command req")
_CLARIFYING = "The user wants to clarify"  # the client's words, in the place of the user's
_HOLDS_SECRETS = re.compile(  # in lower case, and each choice starts with a letter, which is much faster
    r"env(?<![a-z]env)(?:rc)?\b|printenv\b|secret|credential|passw|token|pgpass|n(?:et|pm)rc"
)
_OBJECTION = "the user said:\n"


class Input(Struct, gc=False):
    file_path: str = ""
    notebook_path: str = ""
    path: str = ""
    command: str = ""
    description: str = ""
    run_in_background: Any = None
    plan: str = ""
    todos: Any = None
    subject: str = ""
    taskId: str | int = ""
    status: str = ""
    skill: str = ""


class Outcome(Struct, rename="camel", gc=False):
    agent_id: str = ""
    answers: Any = None
    questions: Any = None
    plan: str | None = None
    task: Any = None
    git_operation: Any = None
    interrupted: Any = None
    background_task_id: Any = None


class Call(Struct, gc=False):
    tool: str
    input: Input
    subject: str  # its command, path or description
    is_shell: bool = False
    edits: tuple[str, ...] = ()  # the files that it would change, as it names them
    is_remote: bool = False  # those with relative paths are not on this disk
    folder: str = ""  # in which an MCP tool is told to run, or which it is told to open


_INPUT = Decoder(Input)
_OUTCOME = Decoder(Outcome)


def call_of(block: Block) -> Call:
    given = decode(_INPUT, block.input) or Input()
    subject = given.command or given.file_path or given.notebook_path or given.skill or given.description
    if block.name.startswith(mcp.PREFIX) and isinstance(fields := decode(ANYTHING, block.input), dict):
        return _mcp_call(block.name, given, fields, subject)
    path = given.file_path or given.notebook_path
    return Call(
        block.name, given, subject, block.name == "Bash", (path,) if path and block.name in EDITORS else ()
    )


def _mcp_call(tool: str, given: Input, fields: dict[str, object], subject: str) -> Call:
    if mcp.is_shell(tool, fields):
        return Call(tool, given, subject, is_shell=True, folder=string(fields, "cwd"))
    if command := mcp.git_command(tool, fields):
        return Call(tool, Input(command=command), command, is_shell=True, folder=mcp.repository(fields))
    edits = tuple(mcp.changed_files(tool, fields))
    subject = edits[0] if edits else subject or given.path or string(fields, "relative_path")
    return Call(
        tool, given, subject, False, edits, mcp.is_remote(tool, fields), mcp.project_opened(tool, fields)
    )


def sent_text(block: Block) -> str:
    """A channel or another session sees only what Claude sends it through a tool."""
    if block.name != "SendMessage" and not block.name.endswith("__reply"):
        return ""
    given = decode(ANYTHING, block.input)
    return string(given, "text") or string(given, "message") or string(given, "content")


@lru_cache(maxsize=1024)
def _names_secrets(subject: str) -> bool:
    return bool(_HOLDS_SECRETS.search(subject.lower()))


def may_show_secrets(call: Call) -> bool:
    """Searching every tool's output would make a read ten times slower."""
    return _names_secrets(call.subject[:1000])


def written_by(block: Block) -> str:
    given = decode(ANYTHING, block.input)
    return string(given, "content") or string(given, "new_string")


def outcome_of(record: Record) -> Outcome:
    return decode(_OUTCOME, record.tool_use_result) or Outcome()


def edited_paths(call: Call, result: Block, record: Record, cursor: Cursor) -> list[str]:
    """The files that a finished call changed. One that is not on this disk has an empty path."""
    if not call.edits or result.is_error:
        return []
    if call.tool in EDITORS:
        return [os.path.join(string(record.cwd), call.edits[0])]
    if mcp.reports_failure(call.tool, text_of(result.content)):
        return []
    # A server stays in the folder where it was started, whatever `cd` the shell has seen.
    folder = cursor.server_folder or cursor.cwd
    # An absolute path always counts, as a server in a container may have this disk mounted.
    return [
        os.path.join(folder, path) if os.path.isabs(path) or not call.is_remote else "" for path in call.edits
    ]


def ran(call: Call, result: Block, record: Record, turn: int, *, by_subagent: bool) -> Ran | None:
    """The shell command that a finished call ran to its end, if any."""
    if not call.is_shell or call.input.run_in_background:
        return None
    output, outcome = text_of(result.content), outcome_of(record)
    failed = bool(result.is_error) or mcp.reports_failure(call.tool, output)
    never_ran = record.tool_denial_kind or (failed and output.startswith(_NEVER_RAN))
    if never_ran or outcome.interrupted or outcome.background_task_id or output.startswith("Exit code 137"):
        return None
    made = outcome.git_operation.get("commit") if isinstance(outcome.git_operation, dict) else None
    sha = string(made, "sha") or mcp.commit_in(call.tool, output)
    return Ran(call.input.command, output, failed, turn, record.time(), sha, by_subagent, string(record.cwd))


def conversation(call: Call, result: Block, record: Record) -> Iterator[Event]:
    """What a finished call says about the plan and the user's wishes."""
    given = call.input
    if result.is_error:
        if call.tool == "ExitPlanMode" and given.plan:
            yield Said("proposal", given.plan)
        if (output := text_of(result.content)).startswith(_REFUSED):
            objection = (
                string(record.user_feedback) or output.partition(_OBJECTION)[2].partition("\n\nNote:")[0]
            )
            if not objection.startswith(_CLARIFYING):
                yield Said("objection", objection) if objection.strip() else Interrupted()
    elif call.tool == "ExitPlanMode":
        if plan := outcome_of(record).plan or given.plan:
            yield Said("plan", plan)
    elif call.tool.endswith("AskUserQuestion"):
        yield from _answers(outcome_of(record))
    elif call.tool == "TodoWrite" and isinstance(given.todos, list):
        todos = enumerate(given.todos)
        yield TaskList([Task(str(n), string(todo, "content"), string(todo, "status")) for n, todo in todos])
    elif call.tool == "TaskCreate":
        yield Task(string(outcome_of(record).task, "id") or result.tool_use_id, given.subject, "pending")
    elif call.tool == "TaskUpdate":
        yield Task(str(given.taskId), given.subject, given.status)


def _answers(outcome: Outcome) -> Iterator[Event]:
    """A label such as "Option B" means little without the description that the user saw beside it."""
    described = {
        (string(question, "question"), string(option, "label")): string(option, "description")
        for question in _entries(outcome.questions)
        for option in _entries(question.get("options"))
    }
    for question, answer in outcome.answers.items() if isinstance(outcome.answers, dict) else ():
        description = described.get((question, string(answer)))
        choice = f"{string(answer)}: {description}" if description else string(answer)
        yield Said("answer", f"{' '.join(question.split())}\n{choice}")


def _entries(value: object) -> list[dict[str, object]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
