"""Notices when later work takes out what earlier work put in."""

import re
from typing import NamedTuple

from vault_core.draft import cues

_REMOVED = re.compile(
    r"\b(?:remov|revert|replac|delet|dropp?)(?:ed|e)? (.{3,60}?)(?: [-—(]| with | from | and |[,.;:] |\.?$)"
    r"|([^、。]{3,40}?)を(?:削除|撤去|元に戻)|(?:删除|移除|回滚)了?([^，。]{3,40})",
    re.IGNORECASE,
)


class Removal(NamedTuple):
    name: str
    subject: set[str]

    def undoes(self, line: str) -> bool:
        return cues.share(self.subject, cues.terms(line)) >= 0.7 and not _REMOVED.search(line)


def among(texts: list[str]) -> list[Removal]:
    names = (found[found.lastindex or 0] for text in texts if (found := _REMOVED.search(text)))
    removals = (Removal(name, cues.terms(name)) for name in names)
    return [removal for removal in removals if len(removal.subject) >= 2]
