"""The one line about polish that a user is told at a start, once.

A hook may import this. The settings, which are slow to load, are read only until the user has been told.
"""

import os

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError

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
    if _is_told():
        return ""
    from vault_features import config

    try:
        settings = config.load()
    except VaultlineError:
        return ""  # what the user chose is not known until they correct the file
    if settings.polish:
        return CHANGE
    if not settings.has_answered_polish:
        return OFFER
    mark_told()  # they said no, so later starts need not read the settings
    return ""


def mark_told() -> None:
    files.write(_path(), b"")


def may_send() -> bool:
    """Whether polish is on, and its user has been told what it sends."""
    from vault_features import config

    try:
        return _is_told() and config.load().polish
    except VaultlineError:
        return False


def _is_told() -> bool:
    return os.path.exists(_path())


def _path() -> str:
    return folders.state("polish-told")
