"""What a command that runs inside a session needs to know about the turn in progress."""

import os
from pathlib import Path

from vault_core.transcript import lines, tools, typed

_TAIL_BYTES = 2 << 20


def open_calls(path: Path) -> list[tools.Call]:
    """Claude's latest tool calls that have no result yet."""
    calls: dict[str, tools.Call] = {}
    if file := lines.open_file(path):
        with file:
            start = max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0)
            for _, _, record in lines.read(file, start):
                for block in record.blocks() if record and record.message else ():
                    if block.type == "tool_use":
                        calls[block.id] = tools.call_of(block)
                    elif block.type == "tool_result":
                        calls.pop(block.tool_use_id, None)
                    elif record and record.type == "user":
                        calls.clear()  # a crash leaves its last call open for good
    return list(calls.values())


def typed_at(path: Path, offset: int) -> str:
    """The prompt that begins there, if a human typed it."""
    if file := lines.open_file(path):
        with file:
            if (record := lines.record_at(file, offset)) and typed.is_by_human(record):
                said = typed.classify(record)
                return said.text if said.kind == "prompt" else ""
    return ""
