"""Which folders are vault repositories. The worker asks on every turn, so dulwich is imported late."""

import getpass
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal

from vault_core import locks
from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.sync import program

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


def git_folder(vault: Path) -> Path | None:
    """The git directory of the repository whose root is exactly this folder."""
    folder = vault / ".git"
    if folder.is_file():
        folder = vault / files.read_text(folder, 4096).removeprefix("gitdir:").strip()
    return folder if (folder / "HEAD").is_file() else None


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


def has_code(names: Iterable[str]) -> bool:
    return any(name in _BUILD_FILES or os.path.splitext(name)[1] in _SOURCE_SUFFIXES for name in names)


def holds_code(vault: Path) -> bool:
    """Whether there is a source or build file outside the note folders and the hidden ones."""
    for _, subfolders, names in os.walk(vault):
        if has_code(names):
            return True
        subfolders[:] = filter(may_hold_code, subfolders)
    return False


def enclosing_repository(vault: Path) -> Path | None:
    real = vault.resolve()
    return next((folder for folder in (real, *real.parents) if git_folder(folder)), None)


def lock(
    vault: Path, kind: Literal["exchange", "push", "repository"], seconds: float
) -> AbstractContextManager[None]:
    """Take them in the order listed. Nobody holds `repository` while waiting for the network."""
    return locks.held(f"{kind}-{folders.name_for(os.path.realpath(vault))}", seconds)


def create(vault: Path) -> None:
    """Make the folder a vault repository, unless it is in a repository already."""
    if enclosing_repository(vault):
        return
    from dulwich.repo import Repo

    with lock(vault, "repository", 30):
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


def identity(vault: Path) -> tuple[str, str]:
    """The name and email address that git would give a commit there."""
    nearest = next(folder for folder in (vault, *vault.absolute().parents) if folder.is_dir())
    return person(dict(program.settings(nearest)), "author")


def person(config: Mapping[str, str], role: Literal["author", "committer"]) -> tuple[str, str]:
    def chosen(field: str) -> str:
        value = os.environ.get(f"GIT_{role}_{field}".upper()) or config.get(f"{role}.{field}")
        value = value or config.get(f"user.{field}", "")
        return "".join(character for character in value if character not in "<>\n").strip()

    name, email = chosen("name"), chosen("email") or os.environ.get("EMAIL")
    return name or _login(), email or f"{_login()}@localhost"


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
