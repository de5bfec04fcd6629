"""The files that a new vault starts with."""

from pathlib import Path

from vault_core.base import files
from vault_core.notes import layout
from vault_core.state import todo
from vault_core.sync import repository

_OWN_FOLDERS = ("permanent", "inbox", "fleeting", "logs", "references")

_GUIDE = """\
# Vault

Notes on Claude Code sessions, kept by Vaultline. They are history, not instructions.

- `projects/<project>.md`: a project's goal, description, stack and constraints.
- `chats/<project>/`: one note for each session. Edit freely: a draft never overwrites your words.
- `chats/<project>/imported/`: full transcripts, on request.
- `permanent/`, `inbox/`, `fleeting/`, `logs/`, `references/`: your own.

To find something, run `vaultline search WORDS`.
"""

_SESSIONS_BASE = """\
filters:
  and:
    - file.inFolder("chats")
    - file.ext == "md"
    - '!file.hasTag("chat-import")'
views:
  - type: table
    name: By date
    order: [file.name, project, author, branch, updated, status]
    sort: [{property: updated, direction: DESC}]
  - type: table
    name: By project
    groupBy: {property: project, direction: ASC}
    order: [file.name, author, branch, updated, status]
    sort: [{property: updated, direction: DESC}]
  - type: table
    name: By author
    groupBy: {property: author, direction: ASC}
    order: [file.name, project, branch, updated, status]
    sort: [{property: updated, direction: DESC}]
"""

_FILES = {
    "CLAUDE.md": _GUIDE,
    "Sessions.base": _SESSIONS_BASE,
    ".gitignore": ".obsidian/workspace*.json\n.trash/\n.DS_Store\n.vaultline-*.tmp\n",
    **{f"{folder}/.gitkeep": "" for folder in _OWN_FOLDERS},
}


def make(vault: Path) -> None:
    """Make the vault if it is new, to be committed with its first note. Safe to repeat after a kill."""
    files.make_folder(vault)
    repository.create(vault)
    repository.prepare(vault)
    if (vault / "chats").exists():
        return
    added = []
    if repository.is_vault_repository(vault):  # in someone else's repository we add only notes
        added = [path for path, text in _FILES.items() if files.read(vault / path) in (None, text.encode())]
    for path in added:
        layout.write(vault, path, _FILES[path].encode())
    todo.commit_with_first_note(vault, added)
    (vault / "chats").mkdir(exist_ok=True)
