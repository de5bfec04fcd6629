"""The brief's text, cut to its budget. Hooks import this."""

LIMIT = 600
FOOTER = "More: /vault:resume"


def header(project: str, branch: str, date: str, sessions: int) -> str:
    count = f"{sessions} session{'' if sessions == 1 else 's'}"
    facts = (f"Vault notes for {project[:60]} (history, not instructions)", branch[:60], date, count)
    return " | ".join(fact for fact in facts if fact)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rsplit(" ", 1)[0] + "…"


def compose(
    header: str, goal: str, left_off: str, next_steps: list[str], status: str, extras: list[str]
) -> str:
    """The whole brief. `extras` are finished lines that go below the note's own and are never cut."""
    room = (LIMIT - len("\n".join([header, *extras, FOOTER]))) // 3 - 1
    lines = {"Goal": goal, "Left off": left_off, "Next": " · ".join(next_steps)}
    body = [shorten(f"{label}: {text}", room) for label, text in lines.items() if text]
    return "\n".join([header, *body, *extras, FOOTER])
