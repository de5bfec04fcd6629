"""The user's settings, for code that runs often. pydantic is slow to import, and many users have none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vault_core.base import files, folders

if TYPE_CHECKING:
    from vault_features.config import Config


def stamp() -> str:
    return files.stamp(folders.config("config.toml"))


def load() -> Config | None:
    """None if there is no file, so that the defaults hold. A broken file is an error."""
    if not stamp():
        return None
    from vault_features import config

    return config.load()
