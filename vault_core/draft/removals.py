"""Notices when later work takes out what earlier work put in, or puts back what it took out."""

import re
from typing import NamedTuple

from vault_core.draft import cues

_NAME = r"(?!from |to )(.{3,60}?)(?: [-—(]| with | from | and | to | in | at |[,.;:] |\.?$)"
_REMOVED = re.compile(
    rf"\b(?:(?:remov|revert|replac|delet|dropp?)(?:ed|e)?|instead of|switch(?:ed)? from) {_NAME}"
    r"|([^、。]{3,40}?)を(?:削除|撤去|元に戻)|(?:删除|移除|回滚)了?([^，。]{3,40})",
    re.IGNORECASE,
)
_PROPER = re.compile(r"[A-Z]{2}")  # an acronym is enough to know a thing by
_RESTORED = re.compile(rf"\b(?:restored?|(?:add|added|put) back) {_NAME}", re.IGNORECASE)


class Removal(NamedTuple):
    name: str
    terms: frozenset[str]
    is_restored: bool

    def undoes(self, line: str) -> bool:
        if cues.share(self.terms, cues.terms(line)) < 0.7:
            return False
        removed = cues.terms(" ".join(_names(_REMOVED, line)))
        return (cues.share(self.terms, removed) >= 0.7) == self.is_restored


def among(texts: list[str]) -> list[Removal]:
    found = (
        Removal(name, cues.terms(name), pattern is _RESTORED)
        for text in texts
        for pattern in (_REMOVED, _RESTORED)
        for name in _names(pattern, text)
    )
    return [
        removal
        for removal in found
        if len(removal.terms) >= 2 or (removal.terms and _PROPER.search(removal.name))
    ]


def _names(pattern: re.Pattern[str], text: str) -> list[str]:
    return [found[found.lastindex or 0] for found in pattern.finditer(text)]
