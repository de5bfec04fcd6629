"""Tells what a human typed from all else that a transcript files under the user's name."""

import re
from typing import Literal, NamedTuple

from vault_core.transcript import senders
from vault_core.transcript.records import Block, Record, string

OURS = "vault:"  # how the names of our slash commands start

# Wrappers that the client, an editor or a host application puts around the user's words.
_WRAPPER = re.compile(
    r"<(system[-_][a-z_-]{1,30}|ide_[a-z_]{1,30}|local-command-[a-z]{1,20}|bash-std(?:out|err)"
    r"|[a-z-]{1,30}-hook|browser_instruction|environment_context)(?: [^<>]{0,200})?>"
)
_BACKGROUND = (
    "<task-notification",
    "<agent-message",
    "<bash-notification",
    "<agent-notification",
    "<tick",
)
_NOT_TYPED = (
    "Caveat: The messages below",
    "Stop hook feedback:",
    "Base directory for this skill:",
    "Unknown slash command:",
    "Unknown skill:",
    "[Image: ",
)
_SUMMARY = "This session is being continued from a previous conversation"
# A built-in command says nothing about the work. Older clients mark one only by putting this tag first.
_BUILT_IN_FIRST = "<command-name>"
_APPS = ("sdk-ts", "sdk-py")


class Typed(NamedTuple):
    kind: Literal[
        "prompt", "message", "command", "built-in", "shell", "output", "background", "interruption",
        "summary", "other",
    ]  # fmt: skip
    text: str = ""
    name: str = ""  # of a command, of a kind of sender, or of the tool call that a background task reports on


def classify(record: Record, *, schedule_fired: bool = False) -> Typed:
    text = joined(record.blocks())
    origin = string(record.origin, "kind")
    if record.is_compact_summary or text.startswith(_SUMMARY):
        return Typed("summary", text)
    if text.startswith("[Request interrupted by user"):
        return Typed("interruption")
    if message := senders.message_in(record, text):
        return Typed("message", message.text, message.sender)
    if schedule_fired and record.is_meta and text and not text.startswith("<"):
        return Typed("message", text, "schedule")
    if text.startswith(_BACKGROUND) or origin not in ("", "human"):
        return Typed("background", name=_tag(text, "tool-use-id"))
    if record.is_meta or text.startswith(_NOT_TYPED):
        return Typed("other")
    if text.startswith("<command-") and (name := _tag(text, "command-name").lstrip("/")):
        is_built_in = text.startswith(_BUILT_IN_FIRST) and origin != "human" and not name.startswith(OURS)
        return Typed("built-in" if is_built_in else "command", _tag(text, "command-args"), name)
    if text.startswith("<bash-input>"):
        return Typed("shell", shell_line(text))
    if text.startswith(f"/{OURS}"):
        name, *arguments = text[1:].split(maxsplit=1)
        return Typed("command", "".join(arguments), name)
    if not text and (output := _shell_output(record)):
        return Typed("output", output)
    has_image = any(block.type in ("image", "document") for block in record.blocks())
    return Typed("prompt", text) if text or has_image else Typed("other")


def joined(content: str | list[Block]) -> str:
    texts = [content] if isinstance(content, str) else [b.text for b in content if b.type == "text"]
    return "\n".join(filter(None, map(_unwrapped, texts)))


def is_by_human(record: Record) -> bool:
    """With `claude -p` no origin is given. An app on the SDK has to say that it passes on a human's words."""
    origin = string(record.text_origin(), "kind")
    is_human = origin == "human" or (not origin and record.entrypoint not in _APPS)
    return is_human and record.prompt_source != "system" and not record.is_meta


def is_attended(record: Record) -> bool:
    return string(record.origin, "kind") == "human" or record.prompt_source == "typed"


def is_headless(record: Record) -> bool:
    entrypoint = string(record.entrypoint)
    return entrypoint in ("sdk-cli", *_APPS) or (not entrypoint and record.prompt_source == "sdk")


def queued(record: Record) -> Typed:
    """What arrived while Claude worked: a `prompt`, a `message` or something `other`."""
    attachment = record.attachment
    if not attachment:
        return Typed("other")
    text = joined(attachment.prompt)
    if message := senders.message_in(record, text):
        return Typed("message", message.text, message.sender)
    origin = string(attachment.origin, "kind")
    is_typed = attachment.command_mode in (None, "prompt") and origin in ("", "human")
    return Typed("prompt", text) if is_typed and not text.startswith(_BACKGROUND) else Typed("other")


def shell_line(text: str) -> str:
    """The command, if this is one that the user ran with `!`."""
    return _tag(text, "bash-input") if text.startswith("<bash-input>") else ""


def _shell_output(record: Record) -> str:
    text = "".join(block.text for block in record.blocks())
    return f"{_tag(text, 'bash-stdout')}\n{_tag(text, 'bash-stderr')}".strip()


def _unwrapped(text: str) -> str:
    kept: list[str] = []
    done = 0
    while wrapper := _WRAPPER.search(text, done):
        end = text.find(f"</{wrapper[1]}>", wrapper.end())
        if end < 0:
            if not text[done : wrapper.start()].strip():
                return "".join(kept).strip()
            break  # someone is writing about the tag
        kept.append(text[done : wrapper.start()])
        done = end + len(wrapper[1]) + 3
    return ("".join(kept) + text[done:]).strip()


def _tag(text: str, name: str) -> str:
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()
