"""Flat YAML front matter. Entries that we do not set are kept as they were typed, valid or not."""

import re
from collections.abc import Mapping
from datetime import datetime

import yaml

Value = str | list[str]
MAX_CHARS = 32 * 1024
_MAX_DEPTH = 8
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML can be built without libyaml
_ENTRY_START = re.compile(r"^(?=[^\s#-][^\n]*:(?:\s|$))", re.MULTILINE)


def read(text: str) -> dict[str, Value]:
    """The entries that are text or lists of text, under lower-case keys. A bad one spoils only itself."""
    text = text[:MAX_CHARS]
    try:
        return _flat_values(text)
    except yaml.YAMLError:
        values: dict[str, Value] = {}
        for entry in _ENTRY_START.split(text):
            try:
                values |= _flat_values(entry)
            except yaml.YAMLError:
                first, *rest = (line.strip() for line in entry.partition(":")[2].rstrip().split("\n"))
                values[_key(entry)] = first.strip("\"'") or [line.lstrip("- ") for line in rest]
        return values


def _flat_values(text: str) -> dict[str, Value]:
    """Built from parser events: aliases never expand, and `commit: 1234e56` stays text."""
    values: dict[str, Value] = {}
    key: str | None = None
    listed: list[str] = []
    depth = 0
    for event in yaml.parse(text, _LOADER):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            if depth > _MAX_DEPTH:
                raise yaml.YAMLError("nested too deeply")
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
            if depth == 1:
                values[key or ""], key, listed = listed, None, []
        elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
            value = getattr(event, "value", "")
            if depth == 2:
                listed.append(value)
            elif depth == 1 and key is None:
                key = value.strip().lower()
            elif depth == 1 and key is not None:
                values[key], key = value, None
    return values


def _key(entry: str) -> str:
    return entry.partition(":")[0].strip(" \"'").lower()


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)  # lists as Obsidian writes them


_Dumper.add_representer(
    datetime,
    lambda dumper, value: dumper.represent_scalar(
        "tag:yaml.org,2002:timestamp", value.astimezone().isoformat(timespec="seconds")
    ),
)


def update(text: str, changes: Mapping[str, object]) -> str:
    """Set these entries in place, or at the end; an empty value removes its entry."""
    pending = dict(changes)

    def written(key: str) -> str:
        if not (value := pending.pop(key, None)):
            return ""
        return yaml.dump({key: value}, Dumper=_Dumper, allow_unicode=True, width=10_000)

    entries = _ENTRY_START.split(text.rstrip() + "\n") if text.strip() else []
    kept = [written(_key(entry)) if _key(entry) in changes else entry for entry in entries]
    return "".join(kept + [written(key) for key in list(pending)])
