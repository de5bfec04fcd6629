"""Writes a project's marker."""

import json
import os

from vault_core.base import files, folders
from vault_core.scope.checkout import Checkout
from vault_core.scope.marker import Marker


def write(folder: str, checkout: Checkout, changes: dict[str, object]) -> None:
    """Set some keys, or drop them with None, and keep the others."""
    marker = Marker(folder, checkout)
    if marker.fault and not marker.fields and (broken := files.read(marker.path)):
        files.write(marker.path + ".broken", broken, 0o666)
    fields = {key.lower() if key.lower() in changes else key: value for key, value in marker.fields.items()}
    fields = {k: v for k, v in (fields | changes).items() if v is not None or k not in changes}
    if fields != marker.fields:
        files.write(marker.path, (json.dumps(fields, indent=2, ensure_ascii=False) + "\n").encode(), 0o666)


def portable(vault: str, folder: str) -> str:
    """The vault's path in the form most likely to hold on a teammate's machine."""
    if folders.is_within(vault, os.path.dirname(folder)) and vault != folders.private_vault():
        return os.path.relpath(vault, folder)
    return folders.with_tilde(vault)
