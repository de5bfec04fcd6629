"""Only the user may widen consent. In a session, the transcript tells whether they asked for it."""

from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.session import observing, owner
from vault_core.session.model import Session
from vault_core.transcript import stream
from vault_core.transcript.cursor import Cursor
from vault_core.transcript.footprints import Trail

_WITH_QUESTIONS = ("scope", "import", "migrate")  # these may take a few turns


def require_human(session_id: str, command: str) -> None:
    """Claude runs commands only in the middle of a turn, so the user must have typed the slash command."""
    session, trail = owner.load(session_id) or Session(session_id), Trail()
    turns_back = 4 if command in _WITH_QUESTIONS else 1
    for _ in stream.advance(Path(observing.transcript_of(session)), Cursor(), [(0, None)], trail):
        pass
    turns = trail.footprints[-turns_back:]
    name, *flags = command.split()
    is_typed = any(turn.command[:1] == [name] and set(flags) <= set(turn.command) for turn in turns)
    if turns and not (turns[-1].finished or turns[-1].interrupted or is_typed):
        raise VaultlineError("only the user can ask for this", f"they can type /vault:{command}")
