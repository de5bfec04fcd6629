"""What has left this machine, and what has not."""

from pathlib import Path

from vault_core.base import files
from vault_core.notes import layout
from vault_core.sync import commits, repository
from vault_core.sync.clone import Clone, opened
from vault_core.sync.record import blob_id

# For `git rev-list`: every commit that some remote is known to have.
PUSHED = ("--remotes", "--glob=refs/vaultline")


def published(vault: Path, path: str) -> bytes | None:
    """The latest version that has left this machine, whoever pushed it, as it would be checked out."""
    if not repository.is_vault_repository(vault):
        return None
    with opened(vault) as clone:
        # The vault's own remote branch first, and then the others from the newest on.
        tips = [*clone.known_tips()[::-1], *clone.git("rev-list", "--no-walk", *PUSHED).decode().split()]
        newest = clone.git("merge-base", "--independent", *tips).decode().split() if tips else []
        holder = next((tip for tip in tips if tip in newest and clone.entry(tip, path)), None)
        return clone.git("cat-file", "--filters", f"{holder}:{path}") if holder else None


def unpushed(vault: Path) -> list[str]:
    """The paths that our own local commits changed and origin lacks. Empty if there is no origin."""
    if not repository.is_vault_repository(vault):
        return []
    with opened(vault) as clone:
        if "remote.origin.url" not in clone.config:
            return []
        ours = [id for id in ahead_of_origin(clone) if commits.is_ours(clone, id)]
        paths = {path for id in ours for path in commits.changes_of(clone, id)}
        return sorted(path for path in paths if _is_lacking(clone, path))


def ahead_of_origin(clone: Clone) -> list[str]:
    tips = clone.known_tips()
    return clone.commits(clone.head, "--not", *tips) if clone.head and clone.head not in tips else []


def _is_lacking(clone: Clone, path: str) -> bool:
    if path in clone.record.withdrawing:
        return False
    if sent := clone.record.sent(path):
        return blob_id(files.read(clone.vault / layout.current_path(clone.vault, path))) != sent[-1]
    return clone.entry(clone.head, path) != clone.entry(clone.ref(clone.tracking_ref), path)
