"""The part of a passage that shows why it was found."""

from collections.abc import Collection

from vault_features.search import words

_LEAD = 40  # characters before the first match


def cut(text: str, tokens: Collection[str], width: int) -> str:
    """About `width` characters around the most matches; fewer in scripts that cost more tokens."""
    width = width * 2 * len(text) // (len(text) + len(text.encode(errors="replace")) or 1)
    if len(text) <= width:
        return text
    spans = words.spans(text, tokens)

    def shown(start: int) -> int:
        return len({text[a:b].lower() for a, b in spans if start <= a and b <= start + width})

    lead = min(_LEAD, width // 4)
    start = max([0, *(min(max(a - lead, 0), len(text) - width) for a, _ in spans)], key=shown)
    end = start + width
    if start and (space := text.find(" ", start - 1, start + lead)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", end - lead, end + 1)) >= 0:
        end = space
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
