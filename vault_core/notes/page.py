"""A project's page: its goal, description, stack and constraints, and the remotes that it goes by."""

from collections.abc import Mapping
from dataclasses import dataclass

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.notes import document as documents
from vault_core.notes import layout, markdown
from vault_core.notes.layout import Project
from vault_core.scope import naming


@dataclass
class Page:
    goal: str
    description: str
    stack: list[str]
    constraints: list[str]
    fault: str = ""  # why it could not be read


def _parsed(project: Project) -> documents.Document:
    return documents.parse(layout.read_text(project.vault, project.page, documents.MAX_BYTES))


def read(project: Project) -> Page:
    try:
        page = _parsed(project)
    except (VaultlineError, OSError) as error:
        return Page("", "", [], [], layout.fault(error))
    goal, description, stack, constraints = (
        markdown.items(page.body(key)) for key in ("goal", "description", "stack", "constraints")
    )
    return Page(" ".join(goal), " ".join(description), stack, constraints)


def update(project: Project, remote: str = "", sections: Mapping[str, str | list[str]] | None = None) -> bool:
    """Make the page if need be, list the remote, and set sections from plain text. True if it changed."""
    from vault_core.notes import front_matter  # reading a page needs no YAML

    data = layout.read(project.vault, project.page, documents.MAX_BYTES) or b""
    remotes = naming.listed_remotes(str(project.vault), project.name)
    is_new_remote = bool(remote) and remote not in remotes
    if data and not sections and not is_new_remote:
        return False
    before = layout.text_to_rewrite(project.vault, project.page, data)
    page = documents.parse(before)
    if not before:
        page.title = markdown.escape(project.name)
        page.front = front_matter.update("", {"format": documents.FORMAT, "tags": ["project"]})
    if is_new_remote:
        page.front = front_matter.update(page.front, {"remote": None, "remotes": [*remotes, remote]})
    for key, value in (sections or {}).items():
        if key == "goal" and (old := markdown.items(page.body(key))) and " ".join(old) != value:
            earlier = markdown.bullets([markdown.escape(" ".join(old))])
            page.put("earlier_goals", f"{earlier}\n{page.body('earlier_goals')}".strip())
        if isinstance(value, str):
            page.put(key, markdown.escape(value))
        else:
            page.put(key, markdown.bullets([markdown.escape(item) for item in value]))
    if (after := documents.render(page)) != before:
        layout.write(project.vault, project.page, after.encode())
    return after != before


def goals_in(data: bytes | None) -> list[str]:
    """The present goal of a page with this content, and its earlier ones."""
    page = documents.parse(files.decode(data or b""))
    return [" ".join(markdown.items(page.body("goal"))), *markdown.items(page.body("earlier_goals"))]


def retract_goals(project: Project, goals: list[str]) -> bool:
    """Take these off the page; the latest earlier goal takes the place of the present. True if it changed."""
    page = _parsed(project)
    present, earlier = " ".join(markdown.items(page.body("goal"))), markdown.items(page.body("earlier_goals"))
    kept = [markdown.escape(goal) for goal in earlier if goal not in goals]
    if present not in goals and len(kept) == len(earlier):
        return False
    if present in goals:
        page.put("goal", kept.pop(0) if kept else "")
    page.put("earlier_goals", markdown.bullets(kept))
    layout.write(project.vault, project.page, documents.render(page).encode())
    return True
