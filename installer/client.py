"""What the Claude Code on this machine can do."""

import os
import re

from vault_core.base import posix
from vault_features import claude_program

Version = tuple[int, ...]


def version() -> Version:
    """Empty when Claude Code is not found, as when only an editor's extension brings it."""
    program = claude_program.find()
    printed = program and posix.Capture([program, "--version"], dict(os.environ)).output(15)
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", printed or "")
    return tuple(map(int, found.groups())) if found else ()
