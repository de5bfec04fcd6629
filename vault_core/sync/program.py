"""The `git` program, for what depends on the user's settings: config, filters, logins, signing, the index."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from vault_core.base import posix
from vault_core.base.errors import VaultlineError

# A git hook or alias that started us may have set these for the code repository.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_LITERAL_PATHSPECS",
)
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}

# Set in a process whose whole group ends at a deadline, so that what it starts stays in that group.
share_group = False


class GitError(VaultlineError):
    """Git failed. `said` is its own account of why."""

    def __init__(self, folder: Path, said: str) -> None:
        super().__init__(f"git failed in the vault: {said}", f"check `git status` and `git fsck` in {folder}")
        self.said = said


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return kept | _NO_PROMPTS | {"GIT_ASKPASS": ""}


def git(
    folder: Path,
    *args: str,
    stdin: bytes = b"",
    config: Mapping[str, str] | None = None,
    env: Mapping[str, str] | None = None,
    seconds: float = 120,
) -> bytes:
    """What git printed. `config` overrides the user's settings for this one call."""
    overrides = [word for key, value in (config or {}).items() for word in ("-c", f"{key}={value}")]
    try:
        process = subprocess.Popen(
            ["git", "-C", folder, *overrides, *args],
            env={**environment(), "LANGUAGE": "en", **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=not share_group,
        )
    except FileNotFoundError:
        raise VaultlineError("the git program is missing", "install git") from None
    with process:
        try:
            output, errors = process.communicate(stdin, seconds)
        except subprocess.TimeoutExpired:
            posix.kill_group(process.pid)
            process.kill()
            raise GitError(folder, f"`git {args[0]}` took over {seconds:.0f} s") from None
    if process.returncode:
        raise GitError(folder, " ".join(errors.decode(errors="replace").split())[:300])
    return output


def ask(folder: Path, *args: str) -> str:
    """Git's answer to a question, or "" when it has none."""
    try:
        return os.fsdecode(git(folder, *args, seconds=10)).strip()
    except VaultlineError:
        return ""


def settings(folder: Path) -> list[tuple[str, str]]:
    """The configuration in force there, in git's order. dulwich misses `includeIf` and rejects some units."""
    return parse_settings(os.fsdecode(git(folder, "config", "--list", "-z")))


def parse_settings(listing: str) -> list[tuple[str, str]]:
    pairs = (item.partition("\n") for item in listing.split("\0") if item)
    return [(key, value if has_value else "true") for key, has_value, value in pairs]


def is_true(value: str) -> bool:
    return value.lower() not in ("", "false", "no", "off", "0")
