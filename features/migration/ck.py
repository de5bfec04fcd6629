"""Finds and reads ck's projects. Nothing here writes."""

import json
import os
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_features.migration import ck_v1
from vault_features.migration.context import Context

_MAX_BYTES = 32 << 20


@dataclass
class Source:
    key: str  # its folder's name under contexts/
    folder: str  # of its code, which may be gone
    context: Context
    listed: dict[str, Any]  # its entries in projects.json, by path


def _text(path: str) -> str:
    if files.size(path) > _MAX_BYTES:
        raise VaultlineError(f"{os.path.basename(path)} is larger than {_MAX_BYTES >> 20} MB")
    data = files.read(path) or b""
    if not files.is_utf8(data):
        raise VaultlineError(f"{os.path.basename(path)} is not UTF-8")
    return files.decode(data)


def _object(path: str) -> dict[str, Any]:
    if not os.path.exists(path):
        return {}
    try:
        value = json.loads(_text(path))
    except (ValueError, RecursionError) as error:
        raise VaultlineError(f"{os.path.basename(path)} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise VaultlineError(f"{os.path.basename(path)} is not a JSON object")
    return value


def _context(folder: str) -> Context:
    try:
        if os.path.exists(f"{folder}/context.json"):
            return Context.model_validate(_object(f"{folder}/context.json"))
        if os.path.exists(f"{folder}/CONTEXT.md"):
            return ck_v1.parse(_text(f"{folder}/CONTEXT.md"), _object(f"{folder}/meta.json"))
    except ValidationError as error:
        fault = error.errors()[0]
        raise VaultlineError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    raise VaultlineError("it has neither context.json nor CONTEXT.md")


def _source(folder: str, listed: dict[str, Any]) -> Source:
    context = _context(folder)
    paths = [path for path in map(os.path.expanduser, (*listed, context.path)) if os.path.isabs(path)]
    paths = [os.path.realpath(path) for path in paths if path.isprintable()]
    # With no path of this system, a folder that does not exist stands for the project.
    unknown = os.path.join("/nonexistent", os.path.basename(folder))
    code = next(filter(os.path.isdir, paths), paths[0] if paths else unknown)
    return Source(os.path.basename(folder), code, context, listed)


def find() -> tuple[list[Source], dict[str, str]]:
    """Every project that can be read, and for each path that cannot, why."""
    sources, damaged = [], {}
    # ck itself ignores CLAUDE_CONFIG_DIR, but its folder may have been moved along with the rest.
    places = (os.path.join(folders.home(), ".claude/ck"), folders.claude("ck"))
    for root in dict.fromkeys(map(os.path.realpath, places)):
        keys = (key for key in files.names(f"{root}/contexts") if os.path.isdir(f"{root}/contexts/{key}"))
        listed: dict[str, dict[str, Any]] = {key: {} for key in keys}
        try:
            for path, entry in _object(f"{root}/projects.json").items():
                if isinstance(entry, dict) and isinstance(key := entry.get("contextDir"), str):
                    listed.setdefault(os.path.basename(key.rstrip("/")), {})[path] = entry
        except (VaultlineError, OSError) as error:
            damaged[f"{root}/projects.json"] = str(error)
        for key, entries in listed.items():
            try:
                sources.append(_source(f"{root}/contexts/{key}", entries))
            except (VaultlineError, OSError) as error:
                damaged[f"{root}/contexts/{key}"] = str(error)
    # A project that is still there has the first claim to its name.
    return sorted(sources, key=lambda source: not os.path.isdir(source.folder)), damaged
