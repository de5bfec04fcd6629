"""The one line about polish that a user is told at a start, once.

A hook may import this. The settings, which are slow to load, are read only until the user has been told.
"""

import os

from vault_core.base import files, folders
from vault_core.state import problems

WHAT_IS_SENT = (
    "redacted prompts, replies, plans, recaps, compaction summaries, commit and pull request messages, "
    "task lists, names of edited files and results of checks"
)
OFFER = (
    "A model can write better notes than Vaultline's drafts, on your Claude plan or key, usually for under "
    f"a cent a session. It is sent {WHAT_IS_SENT}. To turn it on, run `vaultline install --polish`."
)
CHANGE = (
    f"Vaultline's polish now sends more of each session: {WHAT_IS_SENT}, still 33,000 characters at most. "
    "To turn it off, run `vaultline install --no-polish`."
)


def pending() -> str:
    """The line to show, or nothing. Call `mark_told` once it has been shown."""
    if os.path.exists(_path()):
        return ""
    import tomllib

    try:
        settings = tomllib.loads(files.read_text(folders.config("config.toml")) + "\n")
    except tomllib.TOMLDecodeError:
        return ""  # what the user chose is not known until they correct the file
    answers = [value for key, value in settings.items() if key.lower() == "polish"]
    if not answers:
        return OFFER
    if answers[0] is False:
        mark_told()  # so that later starts need not read the settings
        return ""
    return CHANGE


def at_start() -> list[str]:
    """Nobody reads what a headless run is shown."""
    is_set_up = os.path.exists(folders.state("installed")) or os.path.exists(folders.config("config.toml"))
    if not (is_set_up and problems.has_reader() and (line := pending())):
        return []
    mark_told()
    return [line]


def mark_told() -> None:
    files.write(_path(), b"")


def _path() -> str:
    return folders.state("polish-told")
