"""An imported transcript. Like a note, it holds a fingerprint of what we wrote, so that an edit shows."""

import hashlib
from collections.abc import Mapping

from vault_core.notes import front_matter
from vault_core.notes.document import split_front


def _fingerprint(body: str) -> str:
    """Blind to white space, which editors change by themselves."""
    digest = hashlib.sha256(body.encode(errors="replace").translate(None, b" \t\r\n"))
    return f"transcript {digest.hexdigest()[:12]}"


def join(front: str, facts: Mapping[str, object], body: str, *, drafted: bool = True) -> str:
    recorded = {"drafted": [_fingerprint(body)]} if drafted else {}
    return f"---\n{front_matter.update(front, {**facts, **recorded})}---\n{body}"


def is_untouched(text: str) -> bool:
    front, body = split_front(text)
    return "transcript " in front and front_matter.read(front).get("drafted") == [_fingerprint(body)]
