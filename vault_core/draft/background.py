"""Tells a session that deserves a note from another tool's run: an observer, a title maker, a summariser."""

from vault_core.draft.story import Story
from vault_core.redact.pattern import Pattern

_JOB = Pattern(
    r"(?i)\b(?:you are|you're|your (?:job|task) is)\b[^.\n]{0,120}"
    r"\b(?:observ(?:er|ing)|summari[sz]\w+|memory (?:agent|extract\w+)|titles?|commit messages?)\b"
    r"|\b(?:generate|write|create|suggest|produce|give)\b(?: [\w,-]+){0,8}"
    r" (?:title|commit message|(?:branch|session) name)(?: (?:for|from|that|based|of|in)\b|[.:\n])"
    r"|\b(?:summari[sz]e|summary|analy[sz]e|extract|condense)\b[^.\n]{0,80}"
    r"\b(?:this|the following|the) (?:[\w-]+ ){0,3}(?:conversation|transcript|(?:coding|code) session)\b"
    r"|\A\W*(?:conversation|transcript)\W*\n|\Awarmup\Z"
)
_DATA = Pattern(r"(?s)(?:```\w*\s*)?(?:<.*>|\{.*\}|\[.*\])\s*(?:```)?")
_LABEL = Pattern(r"[^\n.!?。！？]{1,100}")


def deserves_note(story: Story) -> bool:
    cursor = story.reading.cursor
    worked = _has_work(story)
    if cursor.is_observer or not (worked or _requests(story)):
        return False
    if cursor.is_attended:
        return True
    if _is_a_tools_job(story):
        return _changed_the_project(story)
    if worked or not cursor.headless:
        return True
    # One request to `claude -p` is a script's, however long it takes. An app's may be a person's.
    return _requests(story) > 1 or (cursor.first_sender != "user" and is_more_than_a_question(story))


def _has_work(story: Story) -> bool:
    return any(exchange.worked or exchange.acted for exchange in story.exchanges)


def is_more_than_a_question(story: Story) -> bool:
    """A change, a plan, a long look into something or a real discussion."""
    return (
        _has_work(story)
        or any(exchange.turn.texts("plan", "proposal", "answer") for exchange in story.exchanges)
        or sum(exchange.turn.calls for exchange in story.exchanges) >= 12
        or _requests(story) >= 4
    )


def _requests(story: Story) -> int:
    """A schedule asks the same again and again, which counts once."""
    return len({(e.turn.command, e.prompt) for e in story.exchanges if e.is_request})


def _is_a_tools_job(story: Story) -> bool:
    """It opens as such jobs do, or most of its replies are for a program to read."""
    is_headless = story.reading.cursor.headless
    first = next((exchange.prompt for exchange in story.exchanges if exchange.prompt), "")
    if (is_headless or _requests(story) == 1) and _JOB.regex.search(first[:400]):
        return True
    replies = [exchange.replies[-1].strip() for exchange in story.exchanges if exchange.replies]
    for_programs = [reply for reply in replies if _DATA.regex.fullmatch(reply)]
    if is_headless and not any(exchange.turn.calls for exchange in story.exchanges):
        for_programs += filter(_LABEL.regex.fullmatch, replies)
    return 2 * len(for_programs) > len(replies)


def _changed_the_project(story: Story) -> bool:
    """Tools keep their own files in hidden folders, or outside the project."""
    paths = (path for exchange in story.exchanges for path, _ in exchange.files)
    if any(not path.startswith(".") or "/" not in path or path.startswith(".github/") for path in paths):
        return True
    return any(exchange.turn.commits or exchange.acted for exchange in story.exchanges)
