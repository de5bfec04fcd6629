"""Show the sessions that changed a file, with their decisions, dead ends and commits.

The newest come first, teammates' included. Renames are followed, and the file need not exist any more.

examples:
  vaultline why src/cart.py
"""

import argparse
import os
import sys
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import catalog
from vault_core.notes.summary import Summary
from vault_core.scope import checkout as checkouts
from vault_core.scope.checkout import Checkout
from vault_features.search import renames

_LIMIT, _MAX_LIMIT = 5, 1_000_000
_ROOM = 1900  # characters for the default number of sessions: about 500 tokens
_ITEM_CHARS = 160


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="relative to this folder, or absolute")
    parser.add_argument(
        "--limit", type=int, default=_LIMIT, metavar="N", help="the most sessions to show (5)"
    )
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.limit < 1:
        raise VaultlineError("--limit must be 1 or more")
    project, limit = place.project(), min(args.limit, _MAX_LIMIT)
    checkout, path = _locate(args.file)
    names = [name.encode(errors="replace").decode() for name in renames.names(checkout, path)]
    changes = {*names, *renames.commits(checkout, names)}
    notes, faults = catalog.query(project, lambda found: (found.touching(changes, limit + 1), found.faults()))
    notes, has_more = notes[:limit], len(notes) > limit
    place.showing(project.vault for _ in notes)
    for fault in faults[:3]:
        print(f"vaultline: not searched: {history.path(fault)}", file=sys.stderr)
    if args.json:
        console.print_json([_as_json(project.vault, note, names) for note in notes])
    elif notes:
        print(history.opening(project.name, ", also named ".join(map(history.path, names[:3]))))
        for note in notes:
            room = _ROOM // min(len(notes), _LIMIT)
            print("", *_lines(project.vault, note, names, room), sep="\n")
        print("\nThere are earlier sessions: `--limit N` shows more." * has_more + f"\n{history.END}")
    else:
        print(f"No note of {history.line(project.name)} lists {history.path(path)} as changed.")
    return 0


def _locate(file: str) -> tuple[Checkout, str]:
    """The checkout that holds the file, and its path there. Any worktree of this project will do."""
    folder, name = os.path.split(os.path.abspath(os.path.expanduser(file)))
    target = os.path.join(os.path.realpath(folder), name)
    if os.path.isdir(target):
        raise VaultlineError(f"{file!r} is a folder", "name a file, or use `vaultline search`")
    own, holder = place.scope().checkout, checkouts.find(folder)
    checkout = holder if holder.main == own.main else own
    if not folders.is_within(target, checkout.root):
        raise VaultlineError(f"{file!r} is outside this project", "run this in the file's own project")
    return checkout, os.path.relpath(target, checkout.root)


def _reasons(note: Summary, names: list[str]) -> list[str]:
    """Each kind takes its turn, and within a kind, what names the file comes first."""
    stems = {Path(name).stem.casefold() for name in names}
    turns = []
    for label, items in (
        ("Decision", note.decisions),
        ("Dead end", note.dead_ends),
        ("Commit", note.commits),
    ):
        ordered = sorted(items, key=lambda item: not any(stem in item.casefold() for stem in stems))
        turns += [(turn, f"{label}: {history.line(item, _ITEM_CHARS)}") for turn, item in enumerate(ordered)]
    lines = [line for _, line in sorted(turns, key=lambda turn: turn[0])]
    return lines or history.field("Left off", note.state(), _ITEM_CHARS)


def _lines(vault: Path, note: Summary, names: list[str], room: int) -> list[str]:
    facts = [history.line(fact, 40) for fact in (note.date or "undated", note.author, note.branch) if fact]
    lines = [" | ".join([*facts, history.line(note.title, 80)])]
    path, reasons = f"  {history.path(vault / note.path)}", _reasons(note, names)
    room -= len(lines[0]) + len(path)
    # One of each kind is always shown, cut to fit.
    kinds = sum(map(bool, (note.decisions, note.dead_ends, note.commits))) or 1
    for number, reason in enumerate(reasons):
        if number < kinds:
            reason = history.line(reason, max(room // (kinds - number), 70))
        elif len(reason) > room:
            lines.append(f"  and {len(reasons) - number} more, in the note")
            break
        lines.append(f"  {reason}")
        room -= len(lines[-1])
    return [*lines, path]


def _as_json(vault: Path, note: Summary, names: list[str]) -> dict[str, object]:
    texts = {
        key: history.line(getattr(note, key)) for key in ("project", "date", "author", "branch", "title")
    }
    lists = {
        key: list(map(history.line, getattr(note, key))) for key in ("decisions", "dead_ends", "commits")
    }
    return {"path": str(vault / note.path), **texts, "snippet": "".join(_reasons(note, names)[:1]), **lists}
