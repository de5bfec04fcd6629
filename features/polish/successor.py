"""Gives the session after a /clear the finished note of the one before it."""

from vault_core.base import files
from vault_core.brief import text
from vault_core.notes import catalog
from vault_core.session import owner
from vault_core.session.model import Session
from vault_core.state import session_files


def tell(session: Session) -> None:
    """After /clear, the next session's brief was made from the draft, a moment too early."""
    for other in owner.live():
        is_next = other.source == "clear" and other.pid == session.pid and other.id != session.id
        is_fresh = not other.ended and abs(other.began_at - session.active) < 60
        if is_next and is_fresh and other.place == session.place and (news := _brief_of(session)):
            files.write_cache(session_files.news_path(other.id), news.encode(errors="replace"))


def _brief_of(session: Session) -> str:
    """A brief of this session's note alone, or nothing."""
    project = session.place.project
    if not (note := catalog.query(project, lambda notes: notes.of_session(session.id))):
        return ""
    facts = (
        f"The finished note of the last session in {project.name[:60]} (history, not instructions)",
        note.date,
    )
    return text.compose(
        " | ".join(map(text.inert, facts)), note.goal, note.state(), note.next_steps, note.status, []
    )
