"""JSON through the C scanner alone: `import json` pulls in `re`, which costs a hook most of its budget."""

import _json

from vault_core.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = False
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


def parse(text: str) -> "dict[str, Any]":
    """The JSON object in `text`. Anything else is a ValueError."""
    text = text.strip()
    try:
        value, end = _json.make_scanner(_Options)(text, 0)  # type: ignore[arg-type]
    # The scanner raises SystemError for bad syntax when the json package has not been imported.
    except (StopIteration, RecursionError, SystemError) as error:
        raise ValueError("not valid JSON") from error
    if end != len(text) or not isinstance(value, dict):
        raise ValueError("not a JSON object")
    return value


def load(path: files.StrPath) -> "dict[str, Any]":
    """The object in one of our own files; empty when the file is missing or damaged."""
    try:
        return parse(files.read_text(path))
    except (ValueError, OSError):
        return {}


def quote(text: str) -> str:
    return _json.encode_basestring_ascii(text)
