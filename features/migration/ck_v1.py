"""ck's first format, `CONTEXT.md` and `meta.json`, read into the shape of its second."""

import re
from typing import Any

from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import markdown
from vault_core.redact import plain
from vault_features.migration import lists
from vault_features.migration.context import Context

_SESSION = re.compile(
    r"^[\s#*_-]*Session\s+#?(\d{1,6})\s*\(([^)\n]*)\)[*_]*:?[*_]*[ \t]*", re.I | re.MULTILINE
)
_USED = ("description", "stack", "goal", "constraints", "left_off", "next_steps", "blockers", "decisions")


def _sessions(body: str, last_updated: object) -> list[dict[str, Any]]:
    """One for each headed block, by number. Text under no such heading is where things stand now."""
    loose, *parts = _SESSION.split(body)
    blocks = sorted(zip(parts[::3], parts[1::3], parts[2::3], strict=True), key=lambda block: int(block[0]))
    sessions: list[dict[str, Any]] = [
        {"id": f"session-{number}", "date": date, "left_off": markdown.items(text)}
        for number, date, text in blocks
    ]
    if not sessions:
        sessions = [{"id": "latest", "date": last_updated, "left_off": []}]
    sessions[-1]["left_off"] += markdown.items(loose)
    return sessions


def _decisions(body: str) -> list[object]:
    rows, rest = lists.table(body)
    found: list[object] = []
    for what, why, *more in ([*row, ""] for row in rows):
        if markdown.items(what.strip("—–")) or markdown.items(why.strip("—–")):
            found.append({"what": what, "why": why, "date": ", ".join(filter(None, more))})
    return [*found, *markdown.items(rest)]


def parse(text: str, meta: dict[str, Any]) -> Context:
    document = documents.parse(plain.cleaned(text))
    if not any(section.key in _USED for section in document.sections):
        raise VaultlineError("CONTEXT.md has none of ck's headings")
    sessions = _sessions(document.body("left_off"), meta.get("lastUpdated"))
    sessions[-1] |= {
        "summary": meta.get("lastSessionSummary"),
        "next_steps": markdown.items(document.body("next_steps")),
        "blockers": markdown.items(document.body("blockers")),
        "decisions": _decisions(document.body("decisions")),
    }
    rest = [document.above_title, document.title, document.preamble]
    rest += [f"{s.heading}\n{s.body}" for s in document.sections if s.key not in _USED]
    return Context.model_validate(
        {
            **meta,
            "version": 1,
            "description": " ".join(markdown.items(document.body("description"))),
            "stack": lists.names(document.body("stack")),
            "goal": " ".join(markdown.items(document.body("goal"))),
            "constraints": markdown.items(document.body("constraints")),
            "sessions": sessions,
            "CONTEXT.md": "\n".join(filter(None, rest)),
        }
    )
