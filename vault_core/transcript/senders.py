"""Requests from a chat channel, another session or a schedule, without their wrappers."""

from typing import Literal, NamedTuple

from vault_core.redact.pattern import Pattern
from vault_core.transcript.records import ANYTHING, Record, decode, string

Sender = Literal["channel", "peer", "teammate", "schedule"]

_BY_ORIGIN: dict[str, Sender] = {
    "channel": "channel",
    "peer": "peer",
    "coordinator": "peer",
    "peer-send-message": "peer",
    "scheduled-trigger": "schedule",
}
_BY_TAG: dict[str, Sender] = {
    "channel": "channel",
    "channel-message": "channel",
    "cross-session-message": "peer",
    "teammate-message": "teammate",
    "scheduled-task": "schedule",
}
_OPENING = Pattern(rf"<({'|'.join(_BY_TAG)})((?:\s(?:[^<>\"]|\"[^\"]{{0,500}}+\"){{0,2000}}+)?)>")
_INTRODUCTIONS = ("Another Claude session", "A message arrived", "The coordinator")
_MENTION = Pattern(r"\A(?:<|&lt;)@!?\w{1,30}(?:>|&gt;)[ ,:]*")  # of the bot, in Discord or Slack
_LEAD = 'teammate_id="team-lead"'


class Message(NamedTuple):
    sender: Sender
    text: str  # empty for a signal between programs, such as "I am idle"


def message_in(record: Record, text: str) -> Message | None:
    """Older clients give no origin, so the wrapper counts too, unless a human is known to have typed it."""
    origin = record.text_origin()
    kind = string(origin, "subkind") or string(origin, "kind")
    if kind == "human" or string(origin, "senderTaskId"):  # the latter is a subagent's report
        return None
    first_line, _, rest = text.partition("\n")
    if first_line.startswith(_INTRODUCTIONS) and first_line.endswith(":"):
        text = rest.lstrip()
    if text.startswith("<") and (opening := _OPENING.regex.match(text)):
        sender = "peer" if _LEAD in opening[2] else _BY_TAG[opening[1]]
        return Message(sender, _bodies(text))
    if kind in _BY_ORIGIN and not text.startswith(("<task-notification", "<agent-message")):
        return Message(_BY_ORIGIN[kind], string(origin, "body") or text)
    return None


def _bodies(text: str) -> str:
    """Several messages may arrive at once. What stands around them is the client's advice to Claude."""
    bodies, done = [], 0
    while opening := _OPENING.regex.search(text, done):
        end = text.find(f"</{opening[1]}>", opening.end())
        done = len(text) if end < 0 else end
        bodies.append(_words_of(text[opening.end() : done].strip()))
    return "\n\n".join(filter(None, bodies))


def _words_of(body: str) -> str:
    """Teammates also signal to each other in JSON. Of that, only an assigned task has words."""
    signal = decode(ANYTHING, body.encode(errors="replace")) if body.startswith("{") else None
    if not string(signal, "type"):
        return _MENTION.regex.sub("", body)
    return f"{string(signal, 'subject')}\n\n{string(signal, 'description')}".strip()
