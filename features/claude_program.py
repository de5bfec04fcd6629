"""Finds the Claude Code program, also where its installers put it without it being on PATH."""

import os
import shutil

from vault_core.base import folders


def find() -> str | None:
    places = [*os.get_exec_path(), os.path.join(folders.home(), ".local/bin"), folders.claude("local")]
    return shutil.which("claude", path=os.pathsep.join(places))
