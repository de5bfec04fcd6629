"""Find past work, by words or by a whole question.

It searches this project's notes and the vault's own folders. With a filter and no words, it lists the newest.

examples:
  vaultline search why did we drop redis
  vaultline search auth --section decisions
  vaultline search webhook retries last week --all
  vaultline search --author Bo --since 2027-01-01
"""

import argparse
import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base.errors import VaultlineError
from vault_core.notes import portfolio
from vault_core.state import session_files as marks
from vault_features.search import hits as searching
from vault_features.search import periods, snippet, words
from vault_features.search import query as queries
from vault_features.search.filters import Filters
from vault_features.search.hits import Hit

_SNIPPET_CHARS, _TITLE_CHARS = 180, 80
_MAX_LIMIT = 1_000_000
_FAULTS_SHOWN = 3
_WORTH_A_BAR = 50  # files to read


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="words, or a question")
    parser.add_argument("--limit", type=int, default=5, metavar="N", help="the most hits to show (5)")
    parser.add_argument("--all", action="store_true", help="search every project")
    parser.add_argument("--private", action="store_true", help="in a shared project, your other vaults too")
    parser.add_argument("--author", default="", help="only this person's notes")
    parser.add_argument("--branch", default="", help="only work on this branch")
    parser.add_argument("--since", default="", metavar="DATE", help="such as 2027-01-02, or 'last week'")
    parser.add_argument("--until", default="", metavar="DATE", help="up to and including this day")
    parser.add_argument("--section", default="", help="such as decisions, or 'dead ends'")
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    text, filters = " ".join(args.query).strip(), _filters(args)
    if not text and filters == Filters():
        raise VaultlineError("there is nothing to search for", "give some words, or a filter such as --since")
    if args.limit < 1:
        raise VaultlineError("--limit must be 1 or more")
    args.all |= place.scope().is_no_project()
    project, vaults = _reach(args, filters)
    query = queries.parse(text, date.today()) if text else None
    hits, faults = searching.search(vaults, query, min(args.limit, _MAX_LIMIT), _with_progress)
    place.showing(hit.vault for hit in hits)
    for fault in faults[:_FAULTS_SHOWN]:
        print(f"vaultline: not searched: {history.line(fault)}", file=sys.stderr)
    if len(faults) > _FAULTS_SHOWN:
        print(f"vaultline: and {len(faults) - _FAULTS_SHOWN} more", file=sys.stderr)
    if args.json:
        console.print_json([_as_json(hit) for hit in hits])
    elif hits:
        print(history.opening("all projects" if args.all else project))
        for hit in hits:
            print("", *_lines(hit, with_project=args.all), sep="\n")
        print(f"\n{history.END}")
    elif args.all:
        print("No notes match.")
    else:
        print(f"No notes of {history.line(project)} match. `--all` searches the other projects too.")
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


def _reach(args: argparse.Namespace, filters: Filters) -> tuple[str, dict[Path, Filters]]:
    """This project's name, and the vaults to search. What is shared keeps to its team's vault unless told."""
    here, session = place.scope(), marks.peek(marks.current())
    vault, name, shared = here.vault, here.name, here.shared
    if session.get("shared") and session["vault"] != vault and not args.private:
        vault, name, shared = session["vault"], session["name"], True
    names = {Path(vault): name}
    if args.private or (args.all and not shared and not session.get("shared")):
        others = [other for other in portfolio.vaults() if other not in names]
        names |= {other: name if args.all else here.name_in(str(other)) for other in others}
    return name, {path: filters if args.all else replace(filters, project=own) for path, own in names.items()}


def _with_progress(files: list[str]) -> Iterable[str]:
    return console.with_progress(files, "Indexing notes", _WORTH_A_BAR)


def _snippet(hit: Hit) -> str:
    # Made inert after the cut, which could leave a slash command at the start.
    return history.line(snippet.cut(hit.passage, hit.tokens, _SNIPPET_CHARS))


def _as_json(hit: Hit) -> dict[str, str]:
    return {
        "path": str(hit.vault / hit.path),
        "project": history.line(hit.project),
        "date": hit.date,
        "author": history.line(hit.author),
        "title": history.line(hit.title),
        "snippet": _snippet(hit),
    }


def _lines(hit: Hit, *, with_project: bool) -> list[str]:
    facts = (hit.date or "undated", hit.project * with_project, hit.author, "transcript" * hit.is_transcript)
    label = {"decisions": "Decision: ", "dead_ends": "Dead end: ", "next_steps": "Next: "}.get(
        hit.section, ""
    )
    title = _highlighted(history.line(hit.title, _TITLE_CHARS), hit)
    return [
        " | ".join([*(history.line(fact, 40) for fact in facts if fact), title]),
        *([f"  {label}{_highlighted(_snippet(hit), hit)}"] if hit.passage else []),
        f"  {history.line(str(hit.vault / hit.path), 1000)}",
    ]


def _highlighted(text: str, hit: Hit) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        for start, end in reversed(words.spans(text, hit.tokens)):
            text = f"{text[:start]}\x1b[1;33m{text[start:end]}\x1b[0m{text[end:]}"
    return text
