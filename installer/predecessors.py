"""Finds what ck and claude-memory-skills left in Claude Code, which would run beside Vaultline."""

import os
import re
from collections.abc import Iterator

from vault_core.base import files, folders
from vault_installer import entries, launchers

_CK_HOOK = re.compile(r"/(ck|context-keeper)/hooks/session-start\b")
_MEMORY_SKILLS = ("setup", "vault-scope", "project-init", "resume", "save")


def _removal(paths: list[str]) -> str:
    return "rm -r " + " ".join(map(launchers.shell_word, paths))


def _is_memory_skill(folder: str) -> bool:
    """Their names are common ones, so the text has to speak of their marker or their notes."""
    text = files.read_text(os.path.join(folder, "SKILL.md"))
    return "vault-scope" in text or ("vault" in text.lower() and "chats/" in text)


def leftovers(settings: entries.Settings) -> Iterator[tuple[str, str]]:
    """What was found, and how to remove it."""
    for event, line in entries.every_command(settings):
        if _CK_HOOK.search(line):
            where = folders.with_tilde(folders.claude("settings.json"))
            yield f"ck's {event} hook still runs", f"delete the entry `{line}` from {where}"
    places = (folders.claude("skills", "ck"), folders.claude("commands", "ck"))
    if found := [path for path in places if os.path.lexists(path)]:
        yield (
            "ck's commands are installed",
            f"copy its data with `vaultline migrate`, then: {_removal(found)}",
        )
    skills = (folders.claude("skills", name) for name in _MEMORY_SKILLS)
    if found := [path for path in skills if _is_memory_skill(path)]:
        hidden = ", and hides Claude Code's /resume" if folders.claude("skills", "resume") in found else ""
        remedy = "its notes work as they are; delete its daily import, if any, with `crontab -e`"
        yield f"claude-memory-skills is installed{hidden}", f"{remedy}, then: {_removal(found)}"
