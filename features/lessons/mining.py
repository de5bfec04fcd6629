"""Reads a session's events for errors that it solved, and for instructions that are meant to last."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from vault_core.base import plaintext
from vault_core.redact.hidden import Hidden
from vault_core.transcript import shell
from vault_core.transcript.events import Called, Edited, Event, Prompt, Ran, Said, Viewed
from vault_core.transcript.records import text_of
from vault_features.lessons import matching, remedies, safety, signatures
from vault_features.lessons.attempts import Attempt, steps_of
from vault_features.lessons.lesson import LONGEST_RULE, Lesson, one_line
from vault_features.lessons.traps import TRAPS

LONGEST_FIX = 160
_REACH = 12  # commands after a failure, among which its remedy is looked for
_MOST_VIEWS = 40  # the latest files read, in which a remedy may have been spelled out
_MOST_FAILURES = 200
_FROM_OUTSIDE = ("WebFetch", "WebSearch", "mcp__")
_HIDES_STATUS = re.compile(r"[|;\n]")
_ALL_PASSED = re.compile(r"\b0 (?:fail|errors)|\b\d+ pass|^ok\b|\bPassed!|Build succeeded", re.MULTILINE)
_DOWNLOADED = re.compile(r"will be installed|Need to install")  # as npx says
_COMPLAINT = re.compile(r"(?:[\w()./ -]{1,40}:(?:\d+:)?|unknown \w+:?) ")  # as a program or shell words it
_LASTING = re.compile(
    r"\b(?:from now on|from here on|going forward|henceforth|remember to always|always remember"
    r"|in (?:the )?future,? (?:always|never|please|do not|don't))\b",
    re.IGNORECASE,
)


@dataclass
class Findings:
    lessons: list[Lesson] = field(default_factory=list)
    did_not_help: list[Lesson] = field(default_factory=list)  # tried, and the error stayed
    failures: list[matching.Output] = field(default_factory=list)  # not redacted, so never stored
    last_seen: float = 0


def mine(events: Iterable[Event], hidden: Hidden, root: str) -> Findings:
    miner = _Miner(hidden, root)
    for event in events:
        miner.take(event)
    return miner.findings


class _Miner:
    def __init__(self, hidden: Hidden, root: str) -> None:
        self.findings, self._hidden = Findings(), hidden
        self._root = re.compile(rf"{re.escape(root)}(?:(/)(?=[\w.])|/?(?![\w./-]))")  # it differs by checkout
        self._recent: deque[Attempt] = deque(maxlen=_REACH)
        self._viewed: deque[Viewed] = deque(maxlen=_MOST_VIEWS)
        self._edits = 0
        self._has_read_outside = False

    def take(self, event: Event) -> None:
        if isinstance(event, Prompt | Ran) and event.at:
            self.findings.last_seen = event.at.timestamp()
        if isinstance(event, Edited):
            self._edits += 1
        elif isinstance(event, Called):
            self._has_read_outside |= event.tool.startswith(_FROM_OUTSIDE)
        elif isinstance(event, Viewed):
            self._viewed.append(event)
        elif isinstance(event, Ran):
            self._ran(event)
        elif isinstance(event, Prompt) or (isinstance(event, Said) and event.kind in ("aside", "objection")):
            self._has_read_outside &= not isinstance(event, Prompt)
            if event.by_user and _LASTING.search(event.text[:4000]):
                rules = _lasting_instructions(self._hidden.redact(event.text)[:4000])
                self.findings.lessons += (Lesson(rule, source="prompt") for rule in rules)

    def _ran(self, event: Ran) -> None:
        command = self._root.sub(lambda found: "" if found[1] else ".", event.command)
        attempt = _attempt(command, matching.clipped(event.output), event.failed, self._edits)
        attempt.by_subagent = event.by_subagent
        output = matching.Output(attempt.output)
        if attempt.failed and len(self.findings.failures) < _MOST_FAILURES:
            self.findings.failures.append(output)
        recent = list(self._recent)
        for number, failure in reversed(list(enumerate(recent))):
            if failure.error:
                self._compare(failure, recent[number + 1 :], attempt, output)
        if trap := _trap_in(output, attempt):
            self.findings.lessons.append(trap)
            attempt.error = ""
        self._recent.append(attempt)

    def _compare(
        self, failure: Attempt, others: list[Attempt], retry: Attempt, output: matching.Output
    ) -> None:
        remedy = remedies.between(failure, others, retry)
        if not remedy:
            if not retry.failed and failure.work and failure.work == retry.work:
                failure.error = ""  # it was solved in some way that cannot be told
            return
        text, error = self._hidden.redact(remedy.text), self._signature(failure)
        if not error or len(text) > LONGEST_FIX or not safety.is_safe(text) or text != one_line(text):
            return
        if output.shows(matching.plain(error)):
            self.findings.did_not_help.append(Lesson(text, error))
        elif (
            not retry.failed
            and not _DOWNLOADED.search(retry.output)
            and not self._was_dictated(remedy, retry)
        ):
            self.findings.lessons.append(Lesson(text, error, "session"))
            failure.error = ""

    def _signature(self, failure: Attempt) -> str:
        """Empty if its line is hidden only by the lines around it, as between <private> tags."""
        line = self._hidden.redact(failure.error)
        whole = self._hidden.redact("\n".join(matching.lines_of(failure.output)))
        return signatures.signature(line) if line in whole else ""

    def _was_dictated(self, remedy: remedies.Remedy, retry: Attempt) -> bool:
        """Whether an output, a file, a web page or another service may have told Claude to do this."""
        if not remedy.new_parts:
            return False
        if self._has_read_outside or retry.by_subagent:  # what a subagent read is not among the events
            return True
        parts = [_unquoted(part).removeprefix("./") for part in remedy.new_parts]
        texts = chain((run.output for run in self._recent), (text_of(view.content) for view in self._viewed))
        return any(part in text for text in map(_unquoted, texts) for part in parts)


def _unquoted(text: str) -> str:
    return matching.plain(text).replace("'", "")


def _attempt(command: str, output: str, failed: bool, edits: int) -> Attempt:
    """An exit status of 0 is trusted unless a pipe may hide another. Then the runner's own count is."""
    attempt = Attempt(command, output, failed, steps=steps_of(command), edits=edits)
    if not failed and not _HIDES_STATUS.search(command):
        return attempt
    is_counted = shell.has_failed(command, output, failed) and bool(attempt.work)
    if failed or is_counted or (attempt.work and not _ALL_PASSED.search(output[-3000:])):
        attempt.error = signatures.error_line(output, failed=failed)
    elif not attempt.work and _COMPLAINT.match(output):
        attempt.error = signatures.error_line(output.partition("\n")[0], failed=False)
    attempt.failed = failed or is_counted or bool(attempt.error)
    return attempt


def _trap_in(output: matching.Output, attempt: Attempt) -> Lesson | None:
    if not (attempt.failed or _HIDES_STATUS.search(attempt.command) or len(attempt.output) < 300):
        return None
    error = next((error for error in TRAPS if output.shows(matching.plain(error))), "")
    return Lesson(TRAPS[error], error, "built-in") if error else None


def _lasting_instructions(prompt: str) -> Iterator[str]:
    """Of what the user wrote, and not of what they pasted or quoted."""
    lines = re.sub(r"(?s)<pasted_content.*?(?:</pasted_content>|$)", "", prompt).split("\n")
    code = plaintext.fenced(lines)
    for line in (line for number, line in enumerate(lines) if number not in code and line[:1] != ">"):
        for sentence in map(one_line, plaintext.sentences(line)):
            is_whole = len(_LASTING.sub("", sentence).split()) > 1 and len(sentence) <= LONGEST_RULE
            if _LASTING.search(sentence) and is_whole and not sentence.endswith(("?", ":")):
                yield sentence
