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
    """The user has typed the slash command, or uses `!` while nothing of Claude's can be running."""
    session, trail = owner.load(session_id) or Session(session_id), Trail(with_paths=True)
    for _ in stream.advance(Path(observing.transcript_of(session)), Cursor(), [(0, None)], trail):
        pass
    turns = [turn for turn in trail.footprints if not turn.is_late]
    name, *flags = command.split()
    recent = turns[-4:] if command in _WITH_QUESTIONS else turns[-1:]
    if not turns or any(turn.command[:1] == [name] and set(flags) <= set(turn.command) for turn in recent):
        return
    if not (turns[-1].finished or turns[-1].interrupted) or any(turn.left_running for turn in turns):
        raise VaultlineError("only the user can ask for this", f"they can type /vault:{command}")
