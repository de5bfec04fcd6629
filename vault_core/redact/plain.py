"""Text from other people's files, made fit for the vault."""

import re

from vault_core.redact import redact

_CONTROLS = re.compile(
    r"\x1b\[[0-9;?]*[ -~]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def cleaned(text: str) -> str:
    """Without terminal codes, then redacted. Pass whole texts: a secret can span lines."""
    return redact(_CONTROLS.sub("", text).replace("\xa0", " "))
