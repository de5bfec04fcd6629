"""The `git` program, for what dulwich gets wrong: configuration, credentials, signing and gc."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from vault_core.base import posix

# A git hook or alias that started us may have pointed these at the code repository.
_OTHER_REPOSITORY = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
)
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never"}
# Without these, gc takes ref locks, and a kill would leave them behind.
_GC_OPTIONS = (
    "gc.autoDetach=false",
    "gc.packRefs=false",
    "gc.reflogExpire=never",
    "gc.reflogExpireUnreachable=never",
    "gc.writeCommitGraph=false",
)

# Set in a process whose whole group ends at a deadline, so that what it starts stays in that group.
share_group = False

Settings = list[tuple[str, str]]


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _OTHER_REPOSITORY}
    return kept | _NO_PROMPTS | {"GIT_ASKPASS": ""}


def git(
    folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, seconds: float = 10
) -> bytes | None:
    """What git printed, or None when it is missing, failed or took too long."""
    try:
        process = subprocess.Popen(
            ["git", *args],
            cwd=folder,
            env={**environment(), **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=not share_group,
        )
    except OSError:
        return None
    with process:
        try:
            output = process.communicate(stdin, seconds)[0]
        except subprocess.TimeoutExpired:
            posix.kill_group(process.pid)
            process.kill()
            return None
    return None if process.returncode else output


def settings(folder: Path) -> Settings:
    """The configuration in force there, in git's order. dulwich alone would miss `includeIf`."""
    listing = os.fsdecode(git(folder, "config", "--list", "-z") or b"")
    pairs = (item.partition("\n") for item in listing.split("\0") if item)
    return [(key, value if has_value else "true") for key, has_value, value in pairs]


def is_true(value: str) -> bool:
    return value.lower() not in ("", "false", "no", "off", "0")


def collect_garbage(vault: Path, config: Mapping[str, str]) -> None:
    """dulwich's own gc deletes staged files and stashes."""
    # Each commit stores a project's whole folder listing again, so git's 6,700 loose objects is too late.
    # Lost races leave unreachable objects, which would keep setting gc off if they stayed loose.
    options = (*_GC_OPTIONS, "gc.cruftPacks=true", f"gc.auto={config.get('gc.auto', 1000)}")
    git(vault, *(word for option in options for word in ("-c", option)), "gc", "--auto", "-q", seconds=30)
