"""Add your own words to this session's note.

It reads markdown from standard input. That may have a title and any of these
headings: Goal, Left off, Next steps, Done, Decisions, Dead ends, Blockers.
Text under no heading goes to Left off, and a Goal becomes the project's goal.

Vaultline never overwrites what you save. Outside a session, the text becomes a
note of its own. In a session, /vault:save has Claude write it for you.

examples:
  echo 'Waiting for the API key from Stripe' | vaultline save
  vaultline save < handover.md

--json prints:
  {path, project, shared}
"""

import argparse
import sys

from vault_commands import console, place
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import layout
from vault_core.state import problems, session_files
from vault_features.wiring import core

MAX_BYTES = 1024 * 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_unused_yes(parser)
    console.add_json(parser)


def _words() -> str:
    if sys.stdin.isatty():
        print("Type the note, then press Ctrl-D.", file=sys.stderr)
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise VaultlineError("the text is larger than 1 MB", "save a summary of it")
    if not files.is_utf8(data):
        raise VaultlineError("the text is not UTF-8", "save the file as UTF-8")
    return files.decode(data)


def run(args: argparse.Namespace) -> int:
    session = core.save(_words(), session_files.current(), place.folder())
    vault = session.place.project.vault
    path = str(vault / layout.current_path(vault, session.note))
    for notice in problems.take_notices():
        print(notice, file=sys.stderr)
    if args.json:
        console.print_json({"path": path, "project": session.name, "shared": session.shared})
    else:
        print(f"Saved to {folders.with_tilde(path)}{', in the team vault' if session.shared else ''}.")
    return 0
