"""A shell command that was run, taken apart into its steps."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from vault_core.transcript import shell_paths

Step = list[str]  # the words of one simple command

VIEWERS = frozenset(
    (
        "cd", "pwd", "echo", "printf", "ls", "cat", "head", "tail", "grep", "rg", "find", "wc", "sort",
        "cut", "tr", "sed", "awk", "jq", "tee", "which", "sleep", "true", "test", "[", "export", "for", "if",
        "uniq", "done", "fi", "diff", "tree", "xargs",
    )
)  # fmt: skip
GIT_VIEWS = [["git", name] for name in ("status", "diff", "log", "show", "rev-parse")]
_INTERPRETER = re.compile(r"(?:python[\d.]*|node|ruby|sh)$")
NAME = re.compile(r"[A-Za-z][A-Za-z:_-]{0,30}")


@dataclass
class Attempt:
    command: str
    output: str
    failed: bool
    error: str = ""  # the line that says why
    steps: list[Step] = field(default_factory=list)
    edits: int = 0  # how many the session had made by then
    by_subagent: bool = False

    @cached_property
    def work(self) -> list[Step]:
        """The steps that do more than look."""
        aside = [*GIT_VIEWS, ["git", "add"], ["git", "branch"]]
        return [step for step in self.steps if step[0] not in VIEWERS and step[:2] not in aside]

    def names(self, word: str) -> bool:
        """Whether its error is about this word."""
        short = rf"|option -- '?{word[1]}\b" if re.fullmatch(r"-\w", word) else ""
        return bool(re.search(rf"(?<![\w-]){re.escape(word.partition('=')[0])}(?![\w-]){short}", self.error))


def steps_of(command: str) -> list[Step]:
    """Without redirections."""
    steps = []
    for words in shell_paths.commands(command):
        end = next((n for n, word in enumerate(words) if word and not word.strip("<>&")), len(words))
        step = words[: end - 1] if end < len(words) and words[end - 1] in ("1", "2") else words[:end]
        if step and step[0]:
            steps.append(step)
    return steps[:20]


def head(step: Step) -> str:
    """The program with its subcommands, which is what stays the same from one use to the next."""
    words = step[:1]
    for before, word in pairwise(step[:4]):
        is_script = _INTERPRETER.search(before) and re.fullmatch(r"-m|[\w./-]+\.\w+", word)
        if not (NAME.fullmatch(word) or is_script) or words == ["git", before]:
            break
        words.append(word)
    return " ".join(words[:1] if step[0] in VIEWERS else words)
