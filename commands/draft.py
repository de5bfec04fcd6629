"""Print the note that a transcript would give.

Writes nothing. Claude Code keeps transcripts in ~/.claude/projects/<folder>/<session id>.jsonl."""

import argparse
import os
from pathlib import Path

from vault_commands import console
from vault_core.base.errors import VaultlineError
from vault_core.brief import text
from vault_core.draft import paths
from vault_core.draft.compose import compose
from vault_core.notes.draft import Draft
from vault_core.scope import checkout
from vault_core.transcript import lines
from vault_core.transcript.reading import Reading, catch_up

_FIELDS = (
    "title", "goal", "left_off", "next_steps", "done", "decisions", "dead_ends", "blockers",
    "files", "commits",
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("transcript", type=Path, metavar="TRANSCRIPT", help="a session's .jsonl file")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    path: Path = args.transcript
    if not path.exists():
        raise VaultlineError(f"{path} does not exist")
    if not path.is_file() or (path.stat().st_size and not lines.is_transcript(path)):
        hint = "pass a session's .jsonl file from ~/.claude/projects"
        raise VaultlineError(f"{path} is not a Claude Code transcript", hint)
    reading = catch_up(path)
    root = _root(reading)
    draft = compose(reading, root)
    project = os.path.basename(root.partition("/.claude/worktrees/")[0]) or "project"
    if args.json:
        fields = {name: getattr(draft or Draft(), name) for name in _FIELDS}
        console.print_json(fields | {"brief": _brief(draft, project) if draft else ""})
    elif draft:
        from vault_core.notes import drafted  # PyYAML and pydantic, which --json has no use for

        print(drafted.preview(draft, reading.session_id or path.stem, project), end="")
    else:
        print("No note: the session is empty, or is a headless run that changed nothing.")
    return 0


def _root(reading: Reading) -> str:
    if os.path.isdir(reading.cwd):
        return checkout.find(reading.cwd).root
    return paths.likely_root(reading.cwd, (path for turn in reading.turns for path in turn.files))


def _brief(draft: Draft, project: str) -> str:
    date = f"{draft.updated.astimezone():%Y-%m-%d}" if draft.updated else ""
    header = text.header(project, draft.branch, date, 1)
    return text.compose(header, draft.goal, draft.left_off, draft.next_steps, draft.status, [])
