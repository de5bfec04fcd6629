"""A transcript as a stream of events: this session's own turns that are on the record, and nothing else."""

import os
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from vault_core.transcript import echoes, forks, lines, mcp, subagents, tools, typed
from vault_core.transcript.cursor import Cursor, Span, Subagent, remember, within
from vault_core.transcript.events import (
    Briefed,
    Called,
    Edited,
    Event,
    Interrupted,
    Prompt,
    PullRequest,
    Ran,
    Rewound,
    Said,
    Titled,
    UserRan,
    Viewed,
    Withheld,
)
from vault_core.transcript.footprints import Trail
from vault_core.transcript.records import Block, Record, parse_time, safe_name, string, text_of

_LONGEST_NAME = 4096
_LONGEST_OUTPUT = 20_000  # that is searched for secrets
_VIEWERS = frozenset({"Read", "Grep", *tools.AGENTS})
_RECAP_HINTS = (" (disable recaps in /config)", " (turn off recaps in /config)")


def events(path: Path, *, off: Sequence[Span] = (), forked_at: datetime | None = None) -> Iterator[Event]:
    """Every event of a transcript, unredacted, in order and in bounded memory.

    Left out are rewound turns, a fork's copied history, /vault: commands, and turns that touch a byte span in
    `off` (an end of None is still open). The file is read twice, as a rewind is known only afterwards.
    """
    abandoned: set[int] = set()
    cursor = Cursor(forked_at=forked_at)
    for event in advance(path, cursor, off):
        if isinstance(event, Rewound):
            abandoned.update(range(event.number, cursor.turn + 1))
    cursor = Cursor(forked_at=forked_at)
    for event in advance(path, cursor, off):
        turn = event.turn if isinstance(event, Edited | Ran) else cursor.turn
        if turn not in abandoned and not isinstance(event, Rewound | Briefed | Withheld):
            yield event


def advance(
    path: Path, cursor: Cursor, off: Sequence[Span] = (), trail: Trail | None = None
) -> Iterator[Event]:
    """The events after the cursor, which moves on. `Rewound` takes back earlier ones."""
    trail = trail or Trail(since=sys.maxsize)
    trail.cursor = cursor
    if file := lines.open_file(path):
        with file:
            if file.seek(0, os.SEEK_END) >= cursor.offset or (not off and _find_later_work(file, cursor)):
                yield from _Reader(path, file, cursor, off, trail).read()
    trail.finish()


def _find_later_work(file: BinaryIO, cursor: Cursor) -> bool:
    """A transcript that was deleted or cut short in mid-session grows again from where it then ended."""
    for start, _, record in lines.read(file):
        if record and record.message and cursor.updated and (time := record.time()) and time > cursor.updated:
            cursor.offset, cursor.calls = start, {}
            return True
    return False


class _Reader:
    def __init__(self, path: Path, file: BinaryIO, cursor: Cursor, off: Sequence[Span], trail: Trail) -> None:
        self.file, self.cursor, self.off, self.trail = file, cursor, off, trail
        self.subagents = subagents.Subagents(path, cursor, trail)
        self.start = 0  # of the current line
        self.calls = subagents.Calls(file, cursor.calls)
        self.history = forks.History(path, cursor.forked_at)
        self.is_off = False  # the current line is inside a span
        self.timestamp: object = None

    def read(self) -> Iterator[Event]:
        cursor = self.cursor
        for start, end, record in lines.read(self.file, cursor.offset):
            self.start, cursor.offset = start, end
            if self.off:
                self._check_off_spans(start, end)
            if record is None:
                continue
            if not cursor.cwd or not cursor.session_id:
                cursor.cwd = cursor.cwd or string(record.cwd)[:_LONGEST_NAME]
                cursor.session_id = cursor.session_id or safe_name(record.session_id)
            if record.type in ("user", "assistant"):
                yield from self._message(record)
            elif event := self._bookkeeping(record):
                yield event
        cursor.updated = parse_time(self.timestamp) or cursor.updated
        cursor.fingerprint = lines.fingerprint(self.file, cursor.offset)
        cursor.off = within(self.off, cursor.offset)
        yield from self.subagents.catch_up()

    def _check_off_spans(self, start: int, end: int) -> None:
        self.is_off = False
        for first, last in self.off:
            if first < end and (last is None or last >= start):
                self.cursor.is_hidden = True
                self.is_off |= last is None or last > start

    def _is_on_record(self) -> bool:
        return not (self.cursor.is_hidden or self.cursor.is_ours)

    def _message(self, record: Record) -> Iterator[Event]:
        cursor = self.cursor
        if not cursor.has_begun and self.history.is_copy(record):
            cursor.forked = cursor.is_hidden = True
            cursor.parent = cursor.parent or self.history.parent(record)
            if record.type == "user":
                yield Withheld(typed.joined(record.blocks()))
            return
        if record.type == "assistant":
            yield from self._assistant(record)
        elif results := [block for block in record.blocks() if block.type == "tool_result"]:
            if self._is_on_record():
                self.timestamp = record.timestamp or self.timestamp
                yield from self._results(record, results)
        elif not record.is_sidechain:
            yield from self._user(record)
        if cursor.turn or record.type == "assistant":
            self.trail.add(record)

    def _note_activity(self, record: Record) -> None:
        self.timestamp = record.timestamp or self.timestamp
        branch = record.git_branch
        if branch != self.cursor.branch and 0 < len(string(branch)) < _LONGEST_NAME:
            self.cursor.branch = "" if branch == "HEAD" else branch

    def _assistant(self, record: Record) -> Iterator[Event]:
        message = record.message
        if message is None or self.cursor.is_hidden:
            self.cursor.expects_hidden_work |= any(b.name in tools.CAUSE_LATER_TURNS for b in record.blocks())
            return
        if self.cursor.is_ours and any(tools.call_of(block).edits for block in record.blocks()):
            self.cursor.is_ours = False  # real work follows our command
            yield from self._turn(record)
        if self.cursor.is_ours:
            remember(self.cursor.said, echoes.fingerprint(typed.joined(message.content)), 0, most=8)
            return
        if message.model == "<synthetic>" and not record.is_api_error_message:
            return
        self._note_activity(record)
        for block in record.blocks():
            if block.type == "tool_use":
                call = self.calls.add(block, self.start)
                if not record.is_sidechain:
                    yield Called(call.tool, call.subject)
                    if self.cursor.is_relayed and (sent := tools.sent_text(block)):
                        yield Said("text", sent, is_sent=True)
                if call.edits and tools.may_show_secrets(call):
                    yield Withheld(tools.written_by(block)[:_LONGEST_OUTPUT])
            elif block.type == "text" and not record.is_sidechain and block.text.strip():
                ends_turn = message.stop_reason != "tool_use"
                yield Said("error" if record.is_api_error_message else "text", block.text, ends_turn)

    def _results(self, record: Record, results: list[Block]) -> Iterator[Event]:
        cursor = self.cursor
        for block in results:
            if (call := self.calls.take(block)) is None:
                continue
            if call.tool.startswith(("Bash", "Read", "Grep", mcp.PREFIX)) and tools.may_show_secrets(call):
                yield Withheld(text_of(block.content)[:_LONGEST_OUTPUT])
            if call.tool in _VIEWERS:
                yield Viewed(block.content)
            if call.tool in tools.AGENTS or call.input.run_in_background:
                remember(cursor.background, block.tool_use_id, cursor.turn, most=64)
            if call.tool in tools.AGENTS:
                yield from self.subagents.start(block, record, Subagent(cursor.turn, cursor.turn_start))
            is_side = bool(record.is_sidechain)
            if ran := tools.ran(call, block, record, cursor.turn, by_subagent=is_side):
                yield ran
            elif paths := tools.edited_paths(call, block, record, cursor):
                for path in paths:
                    self.trail.edited(path, cursor.turn_start)
                    yield Edited(path, cursor.turn, record.time())
            elif call.folder and not (call.is_shell or block.is_error):
                cursor.server_folder = call.folder[:_LONGEST_NAME]
            elif not is_side:
                yield from tools.conversation(call, block, record)

    def _user(self, record: Record) -> Iterator[Event]:
        cursor = self.cursor
        said = typed.classify(record, schedule_fired=cursor.schedule_fired)
        cursor.schedule_fired = False
        if record.uuid in cursor.seen:
            cursor.is_hidden = cursor.expects_hidden_work = True  # the client wrote history out a second time
            return
        if said.kind in ("prompt", "command", "built-in", "shell") or record.is_meta:
            yield from self._rewind(record)
        if said.kind in ("prompt", "command"):
            self._begin(record)
            cursor.is_hidden, cursor.is_ours = self.is_off, said.name.startswith(typed.OURS)
            by_human = typed.is_by_human(record)
            if not (cursor.first_sender or cursor.is_ours):
                cursor.first_sender = "user" if by_human else "app"
            cursor.is_attended |= typed.is_attended(record)
            cursor.is_relayed = False
            yield from self._turn(record, said.text, said.name, by_user=by_human)
            self.trail.typed(f"/{said.name} {said.text}", by_human=by_human)
        elif said.kind == "message" and self._is_request(said):
            yield from self._request(record, said)
        elif said.kind == "shell":
            cursor.is_ours = "vaultline" in said.text
            yield from self._turn(record)
            yield Withheld(said.text)
        elif said.kind == "output" and self._is_on_record():
            yield Withheld(said.text[:_LONGEST_OUTPUT])
            asked = lines.record_at(self.file, cursor.turn_start)
            if asked and (command := typed.shell_line(typed.joined(asked.blocks()))):
                yield UserRan(command, said.text, record.time())
        elif said.kind == "background" or (said.kind == "message" and (record.origin or not record.is_meta)):
            is_known = said.name in cursor.background
            # A task that was started off the record reports on the record.
            cursor.is_hidden |= any(start < cursor.offset for start, _ in self.off) and not is_known
            cursor.is_ours &= not is_known
            yield from self._turn(record)
        elif said.kind == "interruption" and self._is_on_record():
            yield Interrupted()
        elif said.kind == "summary" and not self.off and not cursor.is_hidden:
            yield Said("summary", said.text)

    def _is_request(self, message: typed.Typed) -> bool:
        """Once someone else has asked for work, teammates only report on it and schedules repeat it."""
        leads = self.cursor.first_sender in ("", message.name)
        return bool(message.text) and (leads or message.name in ("channel", "peer"))

    def _request(self, record: Record, message: typed.Typed) -> Iterator[Event]:
        """Work that someone other than the user asks for. They can turn recording off, and never on."""
        cursor = self.cursor
        self._begin(record)
        cursor.is_hidden = self.is_off or (cursor.expects_hidden_work and message.name != "channel")
        cursor.is_ours, cursor.is_relayed = False, True
        cursor.first_sender = cursor.first_sender or message.name
        yield from self._turn(record, message.text, by_user=False)
        self.trail.typed(message.text, by_human=False)

    def _begin(self, record: Record) -> None:
        cursor = self.cursor
        cursor.headless = typed.is_headless(record) and (cursor.headless or not cursor.has_begun)
        if not cursor.has_begun:
            cursor.has_begun, cursor.began = True, record.time()
            cursor.session_id = safe_name(record.session_id) or cursor.session_id
            if cursor.forked:
                cursor.cwd = string(record.cwd)[:_LONGEST_NAME] or cursor.cwd

    def _turn(
        self, record: Record, text: str = "", command: str = "", *, by_user: bool = True
    ) -> Iterator[Event]:
        cursor = self.cursor
        cursor.turn += 1
        self.trail.begin(self.start)
        cursor.turn_start = self.start
        if record.uuid:
            remember(cursor.seen, record.uuid, cursor.turn)
        if parent := _parent(record):
            remember(cursor.prompts, parent, cursor.turn)
        if self._is_on_record():
            self._note_activity(record)
            yield Prompt(cursor.turn, text, command, (record.prompt_id or "")[:128], record.time(), by_user)
        elif text:
            yield Withheld(text)

    def _rewind(self, record: Record) -> Iterator[Event]:
        """A prompt that shares its parent with an earlier one takes that one's place."""
        cursor = self.cursor
        if (number := cursor.prompts.get(_parent(record))) is not None:
            cursor.prompts = {parent: turn for parent, turn in cursor.prompts.items() if turn < number}
            cursor.subagents = {
                name: agent for name, agent in cursor.subagents.items() if agent.turn < number
            }
            yield Rewound(number)

    def _aside(self, record: Record) -> Event | None:
        said = typed.queued(record)
        if not said.text or (said.kind == "message" and not self._is_request(said)):
            return None
        by_human = said.kind == "prompt" and typed.is_by_human(record)
        self.trail.typed(said.text, by_human=by_human)
        if self.cursor.is_hidden or (self.cursor.expects_hidden_work and said.name not in ("", "channel")):
            return Withheld(said.text)
        if said.text.startswith(f"/{typed.OURS}"):
            return None
        if not self.cursor.is_ours:
            return Said("aside", said.text, by_user=by_human)
        self.cursor.is_ours = False  # real work begins in the middle of our command
        return next(self._turn(record, said.text, by_user=by_human), None)

    def _scheduled(self, record: Record) -> Event | None:
        """A schedule's work goes on the running turn, unless that is a command of ours or is hidden."""
        cursor = self.cursor
        cursor.schedule_fired = True
        if self._is_on_record() or self.is_off or cursor.expects_hidden_work or not cursor.has_begun:
            return None
        cursor.is_hidden = cursor.is_ours = False
        return next(self._turn(record), None)

    def _bookkeeping(self, record: Record) -> Event | None:
        if attachment := record.attachment:
            if attachment.type == "hook_additional_context":
                return None if self.is_off else Briefed(text_of(attachment.content))
            return self._aside(record) if attachment.type == "queued_command" else None
        if record.type == "queue-operation":
            # Typed in mid-turn, it waits for the turn's end, which a closed terminal never reaches.
            self.trail.typed(text_of(record.content).strip(), by_human=False)
        elif record.subtype == "scheduled_task_fire":
            return self._scheduled(record)
        elif record.pr_url:
            # The link is repeated for the rest of the session, so it may come from a turn that was off.
            return PullRequest(record.pr_url) if self._is_on_record() and not self.off else None
        elif self.off:
            return None  # titles and recaps may repeat what was said off the record
        elif title := record.custom_title or record.ai_title:
            return Titled(title, bool(record.custom_title))
        elif record.subtype == "away_summary" and self._is_on_record():
            recap = text_of(record.content)
            return Said("recap", recap.removesuffix(_RECAP_HINTS[0]).removesuffix(_RECAP_HINTS[1]))
        return None


def _parent(record: Record) -> str:
    # Old clients leave the parent out in mid-session too, so only a newer one's missing parent is the root.
    return "root" if record.parent_uuid is None and record.prompt_id else record.parent_uuid or ""
