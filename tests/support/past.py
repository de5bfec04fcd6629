"""Sessions that no hook ever saw."""

from datetime import UTC, datetime

from support.sessions import Session

LAST_YEAR = datetime(2026, 3, 4, 10, 30, tzinfo=UTC)


def past(machine, folder, topic="the cart total", *, start=LAST_YEAR, **options):
    return more(Session(machine, folder, start=start, **options), topic)


def more(session, topic):
    session.transcript.prompt(f"Fix the rounding of {topic}.").edit("app.py")
    session.transcript.reply(f"The rounding of {topic} is fixed now.")
    return session


def full_transcripts(vault):
    return sorted(vault.glob("chats/*/imported/*.md"))


def vault_text(vault):
    return "\n".join(path.read_text() for path in vault.glob("chats/**/*.md"))
