"""What subagents changed. Their work is only in their own files."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from vault_core.transcript import lines, tools
from vault_core.transcript.cursor import Cursor, Subagent, remember
from vault_core.transcript.events import Edited, Event
from vault_core.transcript.footprints import Trail
from vault_core.transcript.records import ANYTHING, Block, Record, decode, safe_name, string

_WATCHED = 64  # of the latest subagents, for work that they do later
_DEEPEST = 5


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


class Subagents:
    def __init__(self, transcript: Path, cursor: Cursor, trail: Trail) -> None:
        self._beside, self._folder = transcript.parent, transcript.parent / transcript.stem / "subagents"
        self._cursor, self._trail = cursor, trail

    def start(self, result: Block, record: Record, agent: Subagent, depth: int = 0) -> Iterator[Event]:
        """Of the subagent that this result of an Agent call names."""
        name = safe_name(tools.outcome_of(record).agent_id) or (result.is_error and self._stopped(result))
        if name and name not in self._cursor.subagents and depth < _DEEPEST:
            remember(self._cursor.subagents, name, agent, _WATCHED)
            yield from self._read(name, agent, depth)

    def catch_up(self) -> Iterator[Event]:
        for name, agent in list(self._cursor.subagents.items()):
            yield from self._read(name, agent, 0)

    def _stopped(self, result: Block) -> str:
        """An interrupted subagent leaves no name in the transcript, only the call's id beside its file."""
        for meta in self._folder.glob("agent-*.meta.json"):
            if file := lines.open_file(meta):
                with file:
                    if string(decode(ANYTHING, file.read(1 << 16)), "toolUseId") == result.tool_use_id:
                        return safe_name(meta.name.removeprefix("agent-").removesuffix(".meta.json"))
        return ""

    def _read(self, name: str, agent: Subagent, depth: int) -> Iterator[Event]:
        own = f"agent-{name}.jsonl"
        try:
            file = lines.open_file(self._folder / own) or lines.open_file(self._beside / own)
        except OSError:
            return
        if file:
            with file:
                calls = Calls(file, agent.calls)
                for start, end, record in lines.read(file, agent.offset):
                    agent.offset = end
                    if record:
                        yield from self._message(record, start, calls, agent, depth)

    def _message(
        self, record: Record, start: int, calls: Calls, agent: Subagent, depth: int
    ) -> Iterator[Event]:
        for block in record.blocks():
            if block.type == "tool_use":
                self._trail.called(calls.add(block, start), string(record.cwd), agent.launched_at)
            elif block.type == "tool_result" and (call := calls.take(block)):
                if call.tool in tools.AGENTS:
                    yield from self.start(block, record, Subagent(agent.turn, agent.launched_at), depth + 1)
                elif ran := tools.ran(call, block, record, agent.turn, by_subagent=True):
                    yield ran
                for path in tools.edited_paths(call, block, record, self._cursor):
                    self._trail.edited(path, agent.launched_at)
                    yield Edited(path, agent.turn, record.time())
