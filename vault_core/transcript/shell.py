"""Reads shell commands and their output for commits, checks and other deeds."""

import re
from functools import lru_cache
from typing import NamedTuple

from vault_core.transcript.events import Ran, UserRan

_LONGEST = 1 << 16
# Where a command begins: after a separator, any variables and wrappers, and the program's folder.
_START = (
    r"(?:^|[;&|(\n])[ \t]*+(?:\w++=\S*+ |(?:time|sudo|env|xvfb-run|command|rtk|timeout \w++) )*+"
    r"(?:'[^'\n]{0,200}/|\"[^\"\n]{0,200}/|[\w.~/-]{0,200}/)?"
)
_LAUNCHERS = r"npx|bunx|uvx|(?:uv|poetry|pipenv|pdm|hatch) run|(?:pnpm|bundle|yarn) exec|python[\d.]* -m"
_CHECKERS = (
    r"pytest|unittest|tox|nox|mypy|pyright|ruff check|flake8|jest|vitest|mocha|tsc|eslint|playwright test"
    r"|rspec|rubocop|phpunit|phpstan|ctest|golangci-lint|xcodebuild|manage\.py test"
)
_RUNNERS = (
    r"npm|pnpm|yarn|bun|deno|go|cargo|make|just|mise|task|mix|dotnet|swift|mvnw?|gradlew?|rake|rails"
    r"|composer|turbo|nx|zig|bazel|sbt|stack|cabal|flutter|dart"
)
_GOALS = r"test|check|lint|build|typecheck|type-check|verify|e2e|spec|clippy|vet|compile|analyze"
_FLAGS = r"(?: --?[\w-]++(?:[ =][@\w./-]++)??){0,3}"
_CHECK = re.compile(
    rf"{_START}(?:(?:{_LAUNCHERS}) )?"
    rf"({_CHECKERS}|(?:{_RUNNERS})(?: run)?{_FLAGS} (?:{_GOALS})[\w:-]{{0,30}}+)(?![\w./-])"
)
_GIT = r"git(?: -[Cc] \S++| --no-pager)*+"
DEEDS = {
    "commit": rf"{_GIT} commit",
    "push": rf"{_GIT} push(?![^;&|\n]{{0,200}}(?:--delete|--dry-run))",
    "merge": r"(?:gh pr|glab mr) merge(?![^;&|\n]{0,200}--auto)",
    "pull_request": r"(?:gh pr|glab mr) create",
    "publish": r"(?:gh|glab) (?:pr|mr|issue|release) (?:edit|comment|close|create|review)"
    r"|\w++ (?:publish|deploy)\b",
    "write": rf"sed -i|perl -p?i|{_GIT} (?:mv|rm|apply|revert|cherry-pick|merge(?!-))"
    r"|(?:cat|echo|printf) [^|;&>\n]{0,200}+>>?+ ?+(?![/&$])",
    "format": rf"(?:(?:{_LAUNCHERS}) )?(?:ruff format|cargo fmt|gofmt -w|prettier --write)"
    r"(?![^;&|\n]{0,200}--(?:check|diff))",
    "discard": rf"{_GIT} (?:restore(?! --staged)|checkout (?:HEAD )?(?:-- |\.)|reset --hard|stash(?! list))",
    "recall": r"vaultline['\"]? (?:resume|search|info|list|why|status|draft)",
}
_DEED = re.compile(f"{_START}(?:" + "|".join(f"(?P<{name}>{form})" for name, form in DEEDS.items()) + ")")
_RESET = re.compile(rf"{_START}{_GIT} reset(?: --\w++)?+ HEAD(?:~1?|\^) *+(?:$|[;&|\n]|2>)")
_MERGED = re.compile(r"(?:gh pr|glab mr) merge(?: --?[\w-]++)*+ (\d{1,9})\b")
_REFUSED = re.compile(r"^(?:fatal:|error: failed to push| ! \[|X |GraphQL:)|is not mergeable", re.MULTILINE)
_COMMIT_REFUSED = re.compile(r"no changes added|\.\.\.Failed|^fatal:", re.MULTILINE)
_NEVER_STARTED = (
    "exit code 126", "exit code 127", "command not found", "script not found", "missing script",
    "no rule to make",
)  # fmt: skip
_HEREDOC = re.compile(r"<<-? ?['\"]?(\w{1,40})['\"]?[^\n]{0,500}+\n")
_QUOTED = r"""(?:"((?:[^"\\]++|\\.)*+)"|'([^']*+)')"""
_MESSAGE = re.compile(rf" (?:-[a-z]{{0,4}}m|--message)[ =]?{_QUOTED}", re.DOTALL)
_BODY = re.compile(rf" (?:--body|--description|-b)[ =]{_QUOTED}", re.DOTALL)
_COMMIT = re.compile(rf"{_GIT} commit\b")
_COMMITTED = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.*)", re.MULTILINE)
_SHORTENED = re.compile(r"^ok\W{1,4}([0-9a-f]{7,40})\b", re.MULTILINE)  # by an output filter
_COMPLAINT = re.compile(r"fatal:|error:|\bFailed|aborted")
_ONLY_SHOWS = re.compile(rf"{_START}(?:cat|grep|rg|tail|head|less|sed|jq|gh run) ")
_PULL_REQUEST = re.compile(r"^https://\S{1,200}/(?:pull|merge_requests)/\d+$", re.MULTILINE)
_DESCRIBES_PULL_REQUEST = re.compile(r"(?:gh pr|glab mr) (?:create|edit)\b")
_TITLE = re.compile(
    _DESCRIBES_PULL_REQUEST.pattern
    + r"""[^\n]{0,300}? (?:--title|-t)[ =](?:"([^"$\n]{4,300})"|'([^'\n]{4,300})')"""
)
_COUNTED_FAILURES = re.compile(
    r"^(?:FAIL\b|--- FAIL|BUILD FAILED|Found [1-9]\d* errors?(?! \(\d+ fixed, 0))"
    r"|\b[1-9]\d*+ (?:failed|failing|fail)\b|\berror TS\d",
    re.MULTILINE,
)
_FAILED_TEST = re.compile(
    r"^[ \t]*+(?:FAILED|FAIL:?|--- FAIL:|ERROR:|\(fail\)) ++(?![(\[])([\w./:\[\]-]{3,100})(?!\S)"
    r"|^test (\S{3,100}) \.\.\. FAILED",
    re.MULTILINE,
)


class Made(NamedTuple):
    sha: str
    message: str
    amends: bool


class Effects(NamedTuple):
    """What one command did to the project."""

    commits: list[Made]
    deeds: list[str]  # those that went through, and `failed push`
    checks: list[str]
    checks_failed: bool


def effects(ran: Ran | UserRan) -> Effects:
    """Whether a command of the user's failed is not known, so it tells nothing of a check."""
    command = without_heredocs(ran.command)
    if "git init" in command and _is_experiment(command):
        return Effects([], [], [], False)
    failed, sha = (ran.failed, ran.commit) if isinstance(ran, Ran) else (False, "")
    tried, names = _deeds_and_checks(command)
    done = [deed for deed in tried if not failed and not _was_refused(deed, command, ran.output)]
    if "push" in tried and "push" not in done:
        done.append("failed push")
    # In a command that also commits, it may be git that failed.
    if names and (isinstance(ran, UserRan) or (failed and "commit" in tried) or _never_started(ran.output)):
        names = []
    made = commits(ran.command, ran.output, failed, sha)
    return Effects(made, done, names, bool(names) and has_failed(command, ran.output, failed))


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
    while "<<" in command and (opening := _HEREDOC.search(command, done)):
        kept.append(command[done : opening.end()])
        end = command.find(f"\n{opening[1]}", opening.end() - 1)
        done = len(command) if end < 0 else end + 1 + len(opening[1])
    return "".join(kept) + command[done:]


def deeds(command: str) -> list[str]:
    found = [deed.lastgroup or "" for deed in _DEED.finditer(command)]
    if " reset " in command and _RESET.search(command):
        found.append("reset")  # of the latest commit
    return [deed for deed in found if not (deed == "write" and _is_experiment(command))]


def _is_experiment(command: str) -> bool:
    return "/tmp" in command or "mktemp" in command


def _was_refused(deed: str, command: str, output: str) -> bool:
    """A pipe hides the exit status."""
    if deed == "commit":
        return "git status" not in command and bool(_COMMIT_REFUSED.search(output))
    return deed in ("push", "merge") and bool(_REFUSED.search(output))


def merged_number(command: str) -> str:
    found = _MERGED.search(command)
    return found[1] if found else ""


def checks(command: str) -> list[str]:
    return _CHECK.findall(command)


def has_failed(command: str, output: str, failed: bool) -> bool:
    """By the exit status, or by the runner's own count if a pipe hides that."""
    if "|" not in command and ";" not in command:
        return failed
    tail = output[-3000:]
    might = "FAIL" in tail or "fail" in tail or "error" in tail  # many times faster than the pattern
    return bool(might and _COUNTED_FAILURES.search(tail))


def pull_request(output: str) -> str:
    found = _PULL_REQUEST.search(output)
    return found[0] if found else ""


def pull_request_title(command: str) -> str:
    found = _TITLE.search(command)
    return (found[1] or found[2]).replace("\\", "") if found else ""


def pull_request_body(command: str) -> str:
    start = _DESCRIBES_PULL_REQUEST.search(command)
    return _text_given(_BODY, command[start.end() :].replace("\\\n", " ")) if start else ""


def commit_message(command: str) -> str:
    start = _COMMIT.search(command)
    return _text_given(_MESSAGE, command[start.end() :]) if start else ""


def failed_test(output: str) -> str:
    found = _FAILED_TEST.search(output)
    return (found[1] or found[2]) if found else ""


def commits(command: str, output: str, failed: bool, sha: str) -> list[Made]:
    """The commits that a command made, each with its whole message. `sha` is one that the client saw."""
    if "commit" not in command and not sha and not _is_wrapped_commit(output):
        return []
    starts = [found.start() for found in _COMMIT.finditer(command, 0, _LONGEST)][:20]
    parts = [command[start:end] for start, end in zip(starts, [*starts[1:], len(command)], strict=False)]
    if parts and not sha and "commit" not in deeds(without_heredocs(command)):
        parts = []  # it is only mentioned, or is the argument of a wrapper
    if not parts and _ONLY_SHOWS.match(command):
        return []
    asked = [(commit_message(part), " --amend" in part.partition("\n")[0]) for part in parts]
    made = []
    for confirmed, subject in _COMMITTED.findall(output)[:20]:
        same = (entry for entry in asked if entry[0].startswith(subject.strip()[:30]))
        message, amends = next(same, (subject, any(amends for _, amends in asked)))
        made.append(Made(confirmed[:7], message, amends))
    if made or failed or not asked or "nothing to commit" in output or "no changes added" in output:
        return made
    message, amends = asked[-1]
    sha = sha if re.fullmatch(r"[0-9a-f]{7,64}", sha) else _hash_in(output, message.partition("\n")[0])
    return [Made(sha[:7], message, amends)] if message and (sha or _went_through(parts[-1], output)) else []


def _went_through(command: str, output: str) -> bool:
    """Of a commit that shows no hash. After a pipe, the exit status is no proof."""
    if " changed, " in output or " mode 100" in output:
        return True
    own = _MESSAGE.sub("", without_heredocs(command)).partition("&&")[0]
    return "|" not in own and "--dry-run" not in own and not _COMPLAINT.search(output[-3000:])


def _is_wrapped_commit(output: str) -> bool:
    """A script or an alias does not say `commit`, but git's answer shows what it did."""
    return " changed, " in output and bool(_COMMITTED.search(output))


def _hash_in(output: str, subject: str) -> str:
    """A quiet commit is often followed by `git log --oneline`."""
    logged = rf"^([0-9a-f]{{7,40}}) (?:\([^)\n]*+\) )?{re.escape(subject[:60])}"
    found = _SHORTENED.search(output) or re.search(logged, output, re.MULTILINE)
    return found[1] if found else ""


def _text_given(option: re.Pattern[str], command: str) -> str:
    """In a here-document, or after the option, which may come once for each paragraph."""
    opening = _HEREDOC.search(command)
    if opening and opening.start() < command.find("\n") and "&&" not in command[: opening.start()]:
        return command[opening.end() :].partition(f"\n{opening[1]}")[0].strip()
    paragraphs = [
        re.sub(r'\\(["`$\\])', r"\1", double) or single for double, single in option.findall(command)
    ]
    return "\n\n".join(paragraphs).strip()
