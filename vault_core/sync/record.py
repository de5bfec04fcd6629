"""What sync must remember between runs, kept in the vault's git directory."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from vault_core.base import files, quickjson

# A blob id for each path; None for a deletion.
Versions = dict[str, str | None]


@dataclass
class Record:
    branch: str = ""  # The one local branch that we commit on.
    upstream: str = ""  # The remote's branch, once it is known to exist.
    # What we published while the checkout could not follow, oldest first. It holds until the commit
    # that the branch shares with the remote is no longer `published_since`.
    published: dict[str, list[str | None]] = field(default_factory=dict)
    published_since: str | None = None
    # A push whose answer has not come, and what it carried.
    sent_commit: str | None = None
    sent: Versions = field(default_factory=dict)
    withdrawing: list[str] = field(default_factory=list)
    # The old and the new commit of a checkout that has begun.
    moving: list[str | None] = field(default_factory=list)

    @classmethod
    def load(cls, git_folder: Path) -> "Record":
        stored = quickjson.load(git_folder / "vaultline" / "sync.json")
        return cls(**{key: value for key, value in stored.items() if key in cls.__dataclass_fields__})

    def save(self, git_folder: Path) -> None:
        data = json.dumps(asdict(self), indent=1).encode()
        files.write(git_folder / "vaultline" / "sync.json", data, 0o666, durable=False)

    def published_from(self, base: str | None) -> dict[str, list[str | None]]:
        return self.published if base == self.published_since else {}

    def note_published(self, base: str | None, versions: Versions) -> None:
        self.published, self.published_since = self.published_from(base), base
        for path, version in versions.items():
            self.published.setdefault(path, []).append(version)
