"""Claude Code's sandbox lets a command read our files but not write them. Hooks run outside it.

A command that needs the tool hook prints one of these lines. Hooks import this.
"""

import os

from vault_core.base import folders

# One line, so that `head` or `tail` cannot leave Claude the words and take them from the hook.
HANDED_OVER = (
    "Not done yet, as the sandbox blocks writing. Vaultline's hook does it next and reports the result. "
    "If no report follows, nothing was done."
)
CACHES_ARE_OLD = "The sandbox kept this from updating its index, so Vaultline's hook does that now."


def is_on() -> bool:
    if not os.environ.get("CLAUDECODE"):
        return False
    try:
        os.utime(folders.state())
    except OSError as error:
        return is_refusal(error)
    return False


def is_refusal(error: OSError) -> bool:
    """Linux's sandbox mounts the disk read-only, and macOS's denies the call."""
    import errno

    return error.errno in (errno.EROFS, errno.EPERM)
