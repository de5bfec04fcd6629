"""Where conversations are kept. The folder says who may be shown one: a vault's team, or only the user."""

from pathlib import Path

from vault_core.base import files, folders
from vault_core.scope import audience

MAX_BYTES = 8 << 20


def root() -> Path:
    return Path(folders.state("conversations"))


def folder(team_vault: str = "") -> Path:
    return root() / (folders.name_for(team_vault) if team_vault else "private")


def folder_for(vault: Path) -> Path:
    """The conversations that may be shown beside this vault's notes."""
    is_chosen = str(vault) in (folders.private_vault(), *audience.private_vaults())
    return folder() if is_chosen and str(vault) not in audience.team_vaults() else folder(str(vault))


def everything() -> list[Path]:
    return sorted(root().glob("*/[!.]*.md"))


def find(session_id: str) -> Path | None:
    return next((path for place in root().glob("*/") if (path := place / f"{session_id}.md").is_file()), None)


def index_folder() -> Path:
    return Path(folders.cache("search"))


def discard_indexes() -> None:
    """Whole, as FTS5 keeps deleted words until it merges."""
    for name in files.names(index_folder()):
        files.remove(index_folder() / name)
