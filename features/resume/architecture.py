"""A few lines on a project's architecture, from the report that Graphify keeps beside its code."""

import os
from dataclasses import dataclass

from vault_core.base import files
from vault_core.brief import text
from vault_core.notes import document as documents
from vault_core.notes import markdown
from vault_core.scope.checkout import Checkout
from vault_core.scope.marker import Marker

REPORT = "graphify-out/GRAPH_REPORT.md"
_MAX_BYTES, _MAX_ITEMS, _MAX_CHARS = 256 * 1024, 8, 100
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass
class Architecture:
    summary: str
    hubs: list[str]
    most_connected: list[str]

    def lines(self) -> list[str]:
        lists = {"Hubs": self.hubs, "Most connected": self.most_connected}
        labelled = (f"{label}: {', '.join(names)}" for label, names in lists.items() if names)
        return [*filter(None, (self.summary, *labelled))]


def wanted(folder: str) -> bool | None:
    """The marker's answer to the Graphify question, if it has one."""
    return _ANSWERS.get(str(Marker(folder, Checkout(folder)).get("graphify")).lower())


def read(folder: str) -> Architecture | None:
    """The report may come with the repository, so its text is treated like a teammate's note."""
    path = os.path.join(folder, REPORT)
    if not folder or not os.path.isfile(path) or not os.access(path, os.R_OK) or wanted(folder) is False:
        return None
    sections = documents.parse(files.read_text(path, _MAX_BYTES)).sections

    def items(heading: str) -> list[str]:
        body = next((s.body for s in sections if s.heading.strip("#* ").lower().startswith(heading)), "")
        # Some releases write hubs as [[target|name]].
        names = (i.rpartition("|")[2].strip("[]") if i.startswith("[[") else i for i in markdown.items(body))
        return [text.shorten(text.inert(name), _MAX_CHARS) for name in names][:_MAX_ITEMS]

    found = Architecture("".join(items("summary")[:1]), items("community hubs"), items("god nodes"))
    return found if any(vars(found).values()) else None
