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
    """Refuse unless the user typed the slash command, or ran it with `!` while Claude was running nothing."""
    turns = _turns(path := transcript(session_id))
    name, *flags = command.split()
    if not turns:
        return
    recent = turns[-4:] if command in _WITH_QUESTIONS else turns[-1:]
    typed = [turn.command[1:] for turn in recent if turn.command[:1] == [name]]
    if request := _request_in(turns, path, name):
        typed.append(request.arguments.split())
    if any(set(flags) <= set(arguments) for arguments in typed):
        return
    if not (turns[-1].finished or turns[-1].interrupted) or any(turn.left_running for turn in turns):
        raise VaultlineError(
            "nothing changed, as only the user can ask for this", f"they can type /vault:{command}"
        )


def request_for(session_id: str, name: str) -> Request | None:
    """The user's /vault:NAME that this turn carries out: they typed it, or said yes to its questions."""
    path = transcript(session_id)
    return _request_in(_turns(path), path, name)


def _request_in(turns: list[Footprint], path: Path, name: str) -> Request | None:
    recent = turns[-4:] if name in _WITH_QUESTIONS else turns[-2:]
    latest = next((turn for turn in reversed(recent) if turn.command), None)
    if not latest or latest.command[0] != name:
        return None
    answers = [present.typed_at(path, turn.start) for turn in recent if turn.start > latest.start]
    # The first answer to `init` may be a correction of its draft. Any other answer but yes ends the request.
    must_be_yes = answers[1:] if name == "init" else answers
    if not (all(answers) and all(map(_is_yes, must_be_yes))):
        return None
    return Request(" ".join(latest.command[1:]), is_confirmed=bool(answers))


def _is_yes(prompt: str) -> bool:
    """Only a plain one: "yes, but keep the cart note" is not an answer to the question that was asked."""
    words = re.findall(r"[\w?]+", prompt.lower())
    return bool(_YES.fullmatch(" ".join(words) + " "))
