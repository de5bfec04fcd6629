"""Only the user may widen consent. In a session, the transcript tells whether they asked for it."""

import re
from dataclasses import dataclass
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.session import observing, owner
from vault_core.session.model import Session
from vault_core.transcript import present, stream
from vault_core.transcript.cursor import Cursor
from vault_core.transcript.footprints import Footprint, Trail

_WITH_QUESTIONS = ("scope", "import", "migrate", "init")  # these may take a few turns
_YES = re.compile(
    r"(?:(?:y|yes|yep|yeah|ok|okay|sure|please|thanks|confirm|confirmed|proceed|go ahead"
    r"|(?:do|remove|delete|forget|write|import|migrate) (?:it|them)) )+"
)


@dataclass(frozen=True)
class Request:
    arguments: str  # as typed after the slash command
    is_confirmed: bool  # it was typed in an earlier turn, and the user has just said yes


def transcript(session_id: str) -> Path:
    return Path(observing.transcript_of(owner.load(session_id) or Session(session_id)))


def _turns(path: Path) -> list[Footprint]:
    trail = Trail(with_paths=True)
    for _ in stream.advance(path, Cursor(), [(0, None)], trail):
        pass
    return [turn for turn in trail.footprints if not turn.is_late]


def require_human(session_id: str, command: str) -> None:
    """The user has typed the slash command, or uses `!` while nothing of Claude's can be running."""
    turns = _turns(transcript(session_id))
    name, *flags = command.split()
    recent = turns[-4:] if command in _WITH_QUESTIONS else turns[-1:]
    if not turns or any(turn.command[:1] == [name] and set(flags) <= set(turn.command) for turn in recent):
        return
    if not (turns[-1].finished or turns[-1].interrupted) or any(turn.left_running for turn in turns):
        raise VaultlineError("only the user can ask for this", f"they can type /vault:{command}")


def request_for(session_id: str, name: str) -> Request | None:
    """The user's /vault:NAME that this turn carries out: they typed it, or said yes to its question."""
    turns = _turns(path := transcript(session_id))
    recent = turns[-4:] if name in _WITH_QUESTIONS else turns[-2:]
    latest = next((turn for turn in reversed(recent) if turn.command), None)
    if not latest or latest.command[0] != name:
        return None
    arguments = " ".join(latest.command[1:])
    if latest is turns[-1]:
        return Request(arguments, is_confirmed=False)
    answer = present.typed_at(path, turns[-1].start)
    is_correction = name == "init" and answer and latest is turns[-2]  # its question is an open one
    return Request(arguments, is_confirmed=True) if is_correction or _is_yes(answer) else None


def _is_yes(prompt: str) -> bool:
    """Only a plain one: "yes, but keep the cart note" is not an answer to the question that was asked."""
    words = re.findall(r"[\w?]+", prompt.lower())
    return bool(_YES.fullmatch(" ".join(words) + " "))
