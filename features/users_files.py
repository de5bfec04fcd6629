"""Our few lines in a file that belongs to the user. Every other byte of it stays as it is."""

import os
from collections.abc import Callable

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError

_BOM = "\ufeff"


def edit(path: str, change: Callable[[str, str], str]) -> bool:
    """`change` gets the text and its line end. A link is followed, and stays. True if the file changed."""
    target = os.path.realpath(path)
    # A repository can bring a link to any file of the user's.
    if not target.lower().endswith(".md"):
        raise VaultlineError(f"{folders.with_tilde(path)} links to a file that is not markdown")
    data = files.read(target) or b""
    if b"\0" in data:
        raise VaultlineError(f"{folders.with_tilde(path)} is not UTF-8", "save it as UTF-8")
    whole = data.decode(errors="surrogateescape")
    before = whole.removeprefix(_BOM)
    after = change(before, "\r\n" if "\r\n" in before else "\n")
    if after != before:
        bom = _BOM if whole.startswith(_BOM) else ""
        files.write(target, (bom + after).encode(errors="surrogateescape"), 0o666)
    return after != before


def with_last_line_ended(text: str, line_end: str) -> str:
    return text + line_end if text and not text.endswith("\n") else text
