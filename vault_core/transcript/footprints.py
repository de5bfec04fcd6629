"""Where each turn ran and what it touched: the facts by which consent is decided. No text is kept."""

import os
import re

from msgspec import Struct

from vault_core.state.session_files import SHOWED_PRIVATE_NOTICE, switch_in
from vault_core.transcript import shell_paths, tools, typed
from vault_core.transcript.cursor import Cursor
from vault_core.transcript.records import Record, string

_MOST_PATHS = 2000
_DETACHES = r"(?<![&|<>])&(?![&>])|\b(?:setsid|systemd-run|tmux|screen|crontab)\b"
_ABOUT_OTHER_PROJECTS = ("list", "draft", "import", "migrate", "merge")


class Footprint(Struct):
    """What one read found of one turn. A turn that is read in parts has one for each part."""

    start: int  # the offset of its prompt
    span: tuple[int, int]  # from the end of the turn before, so that neighbours join up
    times: list[float] = []  # of its first and its latest record
    folder: str = ""  # where it began
    paths: set[tuple[shell_paths.Use, str]] = set()
    is_work: bool = False  # as against one of our commands
    is_late: bool = False  # only what a subagent did after the turn was over
    finished: bool = False
    interrupted: bool = False
    showed_private: bool = False
    left_running: bool = False  # Claude began something that may outlast the turn
    command: list[str] = []  # the name and arguments of a /vault: command that a human typed
    switch: str = ""  # such as `off --project`. An `on` counts only if a human typed it


class Trail:
    """Collects the footprints of all that lies past `since`. Paths cost time, so they are optional."""

    cursor: Cursor  # of the read that it follows

    def __init__(self, since: int = 0, *, with_paths: bool = False) -> None:
        self.footprints: list[Footprint] = []
        self._since = self._end = since
        self._with_paths = with_paths
        self._latest: Record | None = None
        self._late: dict[int, Footprint] = {}

    def begin(self, offset: int) -> None:
        if offset >= self._since:
            self._close()
            self.footprints.append(Footprint(offset, (self._end, offset)))

    def add(self, record: Record) -> None:
        """A message of the running turn."""
        cursor = self.cursor
        if cursor.offset <= self._since:
            return
        footprint, self._latest, self._end = self._current(), record, cursor.offset
        footprint.is_work |= not cursor.is_ours
        if not footprint.times and (time := record.time()):
            footprint.times.append(time.timestamp())
        footprint.folder = footprint.folder or string(record.cwd) or cursor.cwd
        if self._with_paths:
            _add_paths(footprint, record, string(record.cwd) or cursor.cwd)

    def typed(self, text: str, *, by_human: bool) -> None:
        if self.cursor.offset <= self._since or not text.startswith("/vault:"):
            return
        if by_human:
            self._current().command = text[:2000].removeprefix("/vault:").split()
        if (switch := switch_in(text)) and (by_human or switch.startswith("off")):
            self._current().switch = switch

    def called(self, call: tools.Call, folder: str, turn_start: int) -> None:
        """By a subagent. It can go on while the transcript does not, so `since` itself counts too."""
        if self._with_paths and self.cursor.offset >= self._since:
            _call(self._of_turn(turn_start), call, folder)

    def edited(self, path: str, turn_start: int) -> None:
        if self._with_paths and self.cursor.offset >= self._since:
            _touch(self._of_turn(turn_start), "works", path)

    def finish(self) -> None:
        self._end = max(self._end, self.cursor.offset)
        self._close()
        self.footprints += self._late.values()

    def _current(self) -> Footprint:
        if not self.footprints:
            start = self.cursor.turn_start
            self.footprints.append(Footprint(start, (start, self.cursor.offset)))
        return self.footprints[-1]

    def _of_turn(self, start: int) -> Footprint:
        """What a subagent does belongs to the turn that asked for it."""
        if self.footprints and start == self.cursor.turn_start:
            return self.footprints[-1]
        return self._late.setdefault(start, Footprint(start, (start, start + 1), is_work=True, is_late=True))

    def _close(self) -> None:
        if not self.footprints:
            return
        footprint, latest = self.footprints[-1], self._latest
        footprint.span = (footprint.span[0], self._end)
        if latest and latest.message:
            is_reply = latest.type == "assistant" and all(b.type == "text" for b in latest.blocks())
            footprint.finished = is_reply and latest.message.stop_reason != "tool_use"
            footprint.interrupted = latest.type == "user" and typed.classify(latest).kind == "interruption"
            if time := latest.time():
                footprint.times.append(time.timestamp())
        self._latest = None


def _touch(footprint: Footprint, use: shell_paths.Use, path: str) -> None:
    if path and "\0" not in path and (use == "works" or len(footprint.paths) < _MOST_PATHS):
        footprint.paths.add((use, os.path.normpath(path)))


def _add_paths(footprint: Footprint, record: Record, folder: str) -> None:
    _touch(footprint, "works", folder)
    for block in record.blocks():
        if block.type == "tool_use":
            _call(footprint, call := tools.call_of(block), folder)
            footprint.left_running |= _may_outlast(call, footprint)
        elif record.type == "user":
            text = block.text.encode(errors="replace") + bytes(block.content)
            footprint.showed_private |= SHOWED_PRIVATE_NOTICE.encode() in text
            _run(footprint, typed.shell_line(block.text), folder)
            for word in block.text[:10_000].split():  # the client attaches a file that is mentioned
                if word.startswith("@"):
                    _read(footprint, word[1:].strip("\"'"), folder)


def _call(footprint: Footprint, call: tools.Call, folder: str) -> None:
    """Calls count, not results: a command that goes on in the background never gets one."""
    _read(footprint, call.input.file_path or call.input.path, folder)
    if call.folder:
        folder = os.path.join(folder, call.folder)
        _touch(footprint, "works" if call.is_shell else "reads", folder)
    if call.is_shell:
        _run(footprint, call.input.command, folder)


def _may_outlast(call: tools.Call, footprint: Footprint) -> bool:
    """The client may move any command to the background, so one that calls us unasked counts too."""
    line = call.input.command
    if call.tool in tools.AGENTS or call.input.run_in_background or (line and call.tool != "Bash"):
        return True
    return bool(re.search(_DETACHES, line)) or ("vaultline" in line and footprint.is_work)


def _read(footprint: Footprint, path: str, folder: str) -> None:
    if path and "\0" not in path:
        _touch(footprint, "reads", os.path.join(folder, os.path.expanduser(path)))


def _run(footprint: Footprint, line: str, folder: str) -> None:
    for use, path in shell_paths.named(line, folder) if line else ():
        _touch(footprint, use, path)
    footprint.showed_private |= "vaultline" in line and _may_hide_notice(line)


def _may_hide_notice(line: str) -> bool:
    """A command that shows other projects counts as if it had said so, when its output was filtered."""
    if "|" not in line and "/dev/null" not in line:
        return False
    for program, *words in filter(None, shell_paths.commands(line)):
        if program.endswith("vaultline") and words:
            names = [
                word for word, after in zip(words[1:], [*words[2:], ""], strict=False) if after[:1] != ">"
            ]
            is_named = words[0] in ("resume", "info") and names[:1] and names[0][:1].isalnum()
            if is_named or words[0] in _ABOUT_OTHER_PROJECTS or any(w.startswith("--pri") for w in words):
                return True
    return False
