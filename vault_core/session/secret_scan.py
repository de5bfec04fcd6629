"""The gate that every file passes before it is committed or published. We never rewrite a person's text."""

import re
from pathlib import Path

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import drafted, full_transcripts
from vault_core.redact import redact

_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~])|[\u200b-\u200d\u2060\ufeff\xad]")  # shown as if absent


def _typed_parts(text: str) -> list[str]:
    """What a person may have written. The rest was redacted before it was stored."""
    if full_transcripts.is_untouched(text):
        return [documents.split_front(text)[0]]
    note = documents.parse(text)
    return [note.front, *(section.heading for section in note.sections), *drafted.own_parts(note).values()]


def require_clean(file: Path, data: bytes) -> None:
    place = folders.with_tilde(str(file))
    if not files.is_utf8(data):
        raise VaultlineError(
            f"{place} is not UTF-8, so it cannot be checked for secrets",
            "save it as UTF-8 and run `vaultline sync`",
        )
    for text in (file.name, *_typed_parts(files.decode(data))):
        if any(redact(form) != form for form in {text, _ESCAPE.sub("", text)}):
            raise VaultlineError(
                f"{place} seems to hold a secret or <private> text", "take it out and run `vaultline sync`"
            )
