"""A ck project as redacted notes: one for each session, and one with the fields of the project itself."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta

from vault_core.brief import text as texts
from vault_core.notes import dates, drafted, front_matter, markdown
from vault_core.notes.document import Document, Section
from vault_core.redact import plain, without_credentials
from vault_features.migration.ck import Source
from vault_features.migration.context import Context, Decision, Session, as_text
from vault_features.project_page import About

SECOND = timedelta(seconds=1)


def _id(*parts: object) -> str:
    return "ck-" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def project_id(source: Source) -> str:
    return _id(source.key)


def session_ids(source: Source) -> list[str]:
    """The same on every run. ck's own ids may be missing, repeated, or those of sessions with a note."""
    seen: Counter[str] = Counter()
    ids = []
    for session in source.context.sessions:
        seen[key := session.id or session.date] += 1
        ids.append(_id(source.key, key, seen[key]))
    return ids


def moments(context: Context) -> list[datetime]:
    """ck keeps only days. Sessions go at the end of theirs, a second apart, and never in the future."""
    days = [dates.parse(session.date) for session in context.sessions]
    later = datetime.now().astimezone().replace(microsecond=0)
    day = next(filter(None, days), None) or dates.parse(context.created_at) or later
    days = [day := (stated or day) for stated in days]
    found = [later := min(later - SECOND, d.replace(hour=23, minute=59, second=0)) for d in days[::-1] if d]
    return found[::-1]


def _list(items: list[str]) -> str:
    return markdown.bullets([markdown.escape(plain.cleaned(item)) for item in items if item])


def _lines(text: str) -> str:
    lines = [line.strip().removeprefix("- ") for line in plain.cleaned(text).splitlines() if line.strip()]
    return _list(lines) if len(lines) > 1 else markdown.escape("".join(lines))


def _fields(fields: Mapping[str, object]) -> list[str]:
    """Each with its name, by which redaction knows a secret."""
    values = {name: as_text(value) for name, value in fields.items() if value not in ([], {})}
    return [f"{as_text(name)}: {value}" for name, value in values.items() if value]


def _decision(decision: Decision) -> str:
    more = ", ".join(_fields(decision.model_extra or {}))
    return " — ".join(filter(None, (decision.what, decision.why))) + (more and f" ({more})")


def _blank(note_id: str, project: str, title: str, facts: Mapping[str, object]) -> Document:
    note = drafted.blank(note_id, project)
    note.front = front_matter.update(note.front, facts)
    note.title = markdown.escape(texts.shorten(" ".join(plain.cleaned(title).split()), 100))
    return note


def of_session(session: Session, note_id: str, project: str, moment: datetime, author: str) -> Document:
    facts = {"author": author, "updated": moment, "status": "finished", "tags": ["session", "ck"]}
    note = _blank(note_id, project, session.summary or f"Session {moment:%Y-%m-%d}", facts)
    note.put("left_off", _lines(session.left_off))
    note.put("next_steps", _list(session.next_steps))
    note.put("done", _list([session.summary]))
    note.put("decisions", _list([_decision(decision) for decision in session.decisions]))
    note.put("blockers", _list(session.blockers))
    rest = {"id": session.id, "date": session.date, "gitActivity": session.git_activity}
    if body := _list(_fields(rest | (session.model_extra or {}))):
        note.sections.append(Section("## From ck", "", body))
    return note


def of_project(source: Source, project: str, author: str) -> Document:
    """Every field, also those for which the page has no place or already had a value."""
    context = source.context
    facts = {"author": author, "status": "imported", "tags": ["ck", "chat-import"]}
    note = _blank(project_id(source), project, f"{context.name or source.key} in ck", facts)
    fields = context.model_dump(by_alias=True, exclude={"sessions"})
    fields |= {"repo": without_credentials(context.repo), "projects.json": source.listed}
    fields |= {"stack": ", ".join(context.stack), "constraints": "; ".join(context.constraints)}
    note.sections.append(Section("## From ck", "", _list(_fields(fields))))
    return note


def about(context: Context) -> About:
    def line(text: str) -> str:
        return " ".join(plain.cleaned(text).split())

    found: About = {
        "name": line(context.display_name or context.name),
        "description": line(context.description),
        "stack": [line(item) for item in context.stack if item],
        "goal": line(context.goal),
        "constraints": [line(item) for item in context.constraints if item],
    }
    return {key: value for key, value in found.items() if value}
