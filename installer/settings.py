"""Reads and rewrites Claude Code's settings.json, which belongs to the user."""

import codecs
import errno
import json
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import BaseModel, ValidationError

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_installer import entries
from vault_installer.entries import Settings

_PUNCTUATION = re.compile(r"[\s,:]*")


class ReadOnlyError(VaultlineError):
    pass


class _Group(BaseModel):
    hooks: list[dict[str, Any]] = []


class _Permissions(BaseModel):
    allow: list[Any] = []


class _Shape(BaseModel):
    """The parts that we edit."""

    hooks: dict[str, list[_Group]] = {}
    permissions: _Permissions = _Permissions()


def path() -> str:
    return folders.claude("settings.json")


def backup_path() -> str:
    return path() + ".before-vaultline"


def _line_of(text: str, keys: Sequence[str | int]) -> int:
    """The line on which the value at `keys` starts, in valid JSON."""
    decode = json.JSONDecoder().raw_decode

    def skip(at: int) -> int:
        return match.end() if (match := _PUNCTUATION.match(text, at)) else at

    def items(at: int) -> Iterator[int]:
        """Where each item of a list starts, or each key and value of an object."""
        at = skip(at + 1)
        while text[at] not in "]}":
            yield at
            at = skip(decode(text, at)[1])

    at = skip(0)
    for key in keys:
        starts = list(items(at))
        if isinstance(key, int):
            at = starts[key]
        else:
            at = dict(zip([decode(text, start)[0] for start in starts[::2]], starts[1::2], strict=True))[key]
    return text.count("\n", 0, at) + 1


def _parse(data: bytes) -> Settings:
    try:
        text = data.decode("utf-8-sig")
        settings: Settings = json.loads(text) if text.strip() else {}
        _Shape.model_validate(settings)
        return settings
    except UnicodeDecodeError as error:
        line, fault = data.count(b"\n", 0, error.start) + 1, "not UTF-8"
    except json.JSONDecodeError as error:
        line, fault = error.lineno, f"not valid JSON ({error.msg})"
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"])) or "the file"
        kind = "a list" if first["type"] == "list_type" else "an object"
        line, fault = _line_of(text, first["loc"]), f"{name} should be {kind}"
    raise VaultlineError(
        f"{folders.with_tilde(path())}, line {line}: {fault}", "the file is untouched; fix it and try again"
    )


def _format(settings: Settings, like: bytes) -> bytes:
    """JSON with the file's own indent, line ends and BOM, so that a diff shows only our entries."""
    indent = re.search(rb'^([ \t]+)"', like, re.MULTILINE)
    text = json.dumps(settings, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    data = text.replace("\n", "\r\n" if b"\r\n" in like else "\n").encode(errors="backslashreplace")
    return codecs.BOM_UTF8 + data if like.startswith(codecs.BOM_UTF8) else data


def load() -> Settings:
    return _parse(files.read(path()) or b"")


@contextmanager
def _writing() -> Iterator[str]:
    """Gives the file behind any link. One that is marked read-only is not replaced, even if it could be."""
    target = os.path.realpath(path())
    refusal = ReadOnlyError(
        f"{folders.with_tilde(path())} is read-only",
        "remove the entries that name vaultline/hooks wherever you manage that file",
    )
    if os.path.exists(target) and not (os.access(target, os.W_OK) and os.stat(target).st_mode & stat.S_IWUSR):
        raise refusal
    try:
        yield target
    except OSError as error:
        if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise refusal from None
        raise


def register(lines: dict[str, str]) -> None:
    data = files.read(path())
    current = _parse(data or b"")
    wanted = entries.added(current, lines)
    if wanted == current:
        return
    with _writing() as target:
        if data is None:
            files.remove(backup_path())
        elif not entries.registered(current):
            files.write(backup_path(), data)
        files.write(target, _format(wanted, data or b""))


def _is_backup_of(current: Settings, backup: bytes) -> bool:
    try:
        return entries.added(_parse(backup), entries.registered(current)) == current
    except VaultlineError:
        return False


def unregister() -> bool:
    """Remove our entries, and say whether there were any. If nothing else changed, the old bytes return."""
    data, backup = files.read(path()) or b"", files.read(backup_path())
    current = _parse(data)
    rest = entries.removed(current)
    if rest != current:
        with _writing() as target:
            if backup is not None and _is_backup_of(current, backup):
                files.write(target, backup)
            else:
                files.write(target, _format(rest, data))
                if not rest and backup is None and not os.path.islink(path()):  # We made the file.
                    with suppress(OSError):  # It has since been mounted.
                        files.remove(target)
    if backup is not None and (rest != current or backup == data):
        files.remove(backup_path())
    return rest != current
