"""The optional daily import in the user's crontab, which is not even read until they have said yes."""

import os
import re
import shlex
import shutil
import subprocess

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_installer import launchers

SCHEDULE = "0 22 * * *"
_CARRIED = (
    "HOME", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME",
)  # fmt: skip
_SCHEDULE = re.compile(r"\s*(@\w+|[\d*]\S*(?:\s+\S+){4})\s")
_NO_CRONTAB = re.compile(rb"no crontab|No such file", re.IGNORECASE)


def _name() -> str:
    """Each Claude Code config folder has an entry of its own."""
    return "vaultline-" + folders.name_for(os.path.abspath(folders.claude()))[-8:]


def _answer_path() -> str:
    return folders.state("cron", _name())


def _is_accepted() -> bool:
    return files.read(_answer_path()) == b"yes"


def may_offer() -> bool:
    return not files.stamp(_answer_path()) and bool(shutil.which("crontab"))


def decline() -> None:
    files.write(_answer_path(), b"no")


def _command() -> str:
    carried = {name: os.path.abspath(os.environ[name]) for name in _CARRIED if os.environ.get(name)}
    git_folder = os.path.dirname(shutil.which("git") or "/usr/bin/git")
    carried["PATH"] = ":".join(dict.fromkeys([git_folder, "/usr/bin", "/bin"]))
    settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in carried.items())
    command = f"{settings} {shlex.quote(launchers.program())} import --transcripts >/dev/null"
    if "\n" in command:
        raise VaultlineError("cron cannot run a path with a line break", "run `vaultline import` by hand")
    return command.replace("%", r"\%")  # to cron, a bare % ends the command


def _crontab(argument: str, table: bytes = b"") -> bytes:
    done = subprocess.run(
        ["crontab", argument], input=table, capture_output=True, env={**os.environ, "LC_ALL": "C"}
    )
    # Any other failure to list must not be taken for an empty table, which we would then write back.
    if done.returncode and not (argument == "-l" and _NO_CRONTAB.search(done.stderr)):
        raise VaultlineError(f"crontab failed: {files.decode(done.stderr).strip()}", "check `crontab -l`")
    return done.stdout


def _lines() -> list[str]:
    table = os.fsdecode(_crontab("-l"))
    return table.removesuffix("\n").split("\n") if table else []


def _is_ours(line: str) -> bool:
    return line.rstrip().endswith(f" # {_name()}")


def _renewed(line: str) -> str:
    """The user may have changed the time, or commented the entry out."""
    schedule = _SCHEDULE.match(line)
    return f"{schedule[1]} {_command()} # {_name()}" if schedule else line


def _replace(before: list[str], after: list[str]) -> bool:
    if after != before:
        _crontab("-", os.fsencode("".join(f"{line}\n" for line in after)))
    return after != before


def add() -> None:
    if not shutil.which("crontab"):
        raise VaultlineError("there is no crontab program", "install cron, or set import_transcripts")
    before = _lines()
    wanted = before if any(map(_is_ours, before)) else [*before, f"{SCHEDULE} # {_name()}"]
    after = [_renewed(line) if _is_ours(line) else line for line in wanted]
    files.write(_answer_path(), b"yes")  # first, so that no kill can leave an entry that uninstall misses
    _replace(before, after)


def refresh() -> None:
    """An entry that the user has deleted stays deleted."""
    if _is_accepted() and shutil.which("crontab"):
        before = _lines()
        _replace(before, [_renewed(line) if _is_ours(line) else line for line in before])


def remove() -> bool:
    before = _lines() if _is_accepted() and shutil.which("crontab") else []
    removed = _replace(before, [line for line in before if not _is_ours(line)])
    files.remove(_answer_path())
    return removed
