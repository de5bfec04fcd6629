"""Show what was decided about a file, and the sessions that changed it.

The newest come first, teammates' included. Renames are followed, and the file
need not exist any more. With :LINE it asks `git blame` for the line's commit,
and shows the session behind that commit.

examples:
  vaultline why src/cart.py --limit 10
  vaultline why src/cart.py:42

--json prints:
  [{path, project, date, author, branch, title, snippet, decisions[],
    dead_ends[], commits[]}]
  path is the note's. snippet is what in it bears most on the file.
"""

import argparse
import os
import re
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base import folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import wide_catalog
from vault_core.notes.catalog import Catalog
from vault_core.notes.summary import Summary
from vault_core.scope import checkout as checkouts
from vault_core.scope.checkout import Checkout
from vault_features.search import file_history
from vault_features.search.file_history import Blamed

_LIMIT = 5
_ROOM = 1900  # characters for the default number of sessions: about 500 tokens
_ABOUT_CHARS = 300
_COMMITTED_WITHIN = 3 * 86_400  # seconds after a session, for a commit to be taken as its work
_COMMON_STEMS = ("index", "main", "__init__", "test", "tests", "types", "util", "utils")
_NOTES_READ, _MOST_ABOUT = 100, 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE[:LINE]", help="a file of this project, and perhaps one of its lines"
    )
    parser.add_argument(
        "--limit", type=int, default=_LIMIT, metavar="N", help="show up to N sessions (default: 5)"
    )
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    limit, project = console.checked_limit(args.limit), place.project()
    file, line = (args.file, 0) if os.path.lexists(args.file) else place.with_line(args.file)
    checkout, path = _locate(file)
    names = [name.encode(errors="replace").decode() for name in file_history.names(checkout, path)]
    blamed = file_history.blame(checkout, path, line) if line else None
    commits = file_history.commits(checkout, names)

    def ask(found: Catalog) -> tuple[list[Summary], str, list[str]]:
        notes = found.touching({*names, *commits}, max(limit + 1, _NOTES_READ))
        return *(_sessions_behind(blamed, found, notes) if blamed else (notes, "")), found.faults()

    notes, finding, faults = wide_catalog.query(project, place.parents(project), ask)
    if line and not blamed:
        finding = "That line is not committed yet, so this is about the whole file."
    place.showing(project.vault for _ in notes)
    if faults:
        place.naming(faults)
        history.report_unread(faults)
    if args.json:
        console.print_json([_as_json(project.vault, note, names, commits) for note in notes[:limit]])
    elif notes:
        print(history.opening(project.name, ", also named ".join(map(history.path, names[:3]))))
        about = [(note, reason) for note in notes for reason in _about(note, names)][:_MOST_ABOUT]
        lead = [f"  {note.date or 'undated'}, {reason}" for note, reason in about]
        if finding:
            print("", finding, sep="\n")
        if lead:
            print("", "About this file:", *lead, "", "The sessions, with what else they decided:", sep="\n")
        for note in notes[:limit]:
            reasons = [one for one in _reasons(note, names, commits) if (note, one) not in about]
            print("", *_lines(project.vault, note, reasons, _ROOM // min(len(notes), _LIMIT)), sep="\n")
        print("\nThere are earlier sessions: `--limit N` shows more." if notes[limit:] else "")
        print(history.END)
    else:
        print(finding or f"No note of {history.line(project.name)} lists {history.path(path)} as changed.")
    return 0


def _sessions_behind(commit: Blamed, found: Catalog, of_file: list[Summary]) -> tuple[list[Summary], str]:
    """The session behind a commit, and how it was found. A rebase or a squash gives a commit a new hash."""
    made = f"That line is from commit {commit.short}, “{history.line(commit.subject, 100)}”"
    message = set(commit.message.replace("\n* ", "\n").split("\n")) | {commit.subject.partition(" (#")[0]}
    earlier = [note for note in of_file if note.started <= commit.time]
    by_subject = [n for n in earlier if any(entry.partition(" ")[2] in message - {""} for entry in n.commits)]
    if notes := found.touching({commit.short}, _LIMIT) or by_subject:
        return notes, f"{made}."
    if earlier and earlier[0].updated > commit.time - _COMMITTED_WITHIN:
        return earlier[:1], f"{made}, which no note lists. This session changed the file just before it."
    return [], f"{made}, which no note lists."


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


def _about(note: Summary, names: list[str]) -> list[str]:
    """The decisions and dead ends that name the file, or the thing that it is named after."""
    spellings = [re.escape(os.path.basename(name)) for name in names]
    for stem in (Path(name).name.partition(".")[0] for name in names):
        if len(stem) > 3 and stem.lower() not in _COMMON_STEMS:
            spellings.append("[-_ ]?".join(re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+", stem)) + r"(?!\.\w|/)")
    naming = re.compile(rf"(?<![\w.-])(?:{'|'.join(spellings)})(?![\w-])", re.IGNORECASE)
    kinds = (("Decision", note.decisions), ("Dead end", note.dead_ends))
    found = ((label, item) for label, items in kinds for item in items if naming.search(item))
    return [f"{label}: {history.line(item, _ABOUT_CHARS)}" for label, item in found]


def _reasons(note: Summary, names: list[str], commits: list[str]) -> list[str]:
    """What is about the file, and then each kind in turn."""
    own_commits = [commit for commit in note.commits if commit[:7] in commits] or note.commits
    kinds = (("Decision", note.decisions), ("Dead end", note.dead_ends), ("Commit", own_commits))
    turns = [(turn, label, item) for label, items in kinds for turn, item in enumerate(items)]
    turns.sort(key=lambda turn: turn[0])
    lines = [f"{label}: {history.line(item, _ABOUT_CHARS)}" for _, label, item in turns]
    return list(dict.fromkeys(_about(note, names) + lines)) or history.field("Left off", note.state())


def _lines(vault: Path, note: Summary, reasons: list[str], room: int) -> list[str]:
    facts = [history.line(fact, 40) for fact in (note.date or "undated", note.author, note.branch) if fact]
    lines = [" | ".join([*facts, history.line(note.title, 80)])]
    path = f"  {history.path(str(vault / note.path))}"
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


def _as_json(vault: Path, note: Summary, names: list[str], commits: list[str]) -> dict[str, object]:
    texts = {
        key: history.line(getattr(note, key)) for key in ("project", "date", "author", "branch", "title")
    }
    lists = {
        key: list(map(history.line, getattr(note, key))) for key in ("decisions", "dead_ends", "commits")
    }
    snippet = "".join(_reasons(note, names, commits)[:1])
    return {"path": str(vault / note.path), **texts, "snippet": snippet, **lists}
