"""Takes the daily import out of the user's crontab, where the first release put it."""

import os
import re
import shutil
import subprocess

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_features import daily_import

_NO_CRONTAB = re.compile(rb"no crontab|No such file", re.IGNORECASE)


def _crontab(argument: str, table: bytes = b"") -> bytes:
    done = subprocess.run(
        ["crontab", argument], input=table, capture_output=True, env={**os.environ, "LC_ALL": "C"}
    )
    if done.returncode and not (argument == "-l" and _NO_CRONTAB.search(done.stderr)):
        raise VaultlineError(f"crontab failed: {files.decode(done.stderr).strip()}", "check `crontab -l`")
    return done.stdout


def migrate() -> bool:
    """Whether a line was removed. If the user had deleted or commented it out, the daily import stays off."""
    answer_path = folders.state("cron", daily_import.name())
    if (answer := files.read(answer_path)) is None:
        return False
    lines = _crontab("-l").splitlines(keepends=True) if answer == b"yes" and shutil.which("crontab") else []
    ending = f" # {daily_import.name()}".encode()
    ours = [line for line in lines if line.rstrip().endswith(ending) and not line.lstrip().startswith(b"#")]
    if daily_import.answer() is None:
        daily_import.set_answer(bool(ours))
    if ours:
        _crontab("-", b"".join(line for line in lines if line not in ours))
    files.remove(answer_path)
    return bool(ours)
