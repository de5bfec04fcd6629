"""What subagents changed. Their work is only in their own files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from msgspec.json import Decoder

from vault_core.transcript import lines, tools
from vault_core.transcript.cursor import Cursor, Subagent, remember
from vault_core.transcript.events import Event
from vault_core.transcript.records import Block, Record, decode, safe_name, string

_WATCHED = 64  # of the latest subagents, for work that they do later
_DEEPEST = 5
_META: Decoder[Any] = Decoder()


class Calls:
    """Pairs results with their calls. A call from before this read is fetched again by its offset."""

    def __init__(self, file: BinaryIO, offsets: dict[str, int]) -> None:
        self._file, self._offsets = file, offsets
        self._known: dict[str, tools.Call] = {}

    def add(self, block: Block, offset: int) -> tools.Call:
        call = tools.call_of(block)
        remember(self._offsets, block.id, offset)
        remember(self._known, block.id, call, most=32)
        return call

    def take(self, result: Block) -> tools.Call | None:
        call = self._known.pop(result.tool_use_id, None)
        if (offset := self._offsets.pop(result.tool_use_id, None)) is None:
            return None
        if call is None and (record := lines.record_at(self._file, offset)):
            return next((tools.call_of(b) for b in record.blocks() if b.id == result.tool_use_id), None)
        return call


def start(
    transcript: Path, cursor: Cursor, result: Block, record: Record, turn: int, depth: int = 0
) -> Iterator[Event]:
    name = tools.agent_of(record) or (result.is_error and _stopped(transcript, result.tool_use_id))
    if name and name not in cursor.subagents and depth < _DEEPEST:
        elders = (other.launched_at for other in cursor.subagents.values() if other.turn == turn)
        remember(cursor.subagents, name, agent := Subagent(turn, next(elders, cursor.turn_start)), _WATCHED)
        yield from _read(transcript, cursor, name, agent, depth)


def catch_up(transcript: Path, cursor: Cursor) -> Iterator[Event]:
    for name, agent in list(cursor.subagents.items()):
        yield from _read(transcript, cursor, name, agent, 0)


def _folder(transcript: Path) -> Path:
    return transcript.parent / transcript.stem / "subagents"


def _stopped(transcript: Path, call_id: str) -> str:
    """An interrupted subagent leaves no name in the transcript, only the call's id beside its file."""
    for meta in _folder(transcript).glob("agent-*.meta.json"):
        if file := lines.open_file(meta):
            with file:
                if string(decode(_META, file.read(1 << 16)), "toolUseId") == call_id:
                    return safe_name(meta.name.removeprefix("agent-").removesuffix(".meta.json"))
    return ""


def _read(transcript: Path, cursor: Cursor, name: str, agent: Subagent, depth: int) -> Iterator[Event]:
    own = f"agent-{name}.jsonl"
    try:
        file = lines.open_file(_folder(transcript) / own) or lines.open_file(transcript.parent / own)
    except OSError:
        return
    if file is None:
        return
    with file:
        calls = Calls(file, agent.calls)
        for offset, end, record in lines.read(file, agent.offset):
            agent.offset = end
            for block in record.blocks() if record else ():
                if record and block.type == "tool_use":
                    yield calls.add(block, offset).used(string(record.cwd), agent.launched_at)
                elif record and block.type == "tool_result" and (call := calls.take(block)):
                    if call.tool in tools.AGENTS:
                        yield from start(transcript, cursor, block, record, agent.turn, depth + 1)
                    elif event := tools.changes(call, block, record, agent.turn, by_subagent=True):
                        yield event
