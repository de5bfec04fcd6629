"""The marker, `.claude/vault-scope.json`: a project's wish for a vault. Hooks import this."""

import os

from vault_core.base import files, folders, quickjson
from vault_core.scope.checkout import Checkout

NAME = ".claude/vault-scope.json"
MAX_BYTES = 64 * 1024


class Marker:
    """`fault` says why a broken marker cannot be used. `project` pins the name, so that forks can meet.

    `vault` is `vault_text`, resolved. In a worktree, a relative path starts from the main checkout.
    """

    def __init__(self, folder: str, checkout: Checkout) -> None:
        self.folder = folder
        self.path = os.path.join(folder, NAME)
        self.fields: dict[str, object] = {}
        self.fault = ""
        try:
            self.fields = quickjson.parse(files.read_text(self.path, MAX_BYTES))
        except (ValueError, OSError):
            self.fault = "is not a JSON object"
        scope = self._text("scope").lower()
        self.shared = scope == "shared"
        self.project = self._text("project")
        self.vault_text = self._text("vault") or ("" if self.shared else "~/vault")
        base = checkout.main + folder[len(checkout.root) :] if checkout.git_dir else folder
        self.vault = os.path.realpath(os.path.join(base, os.path.expanduser(self.vault_text)))
        if scope not in ("shared", "private"):
            self.fault = self.fault or 'needs a "scope" of "shared" or "private"'
        elif not self.vault_text:
            self.fault = self.fault or 'names no "vault"'

    def get(self, key: str) -> object:
        return next((value for name, value in self.fields.items() if name.strip().lower() == key), None)

    def _text(self, key: str) -> str:
        value = self.get(key)
        if value is None or (isinstance(value, str) and value.replace("\u3000", " ").isprintable()):
            return (value or "").strip()
        self.fault = f'has a "{key}" that is not plain text'
        return ""

    def restates_default(self) -> bool:
        return not (self.fault or self.shared or self.project) and folders.is_same(
            self.vault, folders.private_vault()
        )


def find(folder: str, checkout: Checkout) -> Marker | None:
    for parent in folders.upwards(folder, checkout.root if checkout.git_dir else "/"):
        if os.path.isfile(os.path.join(parent, NAME)):
            return Marker(parent, checkout)
    return None
