"""What happens to a file that both sides changed. There is no text merge, so there are no markers."""

import posixpath
import re

from vault_core.base import files
from vault_core.sync import history
from vault_core.sync.clone import Clone
from vault_core.sync.objects import FILE, Changes, Entry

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


def adds_nothing(path: str, ours: bytes, theirs: bytes) -> bool:
    """For a file that both sides created: whether ours is scaffolding with nothing typed into it."""
    if _NEVER_TYPED.fullmatch(path):
        return True
    if not (_SCAFFOLD.fullmatch(path) or _PROJECT_PAGE.fullmatch(path)):
        return False
    body = _FRONT_MATTER.sub("", files.decode(ours))
    typed = {line.strip() for line in body.splitlines() if not re.match(r"#+ |\s*$", line)}
    return typed <= {line.strip() for line in files.decode(theirs).splitlines()}


def _gives_way(clone: Clone, path: str, before: Entry | None, ours: Entry, theirs: Entry) -> bool:
    def content(entry: Entry) -> bytes:
        return clone.to_file(path, entry.id) if entry.mode == FILE else b""

    if before is None:
        return adds_nothing(path, content(ours), content(theirs))
    if not _PROJECT_PAGE.fullmatch(path):
        return False
    # A remote that is missing from a project page is added again on a later run.
    return len({_REMOTES.sub("", files.decode(content(entry))) for entry in (before, ours)}) == 1


def replay(clone: Clone, ours: Changes, base: str | None, tip: str | None) -> dict[str, Entry | None]:
    """The changes to make on the remote's tip so that it holds ours too. An edit beats a deletion."""
    result: dict[str, Entry | None] = {}
    for path, entry in ours.items():
        before, theirs = history.last_published(clone, base, path), history.entry_at(clone, tip, path)
        if history.id_of(theirs) == history.id_of(entry):
            continue
        if theirs is None or theirs.id == history.id_of(before):
            result[path] = entry
        elif entry and not _gives_way(clone, path, before, entry, theirs):
            copy = copy_name(path, entry.id)
            if not history.entry_at(clone, tip, copy):
                result[copy] = entry
    return result
