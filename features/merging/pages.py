"""Adds what one project's page says to another's."""

from vault_core.base import files
from vault_core.notes import document as documents
from vault_core.notes import front_matter, layout, markdown, page
from vault_core.notes.document import Document
from vault_core.notes.layout import Project
from vault_core.scope import naming
from vault_core.session import vaults

_OUR_PROPERTIES = ("format", "remote", "remotes")


def join(old: Project, new: Project, *, with_text: bool) -> bool:
    """False if the old page holds more than the new one now does, and so has to be kept."""
    for remote in naming.listed_remotes(str(old.vault), old.name) or [""]:
        page.update(new, remote)
    data = vaults.read(old.vault, old.page) or b""
    theirs = documents.parse(files.decode(data))
    if markdown.unescape(theirs.title) == old.name:
        theirs.title = ""
    if theirs.title or theirs.above_title or theirs.preamble or theirs.sections:
        if not (with_text and files.is_utf8(data)):
            return False
        text = layout.text_to_rewrite(new.vault, new.page, vaults.read(new.vault, new.page) or b"")
        _take_in(ours := documents.parse(text), theirs)
        layout.write(new.vault, new.page, documents.render(ours).encode())
    properties = front_matter.update(theirs.front, dict.fromkeys(_OUR_PROPERTIES))
    return properties in ("", front_matter.update("", {"tags": ["project"]}))


def _take_in(ours: Document, theirs: Document) -> None:
    """The page that stays keeps its goal, and the other becomes an earlier goal."""
    for text in (theirs.title and f"Also called {theirs.title}", theirs.above_title, theirs.preamble):
        ours.preamble = _with(ours.preamble, text)
    for section in theirs.sections:
        if section.key == "goal" and ours.body("goal") not in ("", section.body):
            goal = markdown.bullets([markdown.escape(" ".join(markdown.items(section.body)))])
            ours.put("earlier_goals", _with(ours.body("earlier_goals"), goal))
        elif same := next((own for own in ours.sections if own.heading == section.heading), None):
            same.body = _with(same.body, section.body)
        else:
            ours.sections.append(section)


def _with(text: str, more: str) -> str:
    if f"\n{more}\n" in f"\n{text}\n":
        return text
    gap = "\n" if more.startswith("- ") else "\n\n"
    return f"{text}{gap}{more}".strip()
