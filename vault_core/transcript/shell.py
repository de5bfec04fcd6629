"""Reads shell commands and their output for what they did: commits, checks, pushes, edits.

A commit is known by the hash that git printed, so one made in another terminal is not seen. Nor is a reset of
more than the latest commit. A command that changes files counts as work, but its files are not listed.
"""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from vault_core.redact.pattern import Patterns
from vault_core.transcript.events import Ran, UserRan

_LONGEST = 1 << 16
_SHAPES = Patterns("shell", os.path.dirname(__file__), verbose=False)
_NEVER_STARTED = (
    "exit code 126", "exit code 127", "command not found", "script not found", "missing script",
    "no rule to make",
)  # fmt: skip


class Made(NamedTuple):
    sha: str
    message: str
    amends: bool


class Effects(NamedTuple):
    """What one command did to the project."""

    commits: list[Made]
    deeds: list[str]  # as shell.txt names them: those that went through, and `failed push`
    checks: list[str]
    checks_failed: bool


def effects(ran: Ran | UserRan) -> Effects:
    command = without_heredocs(ran.command)
    if isinstance(ran, Ran) and len(ran.folder) > len("/tmp"):
        command = command.replace(f"{ran.folder}/", "./").replace(f"{ran.folder} ", ". ")
    if "git init" in command and _is_experiment(command):
        return Effects([], [], [], False)
    failed, sha = (ran.failed, ran.commit) if isinstance(ran, Ran) else (False, "")
    tried, names = _deeds_and_checks(command)
    done = [deed for deed in tried if not failed and not _was_refused(deed, command, ran.output)]
    # When a chain that ends in a check fails, it is the check that failed.
    if (failed and names and "write" in tried) or (not failed and _script_writes(ran.command, command)):
        done.append("write")
    if "push" in tried and "push" not in done:
        done.append("failed push")
    # In a command that also commits, it may be git that failed.
    is_unsure = failed and "commit" in tried
    is_hidden = bool(names) and (isinstance(ran, UserRan) or _hides_status(command))
    if names and (is_unsure or ((failed or is_hidden) and _never_started(ran.output))):
        names = []
    made = commits(ran.command, ran.output, failed, sha)
    return Effects(made, done, names, bool(names) and (_counts_failures(ran.output) if is_hidden else failed))


@lru_cache(maxsize=64)  # a session runs the same tests again and again
def _deeds_and_checks(command: str) -> tuple[list[str], list[str]]:
    return deeds(command), checks(command)


def _never_started(output: str) -> bool:
    start = output[:500].lower()
    return any(sign in start for sign in _NEVER_STARTED)


def without_heredocs(command: str) -> str:
    """A document that is being written may mention any command."""
    command = command[:_LONGEST]
    kept, done = [], 0
    while "<<" in command and (opening := _SHAPES.heredoc.search(command, done)):
        kept.append(command[done : opening.end()])
        end = command.find(f"\n{opening[1]}", opening.end() - 1)
        done = len(command) if end < 0 else end + 1 + len(opening[1])
    return "".join(kept) + command[done:]


def deeds(command: str) -> list[str]:
    found = [deed.lastgroup or "" for deed in _SHAPES.deed.finditer(f"\n{command}")]
    if " reset " in command and _SHAPES.reset.search(f"\n{command}"):
        found.append("reset")
    if _is_experiment(command):
        found = [deed for deed in found if deed not in ("write", "change")]
    # A patch is often kept in /tmp, wherever it is applied.
    return ["write" if deed == "patch" and "cd /tmp" not in command else deed for deed in found]


def _script_writes(whole: str, command: str) -> bool:
    """Of a script that is given in the command itself. `command` is `whole` less its here-documents."""
    if ("write" not in whole and "open(" not in whole) or _is_experiment(whole):
        return False
    return bool(_SHAPES.script.search(f"\n{command}") and _SHAPES.writes_file.search(whole, 0, _LONGEST))


def _is_experiment(command: str) -> bool:
    return "/tmp" in command or "mktemp" in command


def _was_refused(deed: str, command: str, output: str) -> bool:
    """A pipe hides the exit status."""
    if deed == "commit":
        return "git status" not in command and bool(_SHAPES.commit_refused.search(output))
    return deed in ("push", "merge") and bool(_SHAPES.refused.search(output))


def merged_number(command: str) -> str:
    return _first(_SHAPES.merged, command)


def checks(command: str) -> list[str]:
    return _SHAPES.check.findall(f"\n{command}")


def _hides_status(command: str) -> bool:
    return "|" in command or ";" in command


def has_failed(command: str, output: str, failed: bool) -> bool:
    """By the exit status, or by the runner's own count if a pipe hides that."""
    return _counts_failures(output) if _hides_status(command) else failed


def _counts_failures(output: str) -> bool:
    tail = output[-3000:]
    might = "FAIL" in tail or "fail" in tail or "error" in tail  # many times faster than the pattern
    return bool(might and _SHAPES.counted_failures.search(tail))


def pull_request(output: str) -> str:
    return _first(_SHAPES.address, output)


def pull_request_title(command: str) -> str:
    return _first(_SHAPES.title, command).replace("\\", "")


def pull_request_body(command: str) -> str:
    start = _SHAPES.describes.search(command)
    return _text_given(_SHAPES.body, command[start.end() :].replace("\\\n", " ")) if start else ""


def commit_message(command: str) -> str:
    start = _SHAPES.commit.search(command)
    return _text_given(_SHAPES.message, command[start.end() :]) if start else ""


def failed_test(output: str) -> str:
    return _first(_SHAPES.failed_test, output)


def commits(command: str, output: str, failed: bool, sha: str) -> list[Made]:
    """The commits that a command made, each with its whole message. `sha` is one that the client saw."""
    if "commit" not in command and not sha and not _is_wrapped_commit(output):
        return []
    starts = [found.start() for found in _SHAPES.commit.finditer(command, 0, _LONGEST)][:20]
    parts = [command[start:end] for start, end in zip(starts, [*starts[1:], len(command)], strict=False)]
    if parts and not sha and "commit" not in _deeds_and_checks(without_heredocs(command))[0]:
        parts = []  # it is only mentioned, or is the argument of a wrapper
    if not parts and _SHAPES.only_shows.match(f"\n{command}"):
        return []
    asked = [(commit_message(part), " --amend" in part.partition("\n")[0]) for part in parts]
    made = []
    for confirmed, subject in _SHAPES.committed.findall(output)[:20]:
        same = (entry for entry in asked if entry[0].startswith(subject.strip()[:30]))
        message, amends = next(same, (subject, any(amends for _, amends in asked)))
        made.append(Made(confirmed[:7], message, amends))
    if made or failed or not asked or "nothing to commit" in output or "no changes added" in output:
        return made
    message, amends = asked[-1]
    sha = sha if re.fullmatch(r"[0-9a-f]{7,64}", sha) else _hash_in(output, message.partition("\n")[0])
    return [Made(sha[:7], message, amends)] if sha or (message and _went_through(parts[-1], output)) else []


def _went_through(command: str, output: str) -> bool:
    """Of a commit that shows no hash. After a pipe, the exit status is no proof."""
    if " changed, " in output or " mode 100" in output:
        return True
    own = _SHAPES.message.sub("", without_heredocs(command)).partition("&&")[0]
    return "|" not in own and "--dry-run" not in own and not _SHAPES.complaint.search(output[-3000:])


def _is_wrapped_commit(output: str) -> bool:
    """A script or an alias does not say `commit`, but git's answer shows what it did."""
    return " changed, " in output and bool(_SHAPES.committed.search(output))


def _hash_in(output: str, subject: str) -> str:
    """A quiet commit is often followed by `git log --oneline`."""
    logged = rf"^([0-9a-f]{{7,40}}) (?:\([^)\n]*+\) )?{re.escape(subject[:60])}"
    if (sha := _first(_SHAPES.shortened, output)) or not subject:
        return sha
    return _first(re.compile(logged, re.MULTILINE), output)


def _first(pattern: re.Pattern[str], text: str) -> str:
    """What the pattern's group holds at its first match, or nothing."""
    found = pattern.search(text)
    return "".join(found.groups("")) if found else ""


def _text_given(option: re.Pattern[str], command: str) -> str:
    """In a here-document, or after the option, which may come once for each paragraph."""
    opening = _SHAPES.heredoc.search(command)
    if opening and opening.start() < command.find("\n") and "&&" not in command[: opening.start()]:
        return command[opening.end() :].partition(f"\n{opening[1]}")[0].strip()
    paragraphs = [
        re.sub(r'\\(["`$\\])', r"\1", double) or single for double, single in option.findall(command)
    ]
    return "\n\n".join(paragraphs).strip()
