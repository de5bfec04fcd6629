"""What a session's tools show: commits and pull requests as they are made, and how things stand at the end.

Text here is not yet redacted, so it is kept whole or not at all.
"""

import os
import re
from collections.abc import Iterator
from typing import TypeVar

from vault_core.transcript import shell, tools
from vault_core.transcript.events import (
    Called,
    Edited,
    Event,
    Interrupted,
    Prompt,
    PullRequest,
    Ran,
    Said,
    Task,
    TaskList,
    UserRan,
)

V = TypeVar("V")

_MOST_REMEMBERED, _LONGEST_NAME = 200, 1000
_MOST_FILES, _MOST_CHECKS, _MOST_TASKS = 12, 4, 8
_SCRATCH = re.compile(r"(?:^|/)(?:\.git|node_modules|\.claude/(?:plans|projects))/")
_WORKTREE = re.compile(r"/\.claude/worktrees/[^/]+")
_COMMIT = re.compile(r"\bgit(?: -[Cc] \S++)*+ commit\b")
_PULL_REQUEST = re.compile(r"\b(?:gh pr|glab mr) (?:create|edit)\b")
_BODY = re.compile(
    r"""<<-? ?['"]?(?P<end>\w{1,40})['"]?[^\n]{0,500}\n| (?:--body|--description|-b|-[a-z]{0,3}m)[ =]"""
    r"""(?:"(?!\$\()(?P<double>(?:[^"\\]++|\\.)*+)"|'(?P<single>[^']*+)')""",
    re.DOTALL,
)
_NOT_COMMITTED = re.compile(r"nothing to commit|no changes added|\.\.\.Failed|^fatal:", re.MULTILINE)
_NEVER_STARTED = re.compile(r"(?:command|script) not found|missing script|no rule to make", re.IGNORECASE)


class Facts:
    def __init__(self, root: str) -> None:
        self._root = _WORKTREE.sub("", root).rstrip("/") + "/"
        self._uncommitted: dict[str, None] = {}
        self._not_written: dict[str, None] = {}  # edits that were asked for, until they succeed
        self._checks: dict[str, str] = {}  # each checker's latest result
        self._stale_checks: set[str] = set()
        self._tasks: dict[str, Task] = {}
        self._push = ""
        self._pull_request = ""
        self._ending = ""

    def add(self, event: Event) -> list[tuple[str, str]]:
        """Takes note of the event. Returns the kind and text of any passages that it gives."""
        match event:
            case Ran():
                self._checked(event)
                return list(self._ran(event))
            case UserRan():  # whether it failed is not known, so it tells nothing of a check
                return list(self._ran(Ran(event.command, event.output, False, 0, event.at)))
            case Edited():
                self._not_written.pop(os.path.basename(event.path), None)
                self._edited(event.path)
            case TaskList():
                self._tasks = {}
                for task in event.tasks:
                    self._task(task)
            case Task():
                self._task(event)
            case PullRequest():
                self._pull_request = event.url
            case Interrupted():
                self._ending = "The user interrupted the last turn."
            case Said(kind="error"):
                self._ending = "The last turn ended in an API error."
            case Said(kind="text"):
                self._ending = ""
            case Called():
                self._ending = "The session stopped in the middle of a turn."
                if event.tool in tools.EDITORS and len(event.subject) < _LONGEST_NAME:
                    _remember(self._not_written, os.path.basename(event.subject), None)
            case Prompt() if event.text or event.command:
                self._ending = "The last prompt got no reply."
        return []

    def at_the_end(self) -> Iterator[str]:
        for name, result in list(self._checks.items())[-_MOST_CHECKS:]:
            later = " Files were edited after it." if name in self._stale_checks else ""
            yield f"The last command with `{name}` {result}.{later}"
        if self._uncommitted:
            names = ", ".join(list(self._uncommitted)[-_MOST_FILES:])
            more = " and others" if len(self._uncommitted) > _MOST_FILES else ""
            yield f"Edited, with no commit seen afterwards: {names}{more}"
        if self._not_written:
            names = ", ".join(list(self._not_written)[-_MOST_FILES:])
            yield f"The last edit was refused or failed for: {names}"
        if self._push:
            yield self._push
        if self._pull_request:
            yield f"Pull request: {self._pull_request}"
        still_open = [task for task in self._tasks.values() if task.status in ("pending", "in_progress")]
        for task in still_open[:_MOST_TASKS]:
            yield f"Not ticked off in the task list: {task.subject}"
        if self._ending:
            yield self._ending

    def _edited(self, path: str) -> None:
        path = _WORKTREE.sub("", os.path.normpath(path))
        relative = path.removeprefix(self._root)
        if relative != path and len(relative) < _LONGEST_NAME and not _SCRATCH.search(relative):
            _remember(self._uncommitted, relative, None)
            self._stale_checks = set(self._checks)

    def _task(self, task: Task) -> None:
        known = self._tasks.get(task.id, task)
        subject = task.subject or known.subject
        if 0 < len(subject) < _LONGEST_NAME:
            _remember(self._tasks, task.id, Task(task.id, subject, task.status or known.status))

    def _ran(self, ran: Ran) -> Iterator[tuple[str, str]]:
        command = shell.without_heredocs(ran.command)
        deeds = shell.deeds(command)
        for text in _commits(command, ran):
            self._uncommitted, self._push = {}, "No push was seen after the last commit."
            yield "commit", text
        if "push" in deeds:
            has_failed = ran.failed or shell.was_refused(ran.output)
            self._push = f"The last command with `git push` {'failed' if has_failed else 'succeeded'}."
        if ran.failed:
            return
        if "pull_request" in deeds:
            self._pull_request = shell.pull_request(ran.output) or self._pull_request
        if "pull_request" in deeds or "publish" in deeds:
            title, body = shell.pull_request_title(ran.command), _body(_PULL_REQUEST, ran.command)
            if title or body:
                yield "pull_request", f"{title}\n\n{body}"

    def _checked(self, ran: Ran) -> None:
        command = shell.without_heredocs(ran.command)
        if not (checks := shell.checks(command)) or _NEVER_STARTED.search(ran.output[:500]):
            return
        # One exit status does not say which of several checks failed, so they are named together.
        name = " + ".join(dict.fromkeys(checks))
        result = "showed no failure"
        if shell.has_failed(command, ran.output, ran.failed):
            test = shell.failed_test(ran.output)
            result = f"failed at `{test}`" if test else "failed"
        for earlier in [other for other in self._checks if set(other.split(" + ")) <= set(checks)]:
            del self._checks[earlier]
        _remember(self._checks, name, result)
        self._stale_checks.discard(name)


def _remember(table: dict[str, V], key: str, value: V) -> None:
    table[key] = value
    if len(table) > _MOST_REMEMBERED:
        del table[next(iter(table))]


def _commits(command: str, ran: Ran) -> list[str]:
    if "commit" not in command and " changed, " not in ran.output:
        return []
    if made := shell.commits(ran.command, ran.output, ran.failed, ran.commit):
        return [f"Committed {commit.sha}: {commit.message}" for commit in made]
    # A hook's long output often pushes git's answer out of the transcript.
    if _COMMIT.search(command) and not ran.failed and not _NOT_COMMITTED.search(ran.output):
        return [f"Ran `git commit`: {_body(_COMMIT, ran.command)}"]
    return []


def _body(program: re.Pattern[str], command: str) -> str:
    """The message that a program was given, in a here-document or after a flag."""
    start = program.search(command)
    if not start or not (found := _BODY.search(command, start.end())):
        return ""
    if found["end"]:
        return command[found.end() :].partition(f"\n{found['end']}")[0]
    return found["single"] or re.sub(r'\\(["`$\\])', r"\1", found["double"] or "")
