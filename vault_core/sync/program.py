"""The `git` program, for what depends on the user's settings: config, filters, logins, signing, the index."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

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
_NO_HOOKS = {"core.hooksPath": os.devnull, "core.fsmonitor": "false"}
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}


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
    config = {**_NO_HOOKS, **(config or {})}
    overrides = [word for key, value in config.items() for word in ("-c", f"{key}={value}")]
    command, env = ["git", "-C", str(folder), *overrides, *args], {"LANGUAGE": "en", **(env or {})}
    try:
        done = subprocess.run(
            command, input=stdin, capture_output=True, env=environment() | env, timeout=seconds
        )
    except FileNotFoundError:
        raise VaultlineError("the git program is missing", "install git") from None
    except subprocess.TimeoutExpired:
        raise GitError(folder, f"`git {args[0]}` took over {seconds:.0f} s") from None
    if done.returncode:
        raise GitError(folder, " ".join(done.stderr.decode(errors="replace").split())[:300])
    return done.stdout


def ask(folder: Path, *args: str) -> str:
    """Git's answer to a question, or "" when it has none."""
    try:
        return os.fsdecode(git(folder, *args, seconds=10)).strip()
    except VaultlineError:
        return ""


def parse_settings(listing: str) -> list[tuple[str, str]]:
    """What `git config -z` printed. dulwich's own reader misses `includeIf` and rejects some units."""
    pairs = (item.partition("\n") for item in listing.split("\0") if item)
    return [(key, value if has_value else "true") for key, has_value, value in pairs]


def is_true(value: str) -> bool:
    return value.lower() not in ("", "false", "no", "off", "0")
