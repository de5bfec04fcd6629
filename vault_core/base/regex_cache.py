"""Keeps compiled regular expressions on disk, as Python keeps compiled modules.

Compiling ours and our libraries' would take a quarter of each turn's time. `re` has no public way to store
the result, so this records what `re` gives to its matching engine, and gives the engine the same next time.
"""

import _sre  # type: ignore[import-not-found]
import marshal
import sys
import zlib

from vault_core import __version__
from vault_core.base import files, folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_READS_PATTERN_FILES = "vault_core.redact.pattern"


class RegexCache:
    """Once made, it serves every use of `re` in this process. `save` keeps what was new."""

    def __init__(self) -> None:
        import re

        self._stored, self._has_grown = _load(), False
        self._last_given: tuple[Any, ...] = ()
        self._compiler, self._engine = vars(re).get("_compiler"), _sre.compile
        if self._compiler:  # a later Python that lacks it is only slower
            self._compile_afresh = self._compiler.compile
            self._compiler.compile = self._compile
            _sre.compile = self._give_to_engine

    def _give_to_engine(self, *arguments: "Any") -> "Any":
        self._last_given = arguments
        return self._engine(*arguments)

    def _compile(self, source: "Any", flags: int = 0) -> "Any":
        key = (source, int(flags))
        if key in self._stored:
            return self._engine(*marshal.loads(self._stored[key]))
        pattern = self._compile_afresh(source, flags)
        given = self._last_given
        if given and given[0] is source and _is_part_of_the_program(source):
            self._stored[key] = marshal.dumps([_plain(argument) for argument in given])
            self._has_grown = True
        return pattern

    def save(self) -> None:
        if self._has_grown:
            data = marshal.dumps(self._stored)
            try:
                files.write_cache(_path(), _header(data) + b"\0" + data)
            except OSError:
                pass  # only a cache


def _path() -> str:
    return folders.cache("regexes")


def _header(data: bytes) -> bytes:
    """The checksum matters, as a damaged pattern could miss a secret."""
    return f"{__version__} {sys.version} {zlib.crc32(data)}".encode()


def _load() -> "dict[tuple[str | bytes, int], bytes]":
    try:
        header, _, data = (files.read(_path()) or b"").partition(b"\0")
    except OSError:
        return {}
    return marshal.loads(data) if header == _header(data) else {}


def _plain(argument: object) -> object:
    """`re` uses subclasses of int, which cannot be stored."""
    if isinstance(argument, list):
        return [int(number) for number in argument]
    return int(argument) if isinstance(argument, int) else argument


def _is_part_of_the_program(source: object) -> bool:
    """A pattern that is put together at run time may hold a user's text, so it is never stored."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals["__name__"] in (__name__, "re"):
        frame = frame.f_back
    if frame:
        constants = (*frame.f_code.co_consts, *frame.f_globals.values())
        if frame.f_globals["__name__"] == _READS_PATTERN_FILES or any(source is known for known in constants):
            return True
    while frame:
        if frame.f_code.co_name == "<module>" and frame.f_globals["__name__"] != "__main__":
            return True  # a module is being imported
        frame = frame.f_back
    return False
