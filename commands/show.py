"""Print a note, or part of its conversation.

It prints up to 12,000 characters of a note. With :LINE it prints about 4,000
characters of the session's conversation, from just before that line; if no
conversation was kept, of the file itself. It opens only what `search` can find.

examples:
  vaultline show 2027-01-02-14-05-252a8105
  vaultline show 252a8105:140
  vaultline show ~/vault/permanent/billing.md

--json prints:
  {path, line, lines, text}
  line is where text starts, and lines is the length of the whole file.
"""

import argparse
import os
import re
from pathlib import Path

from vault_commands import console, history, place
from vault_core.base import files, folders, plaintext
from vault_core.base.errors import VaultlineError
from vault_core.notes import layout, portfolio, versions
from vault_features.conversations import store
from vault_features.search import sections, sources

_NOTE_CHARS, _CONVERSATION_CHARS, _LEAD_CHARS = 12_000, 4000, 600
_SESSION_ID = re.compile(r"""^session_id: *["']?([\w-]+)""", re.MULTILINE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "note",
        metavar="NOTE[:LINE]",
        help="a note's path, file name or session id, and perhaps a line that `search` named",
    )
    console.add_json(parser)


def run(args: argparse.Namespace) -> int:
    wanted, line = place.with_line(args.note)
    vault, path = _find(wanted)
    content = layout.read_text(vault, path, sections.MAX_TRANSCRIPT_BYTES)
    session = None if f"/{layout.IMPORTED}/" in path else _SESSION_ID.search(content, 0, 4096)
    conversation = store.find(session[1]) if session else None
    is_private = conversation and conversation.parent != store.folder_for(vault)
    if line and is_private:
        place.showing_private()
    else:
        place.showing([vault])
    if line and conversation:
        content = files.read_text(conversation)
    lines = content.removesuffix("\n").split("\n")
    if line > len(lines):
        subject = "its conversation" if conversation else "it has no conversation, and the file"
        raise VaultlineError(f"{subject} has only {console.count(len(lines), 'line')}")
    start, end = _lines_to_show(lines, line)
    name = history.path(Path(path).stem)
    if args.json:
        shown = "\n".join(lines[start:end])
        console.print_json({"path": str(vault / path), "line": start + 1, "lines": len(lines), "text": shown})
        return 0
    part = f"{'conversation, ' if line and conversation else ''}lines {start + 1} to {end} of {len(lines)}"
    print(history.opening(sources.project_of(path) or "all projects", name, part), end="\n\n")
    for row in lines[start:end]:
        row = plaintext.visible(row)
        print(f"  {row.removesuffix(row.lstrip())[:40]}{history.line(row, _NOTE_CHARS)}".rstrip())
    print()
    if conversation and not line:
        if not (is_private and place.team_project()):
            print(f"`vaultline show {name}:1` opens its conversation.")
    elif end < len(lines):
        print(f"`vaultline show {name}:{end + 1}` goes on.")
    print(history.END)
    return 0


def _find(wanted: str) -> tuple[Path, str]:
    """A vault, and a path that is listed in it. This project is looked at first."""
    here, whole_path = place.project(), os.path.abspath(os.path.expanduser(wanted))
    name, vaults = wanted.removesuffix(".md"), dict.fromkeys([here.vault, *portfolio.vaults()])
    is_session_id = re.fullmatch(r"[0-9a-f]{8}[0-9a-f-]*", name)
    endings = (f"/{name}.md", f"-{name[:8]}.md") if is_session_id else f"/{name}.md"
    for vault, project in [(here.vault, here.name), *((vault, None) for vault in vaults)]:
        relative = layout.final_path(os.path.relpath(whole_path, vault))
        exact = {relative, layout.unpublished_path(relative), f"{name}.md"}
        listed = sources.in_vault(vault, project)
        found = list(listed.keys() & exact) or [path for path in listed if path.endswith(endings)]
        found = [path for path in found if listed[path] != sources.LINK]
        found = [path for path in found if not versions.is_conflict_copy(path)] or found
        if len(found) > 1:
            raise VaultlineError(f"{len(found)} notes are called {wanted!r}", "give the whole path")
        if found:
            return vault, found[0]
    raise VaultlineError(f"{folders.with_tilde(wanted)!r} is not a note", "`vaultline search` finds them")


def _lines_to_show(lines: list[str], line: int) -> tuple[int, int]:
    """Where they start and end: from the top, or from a little before this line."""
    start = end = max(line - 1, 0)
    lead, room = _LEAD_CHARS, _CONVERSATION_CHARS if line else _NOTE_CHARS
    while start and (lead := lead - len(lines[start - 1]) - 1) >= 0:
        start -= 1
    while end < len(lines) and room > 0:
        room -= len(lines[end]) + 3
        end += 1
    return start, end
