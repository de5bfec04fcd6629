"""List this project's lessons, and accept, dismiss or share them.

A lesson is a rule for Claude, or a known fix for an error. A proposed lesson is
not used until you accept it. In a terminal, you are asked about each proposal
after the list. Claude cannot accept or share a lesson for you.

An ID may be cut to its first four or more characters.

examples:
  vaultline lessons
  vaultline lessons --review
  vaultline lessons --accept 3f9a12 --dismiss 77b0c4
  vaultline lessons --share 3f9a12

--json prints:
  [{id, kind, status, text, sessions[], path}]
  kind is "rule" or "fix". status is "active" or "proposed".
"""

import argparse
import os
from typing import Any

from vault_commands import console, place
from vault_core.base import folders, posix
from vault_core.base.errors import VaultlineError
from vault_core.brief.text import inert
from vault_core.scope.resolve import Scope
from vault_features.lessons import opening
from vault_features.lessons.lesson import Lesson
from vault_features.lessons.library import Library

_ACTIONS = {"accept": "Accepted", "dismiss": "Dismissed", "share": "Shared"}
_SOURCES = {
    "session": "learned",
    "built-in": "a built-in fix, needed",
    "user": "added by you",
    "claude": "suggested by Claude",
    "prompt": "taken from your prompt",
    "polish": "suggested by polish",
    "page": "a constraint on the project's page",
    "team": "shared",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for flag, effect in (
        ("--accept", "give these proposed lessons to Claude from now on"),
        ("--dismiss", "remove these lessons, and do not propose them again"),
        ("--share", "propose these lessons to the team of a shared project"),
    ):
        parser.add_argument(flag, nargs="+", default=[], metavar="ID", help=effect)
    parser.add_argument(
        "--review", action="store_true", help="in a terminal, ask about the active lessons too"
    )
    console.add_json(parser)


def is_run_by_claude() -> bool:
    return bool(os.environ.get("CLAUDECODE"))


def require_user(what: str) -> None:
    if is_run_by_claude():
        raise VaultlineError(f"only the user can {what}", "they can run this command in a terminal")
    place.require_human("lessons")  # in case Claude has unset that variable


def as_json(found: Lesson) -> dict[str, Any]:
    return {
        "id": found.id,
        "kind": found.kind,
        "status": found.status,
        "text": _words(found),
        "sessions": list(dict.fromkeys([*found.sessions, *found.met_in])),
        "path": found.path,
    }


def _words(found: Lesson) -> str:
    return inert(f'After "{found.error}": {found.text}' if found.error else found.text)


def _evidence(found: Lesson) -> str:
    origin = _SOURCES.get(found.source, "written by hand") + (f" by {found.author}" if found.author else "")
    facts = [f"{origin} on {found.date}" if found.date else origin]
    if found.met_in:
        facts.append(f"the error came up in {console.count(len(found.met_in), 'session')}")
    if found.sessions:
        facts.append(f"from session {', '.join(session[:8] for session in found.sessions[-3:])}")
    if found.is_own and found.shared_copies:
        facts.append("shared with the team")
    return inert("; ".join(facts))


def _print(found: Lesson) -> None:
    print(f"{found.id}  {found.kind}: {_words(found)}\n{'':14}{_evidence(found)}")


def _listed(scope: Scope) -> list[Lesson]:
    """A shared session is shown nothing private, and no proposal repeats CLAUDE.md."""
    lessons = Library(scope.key).current() if scope.key else []
    said, team = opening.statements_in(scope.folder), place.team_project()
    if team:
        lessons = [found for found in lessons if found.readers in ("*", str(team.vault))]
    return [found for found in lessons if found.status == "active" or not opening.is_among(found.text, said)]


def _find(lessons: list[Lesson], wanted: str) -> Lesson:
    matches = [found for found in lessons if len(wanted) >= 4 and found.id.startswith(wanted.lower())]
    if len(matches) != 1:
        raise VaultlineError(f"{wanted!r} is not the id of a lesson", "`vaultline lessons` shows their ids")
    return matches[0]


def _apply(scope: Scope, action: str, found: Lesson) -> None:
    from vault_features.lessons import choices  # listing has no time for these
    from vault_features.wiring import core

    with core.changing():
        if action == "share":
            choices.share(Scope(scope.folder), found)
        elif action == "accept":
            choices.accept(scope.key, found)
        else:
            choices.dismiss(scope.key, found)
    print(f"{_ACTIONS[action]} {found.id}.")


def _review(scope: Scope, lessons: list[Lesson]) -> None:
    actions = {action[0]: action for action in _ACTIONS if action != "share" or scope.shared}
    keys = ", ".join(f"[{key}]{action[1:]}" for key, action in actions.items())
    for found in lessons:
        print()
        _print(found)
        key = posix.read_key(f"{keys}, [q]uit, or any other key to leave it: ").lower()
        if key in ("q", "", "\x04"):
            return
        if key in actions:
            _apply(scope, actions[key], found)


def _print_all(lessons: list[Lesson]) -> None:
    if not lessons:
        print("No lessons yet. Fixes are learned as you work; `vaultline remember TEXT` adds a rule.")
    for status, heading in (("active", "Active"), ("proposed", "Proposed, and not followed until accepted")):
        if chosen := [found for found in lessons if found.status == status]:
            print(f"{heading}:")
            for found in chosen:
                _print(found)
    own = next((found for found in lessons if found.is_own), None)
    if own and not place.team_project():
        print(f"Their files are in {folders.with_tilde(os.path.dirname(own.path))}.")


def run(args: argparse.Namespace) -> int:
    if args.accept or args.share:
        require_user("accept or share a lesson")
    if args.dismiss:
        place.require_human("lessons")
    scope = place.scope()
    lessons = _listed(scope)
    chosen = [(action, _find(lessons, wanted)) for action in _ACTIONS for wanted in getattr(args, action)]
    with console.quiet_if(args.json):
        for action, found in chosen:
            _apply(scope, action, found)
    if args.json:
        console.print_json([as_json(found) for found in (_listed(scope) if chosen else lessons)])
    elif not chosen:
        _print_all(lessons)
        proposed = [found for found in lessons if found.status == "proposed"]
        if console.has_terminal() and not is_run_by_claude():
            _review(scope, lessons if args.review else proposed)
        elif proposed or args.review:
            print(
                "To decide, run `vaultline lessons` in a terminal, or pass --accept, --dismiss or --share ID."
            )
    return 0
