"""Where each turn ran and what it touched: the facts by which consent is decided. No text is kept."""

import os
import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.json import Decoder

from vault_core.state.session_files import SHOWED_PRIVATE_NOTICE, switch_in
from vault_core.transcript import events, typed
from vault_core.transcript.cursor import Cursor
from vault_core.transcript.records import Block, Record, decode, string

# The client undoes a `cd` out of the project, so only the command shows where it ran or wrote.
_PLACE = re.compile(
    r"""(?:\bcd|\bpushd|\b(?:git|make) -C|\s>>?) +((?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s;&|)"'])+)"""
)
_QUOTING = re.compile(r"""["']|\\(?=.)""")
# Its notice may have been filtered out, so such a command counts as if it had printed one.
_FILTERED = re.compile(r"\bvaultline'? +(?:list|draft|import|(?:resume|info) +\w|search\b.* --pri).*[|>]")
_LONGEST_COMMAND, _MOST_PLACES = 4000, 1000


class Footprint(Struct):
    """What one read found of one turn. A turn that is read in parts has one for each part."""

    start: int  # the offset of its prompt
    span: tuple[int, int]  # from the end of the turn before, so that neighbours join up
    times: list[float] = []  # of its first and its latest record
    places: set[str] = set()  # folders that it ran in, and files that it edited
    is_work: bool = False  # as against one of our commands
    finished: bool = False
    showed_private: bool = False
    switch: str = ""  # such as `off --project`. An `on` counts only if a human typed it


class _Target(Struct, gc=False):
    command: str = ""
    file_path: str = ""
    path: str = ""


_TARGET = Decoder(_Target)


class Trail:
    """Collects the footprints of all that lies past `since`.

    `private` holds the ways to spell the private vaults, for a session in which showing them matters.
    """

    def __init__(self, since: int = 0, private: Sequence[str] = ()) -> None:
        self.footprints: list[Footprint] = []
        self._since = self._end = since
        self._private = [re.compile(re.escape(path) + r"(?![\w.-])") for path in private]
        self._latest: Record | None = None
        self._cwd = ""

    def begin(self, offset: int) -> None:
        if offset >= self._since:
            self._close()
            self.footprints.append(Footprint(offset, (self._end, offset)))

    def add(self, cursor: Cursor, record: Record) -> None:
        """A message of the running turn."""
        if cursor.offset <= self._since:
            return
        footprint, self._latest, self._end = self._current(cursor), record, cursor.offset
        footprint.is_work |= not cursor.is_ours
        if not footprint.times and (time := record.time()):
            footprint.times.append(time.timestamp())
        if cwd := string(record.cwd):
            self._cwd = cwd
            footprint.places.add(cwd)
        if self._private and not footprint.showed_private:
            footprint.showed_private = any(map(self._shows_private, record.blocks()))

    def typed(self, cursor: Cursor, text: str, *, by_human: bool) -> None:
        switch = switch_in(text)
        if cursor.offset > self._since and switch and (by_human or switch.startswith("off")):
            self._current(cursor).switch = switch

    def see(self, cursor: Cursor, event: events.Event) -> None:
        if cursor.offset < self._since:  # a subagent can go on while the transcript does not
            return
        if isinstance(event, events.Edited):
            self._touch(cursor, [event.path])
        elif isinstance(event, events.Ran):
            found = _PLACE.findall(event.command[:_LONGEST_COMMAND])
            paths = (os.path.expanduser(_QUOTING.sub("", path).replace("$HOME", "~")) for path in found)
            self._touch(cursor, [os.path.join(self._cwd or cursor.cwd, path) for path in paths])

    def finish(self, cursor: Cursor) -> None:
        self._end = max(self._end, cursor.offset)
        self._close()

    def _touch(self, cursor: Cursor, paths: list[str]) -> None:
        if len(places := self._current(cursor).places) < _MOST_PLACES:
            places.update(paths)

    def _current(self, cursor: Cursor) -> Footprint:
        if not self.footprints:
            self.footprints.append(Footprint(cursor.turn_start, (cursor.turn_start, cursor.offset)))
        return self.footprints[-1]

    def _close(self) -> None:
        if not self.footprints:
            return
        footprint, latest = self.footprints[-1], self._latest
        footprint.span = (footprint.span[0], self._end)
        if latest and latest.message:
            is_reply = latest.type == "assistant" and all(b.type == "text" for b in latest.blocks())
            footprint.finished = is_reply and latest.message.stop_reason != "tool_use"
            if time := latest.time():
                footprint.times.append(time.timestamp())
        self._latest = None

    def _shows_private(self, block: Block) -> bool:
        if block.type != "tool_use":
            text = block.text.encode(errors="replace") + bytes(block.content)
            return SHOWED_PRIVATE_NOTICE.encode() in text or self._names_private(typed.shell_line(block.text))
        target = decode(_TARGET, block.input) or _Target()
        return any(map(self._names_private, (target.command, target.file_path, target.path)))

    def _names_private(self, text: str) -> bool:
        text = _QUOTING.sub("", text[:_LONGEST_COMMAND])
        return any(pattern.search(text) for pattern in (*self._private, _FILTERED))
