"""The fields of a record that matter. The decoder steps over all others without building them."""

import re
from datetime import UTC, datetime
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.json import Decoder

T = TypeVar("T")

_ESCAPE = re.compile(rb"\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w)|\\)")
_SAFE_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,127}", re.ASCII)
_NOTHING = Raw(b"null")


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = _NOTHING
    tool_use_id: str = ""
    content: Raw = _NOTHING
    is_error: bool | None = None


class Message(Struct, gc=False):
    content: str | list[Block] = ""
    model: str | None = None
    stop_reason: str | None = None


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: str | list[Block] = ""
    content: Raw = _NOTHING
    origin: Any = None
    command_mode: str | None = None


class Record(Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = ""
    session_id: str | None = None
    forked_from: Any = None
    timestamp: Any = None
    cwd: Any = None
    git_branch: Any = None
    entrypoint: Any = None
    prompt_id: str | None = None
    turn_prompt_id: str | None = None
    prompt_source: Any = None
    origin: Any = None
    is_meta: bool | None = None
    is_sidechain: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    content: Raw = _NOTHING
    tool_use_result: Raw = _NOTHING
    tool_denial_kind: Any = None
    user_feedback: Any = None
    ai_title: str | None = None
    custom_title: str | None = None
    pr_url: str | None = None

    def blocks(self) -> list[Block]:
        content = self.message.content if self.message else ""
        return [Block("text", content)] if isinstance(content, str) else content

    def time(self) -> datetime | None:
        return parse_time(self.timestamp)

    def text_origin(self) -> object:
        """What arrived while Claude worked has its origin in the attachment."""
        return self.attachment.origin if self.attachment else self.origin


RECORD = Decoder(Record)
ANYTHING: Decoder[Any] = Decoder()
_CONTENT: Decoder[str | list[str | Block]] = Decoder(str | list[str | Block])


def decode(decoder: Decoder[T], data: bytes | Raw) -> T | None:
    """None for anything that is not of the expected shape. Bad characters are replaced."""
    try:
        return decoder.decode(data)
    except (msgspec.ValidationError, RecursionError):
        return None
    except ValueError:
        mended = bytes(data).decode(errors="replace").encode()
    if b"\\ud" in mended or b"\\uD" in mended:
        mended = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], mended)
    try:
        return decoder.decode(mended.lstrip(b"\0").removeprefix(b"\xef\xbb\xbf"))
    except (ValueError, RecursionError):
        return None


def text_of(content: Raw) -> str:
    parts = decode(_CONTENT, content) or ""
    if isinstance(parts, str):
        return parts
    return "\n".join(part if isinstance(part, str) else part.text for part in parts)


def parse_time(timestamp: object) -> datetime | None:
    try:
        time = datetime.fromisoformat(timestamp) if isinstance(timestamp, str) else None
    except ValueError:
        return None
    if time is None or not 1970 < time.year < 9000:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def string(value: object, key: str = "") -> str:
    """The value, or its entry under `key`, if that is a string."""
    if key:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def safe_name(name: str | None) -> str:
    """An id that may be part of a file name, or nothing."""
    return name if name and _SAFE_NAME.fullmatch(name) else ""
