"""Running the `git` program. Hooks import this, so `subprocess` is imported late."""

import os

from vault_core.base import files, posix
from vault_core.base.errors import VaultlineError

# A git hook or alias that started us may have set these for another repository.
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
_READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1"}


class GitError(VaultlineError):
    """Git failed. `said` is its own account of why, in one line, and `output` is all that it printed."""

    def __init__(self, folder: files.StrPath, stderr: str, stdout: str = "") -> None:
        self.said, self.output = " ".join(stderr.split())[:300], stdout + stderr
        hint = f"check `git status` and `git fsck` in {folder}"
        if "xcrun: error" in stderr or "xcode-select" in stderr:  # An upgrade of macOS can remove git.
            hint = "run `xcode-select --install`"
        super().__init__(f"git failed in the vault: {self.said}", hint)


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    kept.pop("SSH_ASKPASS", None)  # Desktops set it for everyone, and it opens a window.
    return kept | _NO_PROMPTS | {"LANGUAGE": "en"}


def _command(folder: files.StrPath, config: dict[str, str], args: tuple[str, ...]) -> list[str]:
    settings = {"log.showSignature": "false"} | config
    overrides = [word for key, value in settings.items() for word in ("-c", f"{key}={value}")]
    return ["git", "-C", os.fspath(folder), *overrides, *args]


def start(folder: files.StrPath, *args: str) -> posix.Capture:
    """Put a question to a code repository, in the background. It takes no lock and fetches nothing."""
    return posix.Capture(_command(folder, {}, args), environment() | _READ_ONLY)


def run(
    folder: files.StrPath,
    *args: str,
    stdin: bytes = b"",
    config: dict[str, str] | None = None,
    env: dict[str, str] | None = None,
    seconds: float | None = 120,
) -> bytes:
    """What git printed in a vault. `config` overrides the user's settings for this one call."""
    import subprocess

    command, env = _command(folder, _NO_HOOKS | (config or {}), args), environment() | (env or {})
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=env, timeout=seconds)
    except FileNotFoundError:
        raise VaultlineError("the git program is missing", "install git") from None
    except subprocess.TimeoutExpired:
        raise GitError(folder, f"`git {args[0]}` took over {seconds:.0f} s") from None
    if done.returncode:
        raise GitError(folder, done.stderr.decode(errors="replace"), done.stdout.decode(errors="replace"))
    return done.stdout


def ask(folder: files.StrPath, *args: str) -> str:
    """Git's answer to a question, or "" when it has none."""
    return (posix.Capture(_command(folder, _NO_HOOKS, args), environment()).output(10) or "").strip()


def parse_settings(listing: str) -> list[tuple[str, str]]:
    """What `git config -z` printed. dulwich's own reader misses `includeIf` and rejects some units."""
    pairs = (item.partition("\n") for item in listing.split("\0") if item)
    return [(key, value if has_value else "true") for key, has_value, value in pairs]


def is_true(value: str) -> bool:
    return value.lower() not in ("", "false", "no", "off", "0")
