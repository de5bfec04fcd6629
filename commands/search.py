"""Find past work, by a few words or a whole question.

It searches this project's notes, conversations and lessons, and the folders
that you keep in the vault yourself. In your home folder it searches every
project. In a shared project it searches only the team's vault.

It matches words and their forms, not meanings: parseConfig finds parse_config,
and deploying finds deployment. A result need not have every word. Quotes, AND,
OR and NOT are ordinary text. Put -- before a query that starts with a dash.
With dates and no words, it lists every session in that time.

examples:
  vaultline search why did we drop redis
  vaultline search auth --section decisions --limit 10
  vaultline search webhook retries last week --all
  vaultline search coupons --private --branch fix/cart
  vaultline search --author Bo --since 2027-01-01 --until yesterday

--json prints:
  [{path, project, date, author, title, snippet, line}]
  path is absolute, and snippet is the best passage. line is that passage's line
  in the session's conversation, or null if it is from the note.
"""

import argparse
import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base.errors import VaultlineError
from vault_core.notes import portfolio, wide_catalog
from vault_core.notes.layout import Project
from vault_core.state import session_files
from vault_features.search import choosing, periods, words
from vault_features.search import hits as searching
from vault_features.search import query as queries
from vault_features.search.filters import Filters
from vault_features.search.hits import Found, Hit
from vault_features.search.sections import Passage

_LIMIT = 5
_ROOM = 3200  # characters of output for the default number of hits
_PASSAGE_CHARS, _TITLE_CHARS, _REQUEST_CHARS = 2200, 70, 60
_LABELS = {"decisions": "Decision", "dead_ends": "Dead end", "next_steps": "Next", "lesson": ""}
_WEAK_MATCHES = "Nothing matches well. These are only the nearest, and may be about something else."
_HOW_TO_READ_ON = "To read on: `vaultline show PATH[:LINE]`."
_NEW_LINE = "\n    "  # within a passage. The indent takes none of the room
_FILES_FOR_PROGRESS_BAR = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="words, or a question")
    parser.add_argument("--limit", type=int, metavar="N", help="show up to N results (default: 5)")
    parser.add_argument(
        "--all",
        action="store_true",
        help="search every project; in a shared project, every one in the team's vault",
    )
    parser.add_argument(
        "--private",
        action="store_true",
        help="also search your other vaults. If a shared session is shown a private result, "
        "its note is held back from the team",
    )
    parser.add_argument(
        "--author",
        default="",
        metavar="NAME",
        help="only notes by this person; a first or last name is enough",
    )
    parser.add_argument("--branch", default="", metavar="NAME", help="only work on this branch")
    parser.add_argument(
        "--since",
        default="",
        metavar="DATE",
        help="only from this day on, such as 2027-01-02, March or 'last week'",
    )
    parser.add_argument("--until", default="", metavar="DATE", help="only up to and including this day")
    parser.add_argument(
        "--section",
        default="",
        metavar="HEADING",
        help="only this section of the notes, such as decisions or 'dead ends'",
    )
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    text, filters = " ".join(args.query).strip(), _filters(args)
    if not text and filters == Filters():
        raise VaultlineError("there is nothing to search for", "give some words, or a filter such as --since")
    args.all |= place.scope().is_no_project()
    project, vaults = _where_to_search(args, filters)
    query = queries.parse(text, date.today()) if text else None
    is_period = query.only_period if query else bool(filters.since or filters.until)
    lists_all = is_period and not filters.section
    default_limit = console.NO_LIMIT if lists_all else _LIMIT
    limit = default_limit if args.limit is None else console.checked_limit(args.limit)
    found = searching.search(vaults, query, limit, _with_progress)
    if any(hit.is_private for hit in found.hits):
        place.showing_private()
    else:
        place.showing(hit.vault for hit in found.hits)
    if found.faults:
        place.naming(found.faults)
        history.report_unread(found.faults)
    opening = history.opening("all projects" if args.all else project)
    if args.json:
        console.print_json([_as_json(hit) for hit in found.hits])
    elif not found.hits:
        wider = "" if args.all else " `--all` searches the other projects too."
        print(f"No notes{'' if args.all else f' of {history.line(project)}'} match.{wider}")
    elif lists_all:
        lines = [f"{_heading(hit, args.all)} | {_path(hit)}" for hit in found.hits]
        print(opening, "", *lines, "", *_more(found), history.END, sep="\n")
    else:
        print(_text(opening, found, args.limit, args.all))
    return 0


def _filters(args: argparse.Namespace) -> Filters:
    author, branch, section = (
        value.encode(errors="replace").decode() for value in (args.author, args.branch, args.section)
    )
    if section:
        from vault_core.notes import document

        section = document.key_of(section.replace("_", " ").replace("-", " ")) or section
    return Filters(None, author, branch, _day(args.since, 0), _day(args.until, 1), section)


def _day(text: str, end: int) -> str:
    """The first (0) or last (1) day of the period that the text names."""
    if not text:
        return ""
    today = date.today()
    named, _ = periods.named(f"in {text}", today)
    if not named:
        raise VaultlineError(f"{text!r} is not a date", "write it as 2027-01-02, 'March' or 'last week'")
    return next((period for period in named if period[0] <= today), named[0])[end].isoformat()


def _where_to_search(args: argparse.Namespace, filters: Filters) -> tuple[str, dict[Path, Filters]]:
    """This project's name, and the vaults to search. What is shared keeps to its team's vault unless told."""
    here, session = place.scope(), session_files.peek(session_files.current())
    vault, name, shared = here.vault, here.name, here.shared
    if session.get("shared") and session["vault"] != vault and not args.private:
        vault, name, shared = session["vault"], session["name"], True
    names = {Path(vault): name}
    filters = replace(filters, with_private=args.private or not (shared or session.get("shared")))
    if args.private or (args.all and filters.with_private):
        others = [other for other in portfolio.vaults() if other not in names]
        names |= {other: name if args.all else here.name_in(str(other)) for other in others}
    return name, {
        path: filters if args.all else _of_project(Project(path, own), filters) for path, own in names.items()
    }


def _of_project(project: Project, filters: Filters) -> Filters:
    parents = (
        replace(filters, project=parent.project.name, notes=tuple(notes))
        for parent in place.parents(project)
        if (notes := wide_catalog.notes_from(parent))
    )
    return replace(filters, project=project.name, parents=tuple(parents))


def _with_progress(files: list[str]) -> Iterable[str]:
    return console.with_progress(files, "Indexing notes", _FILES_FOR_PROGRESS_BAR)


def _as_json(hit: Hit) -> dict[str, object]:
    best = hit.passages[0][1] if hit.passages else Passage("", "")
    return {
        "path": str(hit.vault / hit.path),
        "project": history.line(hit.project),
        "date": hit.date,
        "author": history.line(hit.author),
        "title": history.line(hit.title),
        "snippet": history.line(best.text, _PASSAGE_CHARS),
        "line": best.line or None,
    }


def _text(opening: str, found: Found, limit: int | None, with_project: bool) -> str:
    """The room goes to the best passages. A hit that gets none is left out, unless a limit was given."""
    hits, longest_count = found.hits, _more(found, len(found.hits))
    first = [opening, _WEAK_MATCHES] if choosing.is_weak(hits) else [opening]
    last = [_HOW_TO_READ_ON, history.END]

    def block(hit: Hit, passages: list[Passage]) -> list[str]:
        shown = (_passage(hit, one, before) for before, one in pairwise([Passage("", ""), *passages]))
        return [_heading(hit, with_project), *shown, f"  {_path(hit)}"]

    def size(lines: list[str]) -> int:
        return sum(len(line.replace(_NEW_LINE, " ")) + 1 for line in lines) + 1

    room = _ROOM * max(len(hits), _LIMIT) // _LIMIT - size(first) - size([*longest_count, *last])
    chosen = choosing.within(room, hits, lambda hit, passages: size(block(hit, passages)))
    blocks = []
    for number, hit in enumerate(hits):
        if limit or number in chosen:
            *lines, path = block(hit, chosen.get(number, []))
            blocks.append([*(_highlighted(line, hit) for line in lines), path])
    return "\n\n".join(map("\n".join, [first, *blocks, [*_more(found, len(hits) - len(blocks)), *last]]))


def _more(found: Found, left_out: int = 0) -> list[str]:
    count = found.more + left_out
    return [f"{count} more: `--limit N` shows them."] if count else []


def _path(hit: Hit) -> str:
    return history.path(str(hit.vault / hit.path))


def _heading(hit: Hit, with_project: bool) -> str:
    kind = "transcript" if hit.is_transcript and not hit.is_conversation else ""
    facts = (hit.date or "undated", hit.project if with_project else "", hit.author, kind)
    return " | ".join([*(history.line(f, 40) for f in facts if f), history.line(hit.title, _TITLE_CHARS)])


def _passage(hit: Hit, passage: Passage, before: Passage) -> str:
    if passage.line:
        facts = [f"Line {passage.line}", "" if passage.day == hit.date else passage.day, passage.speaker]
        label = ", ".join(filter(None, facts))
        if passage.request not in ("", before.request):
            label += f" on “{history.line(passage.request, _REQUEST_CHARS)}”"
    else:
        label = _LABELS.get(passage.section, passage.section.replace("_", " "))
        label = (
            "" if passage.text.startswith(f"{label}:") else history.line(label[:1].upper() + label[1:], 60)
        )
    lines = (history.line(line, _PASSAGE_CHARS) for line in passage.text.split("\n"))
    return f"  {label}{label and ': '}{_NEW_LINE.join(filter(None, lines))}"


def _highlighted(text: str, hit: Hit) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        for start, end in reversed(words.spans(text, hit.tokens)):
            text = f"{text[:start]}\x1b[1;33m{text[start:end]}\x1b[0m{text[end:]}"
    return text
