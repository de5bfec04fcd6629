"""What sync remembers between runs, in the vault's git directory. It holds no text of a note."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from vault_core.base import files, quickjson

# The remote's tip as we last saw it. The user's own `git fetch` moves the tracking ref, but not this.
SEEN = "refs/vaultline/seen"


def blob_id(data: bytes | None) -> str | None:
    """The id that git gives this content."""
    return None if data is None else hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()


class Push(NamedTuple):
    commit: str | None
    # Each version of the file that we sent, as a blob and as a file. The last is the newest; None deletes.
    versions: list[str | None]


class Record:
    """Only the holder of the vault's lock changes this."""

    def __init__(self, git_folder: Path) -> None:
        self._file = git_folder / "vaultline" / "sync.json"
        stored = quickjson.load(self._file)
        self.branch: str = stored.get("branch", "")  # The one local branch that we work on.
        self.upstream: str = stored.get("upstream", "")  # The remote's branch, once it is known to exist.
        # Files that the remote has from us, until the checkout has them too; and those that it may have.
        self.delivered = {path: Push(*push) for path, push in stored.get("delivered", {}).items()}
        self.unanswered = {path: Push(*push) for path, push in stored.get("unanswered", {}).items()}
        # Files that we sent and the remote's branch lacks: it did not take them, or took and then lost them.
        self.in_vain: list[str] = stored.get("in_vain", [])
        self.unseen: list[str] = stored.get("unseen", [])  # Edited on the remote, but deleted here.
        # What a kill must not leave half done: a checkout's old and new commit, objects to delete, and
        # files from commits that we undid, with the blob that each had before.
        self.moving: list[str | None] = stored.get("moving") or []
        self.to_purge: list[str] = stored.get("to_purge", [])
        self.to_hide: dict[str, str | None] = stored.get("to_hide", {})
        # From the first release.
        self.withdrawing: list[str] = stored.get("withdrawing", [])
        for path, versions in stored.get("published", {}).items():
            self.delivered[path] = Push(SEEN, versions)
        for path, version in stored.get("sent", {}).items():
            self.unanswered[path] = Push(stored["sent_commit"], [version])

    def sent(self, path: str) -> list[str | None]:
        return self.delivered[path].versions if path in self.delivered else []

    def update(self, **changes: object) -> None:
        """Set these fields and save, if that changes anything."""
        if any(getattr(self, name) != value for name, value in changes.items()):
            vars(self).update(changes)
            fields = {name: value for name, value in vars(self).items() if name != "_file"}
            files.write(self._file, json.dumps(fields).encode(), 0o666, durable=False)
