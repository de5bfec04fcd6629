"""What happens to a file that both sides changed. There is no text merge, so there are no markers."""

import posixpath
import re

from vault_core.base import files

_NEVER_TYPED = re.compile(r"\.claude/vault-scope\.json|(.*/)?\.gitkeep")
_PROJECT_PAGE = re.compile(r"projects/[^/]*\.md")
_SCAFFOLD = re.compile(r"CLAUDE\.md|\.gitignore|.*\.base")
_FRONT_MATTER = re.compile(r"\A---\n.*?^---$", re.DOTALL | re.MULTILINE)
_REMOTES = re.compile(r"^remotes:.*\n(?:[ -] .*\n)*", re.MULTILINE)
_COPY_MARK = re.compile(r"\.conflict-[0-9a-f]{8}(?=(\.[^./]*)?$)")


def copy_name(path: str, blob: str) -> str:
    """Named by content, so that the same conflict met twice makes one copy."""
    stem, suffix = posixpath.splitext(path)
    return f"{stem}.conflict-{blob[:8]}{suffix}"


def original_name(path: str) -> str:
    return _COPY_MARK.sub("", path)


def _adds_nothing(path: str, ours: bytes, theirs: bytes) -> bool:
    """For a file that both sides created: whether ours is scaffolding with nothing typed into it."""
    if _NEVER_TYPED.fullmatch(path):
        return True
    if not (_SCAFFOLD.fullmatch(path) or _PROJECT_PAGE.fullmatch(path)):
        return False
    body = _FRONT_MATTER.sub("", files.decode(ours))
    typed = {line.strip() for line in body.splitlines() if not re.match(r"#+ |\s*$", line)}
    return typed <= {line.strip() for line in files.decode(theirs).splitlines()}


def gives_way(path: str, before: bytes | None, ours: bytes, theirs: bytes) -> bool:
    """Whether nothing is lost if the remote's version stays and ours gets no conflict copy."""
    if before is None:
        return _adds_nothing(path, ours, theirs)
    # A remote that is missing from a project page is added again on a later run.
    is_page = bool(_PROJECT_PAGE.fullmatch(path))
    return is_page and _REMOTES.sub("", files.decode(before)) == _REMOTES.sub("", files.decode(ours))
