"""Print the note that a transcript would give, without storing it.

Claude Code keeps transcripts in ~/.claude/projects/FOLDER/SESSION-ID.jsonl.

examples:
  vaultline draft session.jsonl
  vaultline draft session.jsonl --digest   see what polish would send
  vaultline draft session.jsonl --polish   see what a model makes of it

--json prints:
  {title, goal, left_off, next_steps[], done[], decisions[], dead_ends[],
   blockers[], files[], commits[], brief}
  With --digest: {digest, characters, lines}
"""

import argparse
import os
import sys
from pathlib import Path

from vault_commands import console, place
from vault_core.base.errors import VaultlineError
from vault_core.brief import text
from vault_core.draft import paths
from vault_core.draft.compose import compose
from vault_core.notes.draft import Draft
from vault_core.redact.hidden import Hidden
from vault_core.scope import checkout
from vault_core.state import session_files
from vault_core.transcript import lines
from vault_core.transcript.cursor import Span
from vault_core.transcript.reading import Reading, catch_up
from vault_features.polish import digest

_FIELDS = (
    "title", "goal", "left_off", "next_steps", "done", "decisions", "dead_ends", "blockers",
    "files", "commits",
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False  # only --polish, in full, agrees to spend tokens
    parser.add_argument("transcript", type=Path, metavar="TRANSCRIPT", help="a session's .jsonl file")
    polish = parser.add_mutually_exclusive_group()
    polish.add_argument(
        "--digest",
        action="store_true",
        help="print the redacted text that --polish would send to a model, and send nothing",
    )
    polish.add_argument(
        "--polish",
        action="store_true",
        help="have a model write the note; this spends tokens, and counts towards polish_daily_limit",
    )
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    path: Path = args.transcript
    if not path.exists():
        raise VaultlineError(f"{path} does not exist")
    if not path.is_file() or (path.stat().st_size and not lines.is_transcript(path)):
        hint = "pass a session's .jsonl file from ~/.claude/projects"
        raise VaultlineError(f"{path} is not a Claude Code transcript", hint)
    place.showing_private()
    hidden, off = Hidden(), list[Span]()
    reading = catch_up(path, hidden=hidden)
    if session := _known_session(reading.session_id or path.stem):
        hidden, off = session
        reading = catch_up(path, off=off, hidden=hidden)
    root = _root(reading)
    if args.digest:
        _print_digest(digest.of_transcript(path, root=root, hidden=hidden, off=off), args.json)
        return 0
    draft = compose(reading, root)
    if draft and args.polish:
        draft = _polished(draft, digest.of_transcript(path, root=root, hidden=hidden, off=off), hidden)
    project = os.path.basename(root.partition("/.claude/worktrees/")[0]) or "project"
    if args.json:
        fields = {name: getattr(draft or Draft(), name) for name in _FIELDS}
        console.print_json(fields | {"brief": _brief(draft, project) if draft else ""})
    elif draft:
        from vault_core.notes import drafted  # PyYAML, which --json has no use for

        print(drafted.preview(draft, reading.session_id or path.stem, project), end="")
    else:
        print("No note: the session is empty, or is a script's or another tool's run that changed nothing.")
    return 0


def _known_session(session_id: str) -> tuple[Hidden, list[Span]] | None:
    """What the hooks know of the session: its secrets, and its turns that are off the record."""
    if not session_files.is_known(session_id):
        return None
    from vault_core.session import observing, owner, readings  # slow, and of no use for other transcripts

    if not (session := owner.load(session_id)):
        return None
    seen = observing.Observation(session, dry_run=True)
    return seen.hidden, readings.spans(seen.session)


def _print_digest(made: digest.Digest, as_json: bool) -> None:
    if as_json:
        console.print_json({"digest": made.text, "characters": len(made.text), "lines": len(made.lines)})
    elif made.text:
        print(made.text, end="")
    else:
        print("Nothing would be sent: the session is empty or off the record.", file=sys.stderr)


def _polished(draft: Draft, made: digest.Digest, hidden: Hidden) -> Draft:
    from vault_features import config
    from vault_features.polish import answer, client

    checked = answer.check(client.ask(made, config.load()), made, draft, hidden)
    for dropped in checked.dropped:
        print(f"Dropped, as {dropped.reason}: {dropped.text}", file=sys.stderr)
    if not checked.note:
        raise VaultlineError(
            "no sentence of the model's note passed the check against the session",
            "leave out --polish to see the draft",
        )
    return checked.note


def _root(reading: Reading) -> str:
    if os.path.isdir(reading.cwd):
        return checkout.find(reading.cwd).root
    return paths.likely_root(reading.cwd, (path for turn in reading.turns for path in turn.files))


def _brief(draft: Draft, project: str) -> str:
    date = f"{draft.updated.astimezone():%Y-%m-%d}" if draft.updated else ""
    header = text.header(project, draft.branch, date, 1)
    return text.compose(header, draft.goal, draft.left_off, draft.next_steps, draft.status, [])
