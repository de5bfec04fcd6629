"""Text from other people's files, made fit for the vault."""

from vault_core.base import plaintext
from vault_core.redact import redact


def cleaned(text: str) -> str:
    """Without terminal codes, then redacted. Pass whole texts: a secret can span lines."""
    return redact(plaintext.visible_lines(text))
