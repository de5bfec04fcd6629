"""Tool calls and their results, as events."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder

from vault_core.transcript.events import Edited, Event, Interrupted, Ran, Said, Task, TaskList
from vault_core.transcript.records import ANYTHING, Block, Record, decode, string, text_of

EDITORS = frozenset({"Edit", "Write", "MultiEdit", "NotebookEdit"})
AGENTS = frozenset({"Agent", "Task"})
SCHEDULERS = frozenset({"CronCreate", "ScheduleWakeup"})
_REFUSED = ("The user doesn't want to", "[Request interrupted by user")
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


_INPUT = Decoder(Input)
_OUTCOME = Decoder(Outcome)


def call_of(block: Block) -> Call:
    given = decode(_INPUT, block.input) or Input()
    subject = given.command or given.file_path or given.notebook_path or given.skill or given.description
    return Call(block.name, given, subject)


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


def changes(call: Call, result: Block, record: Record, turn: int, *, by_subagent: bool) -> Event | None:
    """What a finished call did to the project."""
    if call.tool in EDITORS and not result.is_error:
        path = call.input.file_path or call.input.notebook_path
        return Edited(os.path.join(string(record.cwd), path), turn, record.time()) if path else None
    if call.tool != "Bash" or call.input.run_in_background:
        return None
    output, outcome = text_of(result.content), outcome_of(record)
    failed = bool(result.is_error)
    never_ran = failed and output.startswith(
        (*_REFUSED, "<tool_use_error>", "Permission ", "This command req")
    )
    if never_ran or outcome.interrupted or outcome.background_task_id or output.startswith("Exit code 137"):
        return None
    made = outcome.git_operation.get("commit") if isinstance(outcome.git_operation, dict) else None
    return Ran(call.input.command, output, failed, turn, record.time(), string(made, "sha"), by_subagent)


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
