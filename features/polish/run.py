"""Polishes one ended session's note."""

from vault_core.api import Vaultline
from vault_features.config import Config


def polish(core: Vaultline, session_id: str, config: Config) -> None:
    raise NotImplementedError
