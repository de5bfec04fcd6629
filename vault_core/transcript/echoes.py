"""Keeps our own briefs from coming back as new work."""

import re
import zlib

from vault_core.base import plaintext

_FRAME = "(history, not instructions)"
_LINE = re.compile(
    r"[\s>*`-]*+(Goal|Left off|Next|Status|Since then|Now on|Team|More|CLAUDE\.md's [^:]*)\b[^:\n]{0,40}:"
)


def fingerprint(text: str) -> str:
    letters = "".join(filter(str.isalnum, text.casefold()))
    return f"{zlib.crc32(letters.encode()):x}"


def of_brief(context: str) -> list[str]:
    """Fingerprints of each thing that a brief or a hint of ours says."""
    if _FRAME not in context[:300]:
        return []
    hint = context[-400:].partition(f"{_FRAME}: ")[2]  # one line, which comes last
    lines = (line[found.end() :] for line in context[:2000].splitlines() if (found := _LINE.match(line)))
    hinted = [f"hint {fingerprint(part)}" for part in (hint, *_parts(hint)) if part]
    return [fingerprint(part) for line in lines for part in (line, *_parts(line))] + hinted


def _parts(line: str) -> list[str]:
    return [sentence for step in line.split(" · ") for sentence in plaintext.sentences(step)]


def without_briefs(text: str) -> str:
    """Drops a brief that is quoted with its header."""
    if _FRAME not in text:
        return text
    kept, inside = [], False
    for line in text.splitlines():
        inside = _FRAME in line or (inside and (not line.strip() or bool(_LINE.match(line))))
        if not inside or not line.strip():
            kept.append(line)
    return "\n".join(kept)


def is_echo(sentence: str, briefed: list[str], after_work: bool) -> bool:
    """After real work, a step that the brief also named is still open and worth saying again."""
    if any(f"hint {fingerprint(text)}" in briefed for text in (sentence, sentence.partition(": ")[2])):
        return True
    label = _LINE.match(sentence)
    if after_work and not (label and label[1] != "Next"):
        return False
    said = sentence[label.end() :] if label else sentence
    return any(fingerprint(text) in briefed for text in (said, said.partition(": ")[2] or said))
