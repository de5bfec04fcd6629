"""Leaves out the sentences in which Claude only says what it is about to do."""

import re

from vault_core.base import plaintext

_NARRATION = re.compile(
    r"(?:(?:now|next|first|ok|okay|good|great|perfect)[,.!]? )*(?:let me|let's|i'll) .{0,100}|now .{0,100}:",
    re.IGNORECASE,
)
_SHORTEST_REMARK = 30  # in bytes, which say about as much in any language


def remove(remark: list[str]) -> list[str]:
    """The rest of the remark's lines, or none if too little is left."""
    kept = []
    for line in remark:
        sentences = [part for part in plaintext.sentences(line) if not _NARRATION.fullmatch(part.strip())]
        if rest := "".join(sentences).strip():
            kept.append(rest)
    return kept if len("".join(kept).encode()) >= _SHORTEST_REMARK else []
