"""Put your own words, or Claude's, into this session's note.

The markdown on standard input may have a title and any of these headings: Goal, Left off,
Next steps, Done, Decisions, Dead ends, Blockers. Text under no heading goes to Left off.
No draft ever replaces it. Outside a session it becomes a note of its own.

examples:
  echo 'Waiting for the API key from Stripe' | vaultline save
  vaultline save < handover.md
"""

import argparse
import os
import sys
import uuid

from vault_commands import console, place
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.session import briefs as build
from vault_core.session import record as records
from vault_core.session import saving, work
from vault_core.state import session_files as marks
from vault_features.native_memory import topic

MAX_BYTES = 1024 * 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    console.add_yes(parser)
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
    text = _words()
    with work.exclusive():
        record = work.open_session(marks.current() or str(uuid.uuid4()), place.folder())
        record.ended = record.ended or not marks.current()
        try:
            saving.save_words(record, text)
            saving.settle(record)
        finally:
            records.save(record)
            if record.ended:
                work.retire(record)
        build.refresh(record.place)
        if problem := topic.refresh(record.place, record.folder, create=True):
            print(problem, file=sys.stderr)
    path = os.path.join(record.vault, record.note)
    if args.json:
        console.print_json({"path": path, "project": record.name, "shared": record.shared})
    else:
        print(f"Saved to {folders.with_tilde(path)}{', in the team vault' if record.shared else ''}.")
    return 0
