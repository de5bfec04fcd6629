"""The one way in which state is read and written. It tells a missing file from a damaged one."""

from vault_core.base import files, folders, quickjson
from vault_core.base.errors import VaultlineError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class DamagedError(VaultlineError):
    pass


def load(path: str) -> "dict[str, Any] | None":
    """The file's JSON object, or None if there is no such file."""
    if (data := files.read(path)) is None:
        return None
    try:
        return quickjson.parse(files.decode(data))
    except ValueError:
        raise DamagedError(f"{folders.with_tilde(path)} is damaged") from None


def save(path: str, value: object, indent: int | None = None) -> None:
    import json

    if files.read(path) != (data := json.dumps(value, indent=indent).encode()):
        files.make_folder(folders.state())
        files.write(path, data)


def mark(path: str, is_set: bool) -> None:
    """Make or remove an empty file, whose name is all that it says."""
    if not is_set:
        files.remove(path)
    elif not files.stamp(path):
        files.write(path, b"", durable=False)
