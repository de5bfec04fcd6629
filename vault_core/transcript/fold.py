"""Folds events into a reading. What is dropped depends on counts alone, so reads may be split anywhere.

The first and the latest turns are kept. Of those between, only files, commits, pushes, checks, pull requests
and the user's answers are. A text is redacted before it is cut, as a cut could hide a secret's label.
"""

from datetime import datetime
from functools import lru_cache

from vault_core.base import plaintext
from vault_core.redact import redact
from vault_core.transcript import echoes, events, shell
from vault_core.transcript.cursor import remember
from vault_core.transcript.thinking import without_thinking
from vault_core.transcript.tools import EDITORS
from vault_core.transcript.turns import Check, Commit, Edits, Reading, Task, Turn, Words

FIRST_TURNS, LATEST_TURNS = 6, 42
_TURNS_WITH_REMARKS = 16
MOST_FILES, MOST_COMMITS, MOST_TASKS, MOST_CHECKS = 200, 40, 60, 12
_MOST_UNWRITTEN = 12
_NOT_KEPT = ("aside", "objection")  # a draft never quotes these
_MOST_OF_A_KIND = {"text": 24, "answer": 8, "pull_request": 8, "reply": 3}
_LONGEST = {
    "prompt": 5000,
    "reply": 8000,
    "sent": 8000,
    "plan": 3000,
    "proposal": 3000,
    "commit": 3000,
    "summary": 12_000,
}
_LONGEST_OTHER = 1800
_LONGEST_RAW, _LONGEST_RAW_PROMPT = 40_000, 200_000  # longer texts are redacted and cut at once
_LONGEST_REDACTED, _MARGIN = 1_000_000, 50_000
_LONGEST_NAME = 1000
RETELLINGS = ("recap", "summary")
_LASTING = ("answer", "pull_request")


def apply(reading: Reading, event: events.Event) -> None:
    match event:  # the most frequent first
        case events.Called():
            _called(_current(reading), event)
        case events.Ran():
            _ran(_numbered(reading, event.turn), event)
        case events.Edited() if len(event.path) < _LONGEST_NAME:
            _edited(_numbered(reading, event.turn), event)
        case events.Said(kind="summary"):
            # Only at the start, where nothing else tells what was asked. A fork's is of its parent's work.
            if not reading.turns and not reading.forked:
                _said(_current(reading), event)
        case events.Said() if event.kind not in _NOT_KEPT:
            _said(_current(reading), event)
        case events.UserRan():
            _ran(_current(reading), event)
            _current(reading).ending = "replied"  # no reply is due
        case events.Prompt():
            _start_turn(reading, event)
        case events.Interrupted():
            _current(reading).ending = "interrupted"
        case events.Task():
            _task(reading, event)
        case events.TaskList():
            reading.tasks = {}
            for task in event.tasks[:MOST_TASKS]:
                _task(reading, task)
        case events.Titled():
            _titled(reading, event)
        case events.PullRequest():
            _current(reading).pull_request = _name(event.url)
        case events.Briefed():
            reading.briefed = list(dict.fromkeys([*reading.briefed, *echoes.of_brief(event.text)]))[-64:]
        case events.Rewound():
            _rewind(reading, event.number)


def raw_words(reading: Reading) -> list[Words]:
    """What has been added since the last `redact_raw_words`."""
    everything: list[Words | None] = [*reading.titles.values()]
    for turn in (reading.earlier, *reading.turns):
        everything += turn.words
        everything += (commit.message for commit in turn.commits)
        everything += (check.failure for check in turn.checks.values())
    return [words for words in everything if words and words.is_raw]


def redact_raw_words(reading: Reading) -> None:
    for words in raw_words(reading):
        _redact_and_clip(words)
    reading.cursor.branch = _name(reading.cursor.branch)


def clip(kind: str, text: str) -> str:
    """Whole lines from both ends of a redacted text: that is where requests and conclusions are."""
    text, most = text.strip(), _LONGEST.get(kind, _LONGEST_OTHER)
    if len(text) <= most:
        return text
    head, tail = text[: most * 2 // 3], text[-most // 3 :]
    head = head.rpartition("\n")[0] if "\n" in head[most // 3 :] else head.rpartition(" ")[0] or head
    rest = tail.partition("\n")[2]
    # A code fence that was cut in two would turn the remaining prose into code, or code into prose.
    closing = "\n```" if _ends_in_code(head) else ""
    opening = "```\n" if _ends_in_code(text[: len(text) - len(rest)]) else ""
    return f"{head}{closing}\n\n{opening}{rest}".strip()


def _ends_in_code(text: str) -> bool:
    lines = text.split("\n")
    return len(lines) in plaintext.fences(lines).values()


def _redact_and_clip(words: Words) -> None:
    if len(words.text) > _LONGEST_REDACTED:
        # A secret that this cut splits lies at the very end, which is thrown away.
        text = redact(words.text[:_LONGEST_REDACTED])[:-_MARGIN]
    else:
        text = redact(words.text)
    if words.kind == "text":
        text = clip("reply", text)  # as it would have been, had a read ended just after it
    words.text = shell.failed_test(text) if words.kind == "failure" else clip(words.kind, text)
    words.is_raw = False


def _words(kind: str, text: str) -> Words:
    words = Words(kind, text)
    if len(text) > (_LONGEST_RAW_PROMPT if kind == "prompt" else _LONGEST_RAW):
        _redact_and_clip(words)
    return words


def _name(text: str) -> str:
    return _short_name(text) if len(text) < _LONGEST_NAME else redact(text)[:_LONGEST_NAME].rpartition(" ")[0]


@lru_cache(maxsize=2048)
def _short_name(text: str) -> str:
    return redact(text)


def _current(reading: Reading) -> Turn:
    if not reading.turns:
        reading.turns.append(Turn(reading.cursor.turn))  # the transcript starts in mid-turn
    return reading.turns[-1]


def _numbered(reading: Reading, number: int) -> Turn:
    if (current := _current(reading)).number == number:
        return current
    return next((turn for turn in reversed(reading.turns) if turn.number == number), reading.earlier)


def _start_turn(reading: Reading, prompt: events.Prompt) -> None:
    words = [_words("prompt", prompt.text)] if prompt.text else []
    reading.turns.append(Turn(prompt.number, prompt.prompt_id, _name(prompt.command), prompt.at, words))
    if len(reading.turns) > _TURNS_WITH_REMARKS:
        old = reading.turns[-_TURNS_WITH_REMARKS - 1]
        old.words = [words for words in old.words if words.kind not in ("text", "proposal")]
    if len(reading.turns) > FIRST_TURNS + LATEST_TURNS:
        _keep_what_lasts(reading.turns.pop(FIRST_TURNS), reading.earlier)


def _keep_what_lasts(turn: Turn, earlier: Turn) -> None:
    for path, edits in turn.files.items():
        _count(earlier.files, path, edits)
    _add_commits(earlier, turn.commits)
    for name, check in turn.checks.items():
        _add_check(earlier, name, check)
    earlier.deeds |= {deed: time for deed, time in turn.deeds.items() if deed != "recall"}
    earlier.pull_request = turn.pull_request or earlier.pull_request
    earlier.merged = turn.merged if "merge" in turn.deeds else earlier.merged
    earlier.words = [*earlier.words, *(words for words in turn.words if words.kind in _LASTING)][-12:]
    earlier.calls += turn.calls


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else 0


def _count(files: dict[str, Edits], path: str, edits: Edits) -> None:
    if before := files.get(path):
        files[path] = Edits(before.count + edits.count, max(before.time, edits.time))
    elif len(files) < MOST_FILES:
        files[path] = edits


def _add(turn: Turn, words: Words) -> None:
    turn.words.append(words)
    _trim(turn, words.kind)


def _trim(turn: Turn, kind: str) -> None:
    same = [index for index, words in enumerate(turn.words) if words.kind == kind]
    if len(same) > _MOST_OF_A_KIND.get(kind, 1):
        del turn.words[same[0]]


def _said(turn: Turn, said: events.Said) -> None:
    is_reply = said.kind == "text" and said.ends_turn
    # Thinking goes before the text is cut, which could split its tags.
    text = without_thinking(said.text) if said.kind in ("text", *RETELLINGS) else said.text
    if text.strip():
        _add(turn, _words("reply" if is_reply else "sent" if said.is_sent else said.kind, text))
    if said.kind in ("text", "error"):
        turn.ending = "error" if said.kind == "error" else "replied" if is_reply else "open"


def _called(turn: Turn, called: events.Called) -> None:
    turn.calls += 1
    turn.ending = "open"
    # Older clients do not say whether a text ends the turn: a tool call after it shows that it did not.
    for words in reversed(turn.words):
        if words.kind in RETELLINGS:
            continue
        if words.kind not in ("reply", "sent"):
            break
        words.kind = "text"
        words.text = words.text if words.is_raw else clip("text", words.text)
    if len(turn.words) > _MOST_OF_A_KIND["text"]:
        _trim(turn, "text")
    if called.tool in EDITORS and len(called.subject) < _LONGEST_NAME:
        turn.unwritten = [*turn.unwritten, _name(called.subject)][-_MOST_UNWRITTEN:]
    if called.tool in ("Skill", "SlashCommand") and called.subject.lstrip("/").startswith("vault:"):
        turn.deeds["recall"] = 0
    if called.tool == "Bash" and "git commit" in called.subject:
        turn.deeds["commit under way"] = 0  # until its result comes


def _edited(turn: Turn, edited: events.Edited) -> None:
    if not edited.path:
        turn.deeds["publish"] = _seconds(edited.at)
        return
    path = _name(edited.path)
    _count(turn.files, path, Edits(1, _seconds(edited.at)))
    turn.unwritten = [asked for asked in turn.unwritten if not path.endswith(asked)]


def _ran(turn: Turn, ran: events.Ran | events.UserRan) -> None:
    effects, time = shell.effects(ran), _seconds(ran.at)
    turn.deeds.pop("commit under way", None)
    for made in effects.commits:
        _add_commits(turn, [Commit(made.sha, _words("commit", made.message), time, made.amends)])
    for deed in effects.deeds:
        turn.deeds[deed] = max(turn.deeds.get(deed, 0), time)
    if "merge" in effects.deeds:
        turn.merged = shell.merged_number(ran.command)
    if isinstance(ran, events.Ran) and ran.by_subagent:
        return
    if "pull_request" in effects.deeds:
        turn.pull_request = _name(shell.pull_request(ran.output)) or turn.pull_request
    may_name_one = "pull_request" in effects.deeds or "publish" in effects.deeds
    if may_name_one and (title := shell.pull_request_title(shell.without_heredocs(ran.command))):
        _add(turn, _words("pull_request", title))
    if effects.checks_failed:
        # There is no telling which link of a chain failed, so the chain is one check.
        chain = " && ".join(dict.fromkeys(effects.checks[:3]))
        _add_check(turn, _name(chain), Check(_words("failure", ran.output), time))
    else:
        for name in effects.checks:
            _add_check(turn, _name(name), Check(None, time))


def _add_check(turn: Turn, name: str, check: Check) -> None:
    turn.checks.pop(name, None)
    remember(turn.checks, name, check, MOST_CHECKS)


def _add_commits(turn: Turn, commits: list[Commit]) -> None:
    turn.commits = sorted(turn.commits + commits, key=lambda commit: commit.time)[-MOST_COMMITS:]


def _task(reading: Reading, change: events.Task) -> None:
    before = reading.tasks.get(change.id)
    subject = _name(change.subject) or (before.subject if before else "")
    status = change.status if change.status in ("pending", "in_progress", "completed", "deleted") else ""
    if subject:
        status = status or (before.status if before else "pending")
        remember(reading.tasks, change.id, Task(subject, status, _current(reading).number), MOST_TASKS)


def _titled(reading: Reading, titled: events.Titled) -> None:
    """A title from before the first prompt may have come along from a parent or a cleared session."""
    source = "user" if titled.by_user else "client"
    if not reading.cursor.has_begun:
        source += " inherited"
    reading.titles[source] = _words("title", without_thinking(titled.text))


def _rewind(reading: Reading, number: int) -> None:
    reading.turns = [turn for turn in reading.turns if turn.number < number]
    reading.tasks = {key: task for key, task in reading.tasks.items() if task.turn < number}
    if len(reading.turns) < FIRST_TURNS:
        reading.earlier = Turn(0)
