"""What sync remembers between runs, in the vault's git directory. It holds no text of a note."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from vault_core.base import files, quickjson

# The remote's tip as we last saw it. The user's own `git fetch` moves the tracking ref, but not this.
SEEN = "refs/vaultline/seen"


def blob_id(data: bytes | None) -> str | None:
    """The id that git gives this content."""
    return None if data is None else hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()


def save_json(file: Path, value: Any) -> None:
    files.write(file, json.dumps(asdict(value), indent=1).encode(), 0o666, durable=False)


@dataclass
class Delivery:
    """A file that the remote has from us. It is kept until the checkout has it too."""

    commit: str
    # Each version that we sent, as a blob and as a file. The last is the newest file; None is a deletion.
    versions: list[str | None]
    waiting_id: str | None = None  # The waiting copy that it came from.
    arrived: bool = False  # Whether the checkout has reached `commit`.


@dataclass
class Record:
    """Only a run writes this."""

    branch: str = ""  # The one local branch that we work on.
    upstream: str = ""  # The remote's branch, once it is known to exist.
    delivered: dict[str, Delivery] = field(default_factory=dict)
    unanswered: dict[str, Delivery] = field(default_factory=dict)  # In a push whose answer has not come.
    withdrawing: list[str] = field(default_factory=list)  # Paths that the first release had yet to erase.
    unseen: list[str] = field(default_factory=list)  # Edited on the remote after the user deleted them here.
    moving: list[str | None] = field(default_factory=list)  # Old and new commit of a checkout under way.
    to_purge: list[str] = field(default_factory=list)  # Objects to delete, unless something needs them.

    @classmethod
    def load(cls, git_folder: Path) -> "Record":
        stored = quickjson.load(git_folder / "vaultline" / "sync.json")
        record = cls(**{key: value for key, value in stored.items() if key in cls.__dataclass_fields__})
        record.delivered = {path: Delivery(**value) for path, value in stored.get("delivered", {}).items()}
        record.unanswered = {path: Delivery(**value) for path, value in stored.get("unanswered", {}).items()}
        # The same facts, as the first release stored them.
        for path, versions in stored.get("published", {}).items():
            record.delivered[path] = Delivery(SEEN, versions)
        for path, version in stored.get("sent", {}).items():
            record.unanswered[path] = Delivery(stored["sent_commit"], [version])
        return record

    def save(self, git_folder: Path) -> None:
        save_json(git_folder / "vaultline" / "sync.json", self)
