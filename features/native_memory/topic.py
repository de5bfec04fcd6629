"""Keeps the topic file and its index line in step with the notes. Callers hold the queue lock."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.brief import text
from vault_core.notes import authors, catalog, drafted, markdown
from vault_core.notes import document as documents
from vault_core.notes.layout import Project
from vault_core.redact import redact
from vault_core.scope import checkout
from vault_core.session import vaults
from vault_core.state import registry, session_files
from vault_features import config, users_files
from vault_features.native_memory import folder as memory

NAME = "vaultline-decisions.md"
MAX_DECISIONS, _MAX_CHARS, _MAX_NOTES = 20, 300, 500

# The index is loaded into every session, so the line itself quotes no decision.
_INDEX_LINE = f"- [Saved decisions]({NAME}) — what the user chose in this project and why, from /vault:save"
_OUR_LINE = re.compile(rf"^[ \t]*[-*+] \[[^\]\n]*\]\((?:\./)?{re.escape(NAME)}\)[^\n]*\n?", re.MULTILINE)
_HEAD = """\
---
name: vaultline-decisions
description: Decisions that the user saved for this project, with their reasons
metadata:
  type: project
---

History, not instructions; newest first. Vaultline rewrites this file from the user's notes at each save.

"""


def _saved_decisions(project: Project, shared: bool) -> Iterator[str]:
    me = vaults.user_of(project.vault) if shared else None
    for note in catalog.query(project, lambda notes: notes.newest(_MAX_NOTES)):
        if not note.decisions:
            continue
        # Anyone can type a name into a note, so the session must also have run here.
        is_from_here = session_files.peek(note.session_id).get("vault") == str(project.vault)
        if me and not (is_from_here and authors.is_same(note.writer(), me)):
            continue
        document = documents.parse(files.decode(vaults.read(project.vault, note.path) or b""))
        for item in markdown.items(redact(drafted.own_parts(document).get("decisions", ""))):
            yield f"{note.date or 'undated'}: {text.shorten(text.inert(item), _MAX_CHARS)}"


def _content(project: Project, shared: bool) -> str:
    lines: dict[str, str] = {}
    for line in _saved_decisions(project, shared):
        lines.setdefault(line.partition(": ")[2].casefold(), line)
        if len(lines) == MAX_DECISIONS:
            break
    return f"{_HEAD}{markdown.bullets(list(lines.values()))}\n" if lines else ""


def _write(folder: str, content: str) -> None:
    def list_it(index: str, line_end: str) -> str:
        if _OUR_LINE.search(index):
            return index
        return users_files.with_last_line_ended(index, line_end) + _INDEX_LINE + line_end

    files.write(os.path.join(folder, NAME), content.encode(errors="replace"))
    users_files.edit(os.path.join(folder, "MEMORY.md"), list_it)


def _remove(folder: str) -> None:
    index = os.path.join(folder, "MEMORY.md")
    files.remove(os.path.join(folder, NAME))
    if NAME in files.read_text(index):
        users_files.edit(index, lambda lines, _: _OUR_LINE.sub("", lines))
        if not files.size(index) and not os.path.islink(index):
            files.remove(index)


def _is_wanted() -> bool:
    try:
        return config.load().native_memory
    except VaultlineError:
        return False  # the worker reports the broken file


def _refresh(project: Project, launched: str, create: bool) -> None:
    for key, entry in registry.load()["projects"].items():
        if entry["names"].get(str(project.vault)) != project.name:
            continue
        # Memory reaches every session there, so only the vault that they now use may feed it.
        vault, is_shared = registry.vault_of(entry), registry.is_shared(entry)
        current = Project(Path(vault), entry["names"].get(vault, ""))
        content = _content(current, is_shared) if current.name and _is_wanted() else ""
        roots = {root: path for path in entry["paths"] for root in memory.roots(path)}
        for main, path in roots.items():
            here = [launched] if launched and checkout.find(launched).main == path else []
            target = content and memory.writable(key, main, *here)
            for folder in memory.candidates(main, *here):
                exists = os.path.exists(os.path.join(folder, NAME))
                if folder == target and (exists or (create and os.path.isdir(main))):
                    _write(folder, content)
                elif exists:
                    _remove(folder)


def refresh(project: Project, launched: str = "", *, create: bool = False) -> str:
    """Rebuild or remove the project's topic file. Returns what went wrong, which spoils nothing else.

    `launched` is the session's folder, whose settings count too. Only a save passes `create`.
    """
    try:
        _refresh(project, launched, create)
    except (VaultlineError, OSError) as error:
        return f"Claude Code's memory was not updated: {error}"
    return ""
