"""Which folders are vault repositories. The worker asks on every turn, so dulwich is imported late."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from vault_core import locks
from vault_core.base import files, folders, git, icloud
from vault_core.base.errors import VaultlineError
from vault_core.sync.record import Record

_BUILD_FILES = frozenset(
    {"package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "go.mod", "pom.xml", "Gemfile"}
    | {"composer.json", "Makefile", "CMakeLists.txt", "Dockerfile", "pubspec.yaml", "build.gradle"}
)
_SOURCE_SUFFIXES = frozenset(
    {".py", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".vue", ".go", ".rs", ".java", ".kt", ".scala", ".swift"}
    | {".c", ".h", ".cc", ".cpp", ".cs", ".sln", ".rb", ".php", ".ex", ".exs", ".hs", ".ml", ".lua", ".dart"}
    | {".zig", ".clj", ".erl", ".jl", ".pl", ".sh", ".tf", ".sql", ".ipynb"}
)
# A snippet kept among the notes does not make a vault a code repository.
_NOTE_FOLDERS = frozenset(
    {"chats", "projects", "permanent", "inbox", "fleeting", "logs", "references", "templates", "attachments"}
)

_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}
RECENT_COMMITS = 200


def git_folder(vault: Path) -> Path | None:
    """The git directory of the repository whose root is exactly this folder."""
    folder = vault / ".git"
    if folder.is_file():
        folder = vault / files.read_text(folder, 4096).removeprefix("gitdir:").strip()
    return folder if (folder / "HEAD").is_file() or icloud.has_stub(folder / "HEAD") else None


def is_vault_repository(vault: Path) -> bool:
    """Whether we may commit there. Any other folder only gets files."""
    if not (folder := git_folder(vault)):
        return False
    if (folder / "vaultline" / "accepted").exists():
        return True
    is_linked_worktree = (folder / "commondir").exists()
    return not is_linked_worktree and (vault / "chats").is_dir() and not holds_code(vault)


def may_hold_code(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name not in _NOTE_FOLDERS


def is_code(file_name: str) -> bool:
    return file_name in _BUILD_FILES or os.path.splitext(file_name)[1] in _SOURCE_SUFFIXES


def holds_code(vault: Path) -> bool:
    """Whether there is a source or build file outside the note folders and the hidden ones."""
    for _, subfolders, names in os.walk(vault):
        if any(map(is_code, names)):
            return True
        subfolders[:] = filter(may_hold_code, subfolders)
    return False


def enclosing_repository(vault: Path) -> Path | None:
    real = vault.resolve()
    return next((folder for folder in (real, *real.parents) if git_folder(folder)), None)


def create(vault: Path) -> None:
    """Make the folder a vault repository, unless it is in a repository already."""
    if enclosing_repository(vault):
        return
    import shutil

    from dulwich.repo import Repo

    with locks.held(f"create-{folders.name_for(os.path.realpath(vault))}", 30):
        if git_folder(vault):
            return
        # Built aside and renamed, so that a kill cannot leave half a repository.
        scratch = vault / ".vaultline-init.tmp"
        files.make_folder(vault)
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        Repo.init(scratch, default_branch=b"main").close()
        adopt(scratch)
        try:
            os.rename(scratch / ".git", vault / ".git")
        except OSError:
            raise VaultlineError(f"{vault / '.git'} is not a git repository", "move it away") from None
        finally:
            shutil.rmtree(scratch)


def adopt(vault: Path) -> None:
    """Record that the user accepted this repository as a vault, where no clone or checkout can."""
    if folder := git_folder(vault):
        files.write(folder / "vaultline" / "accepted", b"", 0o666, durable=False)


def prepare(vault: Path) -> None:
    """Have git ignore the files that exist only while another is being written."""
    if is_vault_repository(vault):
        exclude(vault, ".vaultline-*.tmp")


def exclude(vault: Path, pattern: str) -> None:
    """Unlike `.gitignore`, this list holds on every branch and is not shared."""
    if folder := git_folder(vault):
        lines = (files.read(folder / "info" / "exclude") or b"").splitlines()
        if pattern.encode() not in lines:
            files.write(folder / "info" / "exclude", b"\n".join([*lines, pattern.encode(), b""]), 0o666)


def checked_out(git_folder: Path) -> str:
    """The branch's name, or "" on a detached HEAD."""
    return os.fsdecode(files.read(git_folder / "HEAD") or b"").partition("ref: refs/heads/")[2].strip()


def own_branch(vault: Path, git_folder: Path) -> str:
    """The branch that we work on: the one used before, else the remote's default, else the current one."""
    used, current = Record(git_folder).branch, checked_out(git_folder)
    if used and used == current:
        return used
    default = git.ask(vault, "symbolic-ref", "refs/remotes/origin/HEAD")
    for name in (used, default.removeprefix("refs/remotes/origin/")):
        if name and git.ask(vault, "rev-parse", "--verify", f"refs/heads/{name}"):
            return name
    return current or "main"


def in_use(vault: Path, git_folder: Path, branch: str) -> VaultlineError | None:
    """What the user is in the middle of, if anything."""
    for name, operation in _OPERATIONS.items():
        if (git_folder / name).exists():
            return VaultlineError(
                f"a git {operation} is in progress in the vault", f"finish or abort it in {vault}"
            )
    if (current := checked_out(git_folder)) == branch:
        return None
    state = f"on branch {current}" if current else "on a detached HEAD"
    return VaultlineError(f"the vault is {state}", f"run `git switch {branch}` in {vault}")


def why_hidden(vault: Path, path: str) -> str:
    """For a file that is missing from disk: the reason if git is only hiding it, else ""."""
    folder = git_folder(vault)
    if folder and (reason := in_use(vault, folder, own_branch(vault, folder))):
        return str(reason)
    if folder == vault / ".git" and not (folder / "logs/refs/stash").exists():
        return ""  # git is not started, as a merge of projects asks about each file that it has moved

    def holds(commit: str) -> bool:
        return bool(git.ask(vault, "rev-parse", "--verify", f"{commit}:./{path}"))

    # A stash's first parent is what stayed on disk, and its third holds the untracked files.
    for stash in git.ask(vault, "stash", "list", "--format=%H").split():
        if holds(f"{stash}^3") or (holds(stash) and not holds(f"{stash}^")):
            return "a git stash in the vault holds it"
    return ""


def other_authors(vault: Path) -> list[str]:
    """Who else has lately pushed notes there. Nobody has, if the remote is the user's own backup."""
    if not git_folder(vault):
        return []
    addresses = _authors(vault, "--remotes", f"--max-count={RECENT_COMMITS}", "--", "chats", "projects")
    return sorted({address.lower() for address in addresses} - {identity(vault)[1].lower()})


def author_of(vault: Path, path: str) -> str:
    """The address of the commit that added the file, or ""."""
    options = ("--max-count=1", "--diff-filter=A", "--no-renames", "--ignore-missing", "HEAD", "--remotes")
    return "".join(_authors(vault, *options, "--", f":(literal){path}")) if git_folder(vault) else ""


def _authors(vault: Path, *args: str) -> list[str]:
    return git.ask(vault, "log", "--no-show-signature", "--no-follow", "--format=%ae", *args).split()


def identity(vault: Path) -> tuple[str, str]:
    """The name and email address that git would give a commit there."""
    nearest = next(folder for folder in (vault, *vault.absolute().parents) if folder.is_dir())
    return person(dict(git.parse_settings(git.ask(nearest, "config", "--list", "-z"))), "author")


def person(config: Mapping[str, str], role: Literal["author", "committer"]) -> tuple[str, str]:
    def chosen(field: str) -> str:
        value = os.environ.get(f"GIT_{role}_{field}".upper()) or config.get(f"{role}.{field}")
        value = value or config.get(f"user.{field}", "")
        return "".join(character for character in value if character not in "<>\n").strip()

    name, email = chosen("name"), chosen("email") or os.environ.get("EMAIL")
    return name or _login(), email or f"{_login()}@localhost"


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
