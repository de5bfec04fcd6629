"""Only the user may widen consent. In a session, the transcript tells whether they asked for it."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.session import observing, owner
from vault_core.session.model import Session
from vault_core.transcript import present, stream
from vault_core.transcript.cursor import Cursor
from vault_core.transcript.footprints import Footprint, Trail

_WITH_SEVERAL_QUESTIONS = ("scope", "import", "migrate", "init")
_WITHOUT_SLASH_COMMAND = ("merge",)
# Each answers a question that its command asks, so the user's yes stands for it.
_ANSWER_FLAGS = {"--share", "--copy", "--own-remote"}
_YES = re.compile(
    r"(?:(?:y|yes|yep|yeah|ok|okay|sure|please|confirm|confirmed|proceed|go ahead|switch"
    r"|(?:do|remove|delete|forget|write|import|migrate|switch|copy|share|publish) (?:it|them)) )+"
    r"(?:thanks |thank you )?"
)


@dataclass(frozen=True)
class Request:
    arguments: str  # as typed after the slash command
    is_confirmed: bool  # it was typed in an earlier turn, and the user has just said yes

    def words(self) -> list[str]:
        try:
            return shlex.split(self.arguments)
        except ValueError:  # an apostrophe
            return self.arguments.split()

    def includes(self, wanted: list[str]) -> bool:
        allowed = set(_ANSWER_FLAGS if self.is_confirmed else ())
        for word in self.words():
            allowed.update(word.split("=", 1) if word.startswith("--") else [word])
        return set(map(_comparable, wanted)) <= set(map(_comparable, allowed))


def _comparable(word: str) -> str:
    """Claude's shell may have expanded `~`, and `scope` takes "Shared" for "shared"."""
    return os.path.expanduser(word).lower()


def transcript(session_id: str) -> Path:
    return Path(observing.transcript_of(owner.load(session_id) or Session(session_id)))


def require_human(session_id: str, command: str) -> None:
    """Refuse unless the user asked for `command`, such as "import --share", or ran it with `!`."""
    name, *words = shlex.split(command)
    path = transcript(session_id)
    turns = _turns(path)
    request = _request_in(turns, path, name)
    if (request and request.includes(words)) or _is_claude_idle(turns):
        return
    remedy = "run it in a terminal" if name in _WITHOUT_SLASH_COMMAND else f"type /vault:{command}"
    raise VaultlineError("nothing changed, as only the user can ask for this", f"tell the user to {remedy}")


def request_for(session_id: str, name: str) -> Request | None:
    """The user's /vault:NAME that this turn carries out: they typed it, and since then only yes."""
    path = transcript(session_id)
    return _request_in(_turns(path), path, name)


def _turns(path: Path) -> list[Footprint]:
    trail = Trail(with_paths=True)
    for _ in stream.advance(path, Cursor(), [(0, None)], trail):
        pass
    return [turn for turn in trail.footprints if not turn.is_late]


def _is_claude_idle(turns: list[Footprint]) -> bool:
    """If Claude can be running nothing, the user has run the command with `!`."""
    if not turns:  # before the first prompt, or in a headless run that keeps no transcript
        return not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
    has_ended = turns[-1].finished or turns[-1].interrupted
    return has_ended and not any(turn.left_running for turn in turns)


def _request_in(turns: list[Footprint], path: Path, name: str) -> Request | None:
    most_answers = 3 if name in _WITH_SEVERAL_QUESTIONS else 1
    recent = turns[-most_answers - 1 :]
    latest = next((turn for turn in reversed(recent) if turn.command), None)
    if not latest or latest.command[0] != name:
        return None
    # A turn that anyone else began, such as a chat channel or a peer, gives an empty answer.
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
