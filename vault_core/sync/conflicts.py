"""What happens to a file that both sides changed. There is no text merge, so there are no markers."""

import posixpath
import re

from vault_core.base import files
from vault_core.notes import document
from vault_core.sync.filters import Filters
from vault_core.sync.record import blob_id

_NEVER_TYPED = re.compile(r"\.claude/vault-scope\.json|(.*/)?\.gitkeep")
_PROJECT_PAGE = re.compile(r"projects/[^/]*\.md")
_SCAFFOLD = re.compile(r"CLAUDE\.md|\.gitignore|.*\.base")
_REMOTES = re.compile(r"^remotes:.*\n(?:[ -] .*\n)*", re.MULTILINE)


def copy_name(path: str, content: bytes) -> str:
    """Named by content, so that the same conflict met twice makes one copy."""
    stem, suffix = posixpath.splitext(path)
    return f"{stem}.conflict-{blob_id(content)!s:.8}{suffix}"


def gives_way(filters: Filters, path: str, shared: str | None, ours: bytes, theirs: str) -> bool:
    """Whether nothing is lost if their blob stays and our file gets no conflict copy."""

    def text(id: str) -> str:
        return files.decode(filters.to_file(path, id))

    is_page = bool(_PROJECT_PAGE.fullmatch(path))
    if shared:  # A remote that is missing from a project page is added again on a later run.
        return is_page and _REMOTES.sub("", text(shared)) == _REMOTES.sub("", files.decode(ours))
    if not (is_page or _SCAFFOLD.fullmatch(path)):
        return bool(_NEVER_TYPED.fullmatch(path))
    body = document.split_front(files.decode(ours))[1]
    typed = {line.strip() for line in body.splitlines() if not re.match(r"#+ |\s*$", line)}
    return typed <= {line.strip() for line in text(theirs).splitlines()}
