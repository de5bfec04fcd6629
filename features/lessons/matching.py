"""Whether an error's signature is in a command's output. Hooks import this, so it does without `re`."""

from vault_core.base import plaintext

GAP = "…"  # in a signature, a part of the line that varies
_HEAD, _TAIL = 4000, 10_000  # of a long output, only these characters are read


def clipped(output: str) -> str:
    if len(output) <= _HEAD + _TAIL:
        return output
    head, tail = output[:_HEAD].rpartition("\n")[0], output[-_TAIL:].partition("\n")[2]
    return f"{head}\n{tail}"


def plain(text: str) -> str:
    """In lower case, with one kind of quote and single spaces."""
    return " ".join(text.lower().replace("`", "'").replace('"', "'").split())


def lines_of(output: str) -> list[str]:
    """Its lines, without colours."""
    return [plaintext.visible(line) if "\x1b" in line else line for line in clipped(output).split("\n")]


def is_quoted(before: str) -> bool:
    """Whether a line that starts like this only shows an error's words, as code, a diff or a search does."""
    start = before.lstrip()
    is_numbered = start[:1].isdigit() and start.lstrip("0123456789 ")[:1] in (":", "|", "-")
    is_in_string = before.replace("n't", "").count("'") % 2 == 1
    is_time = start[2:6:3] == "::" or start[4:8:3] == "--"  # 12:30:00, or 2027-01-02
    return (is_numbered and not is_time) or is_in_string or start.startswith(("+", "- ", "#", "//", "*"))


class Output:
    """Made once, and then asked about many signatures."""

    def __init__(self, output: str, *, quotes_count: bool = False) -> None:
        """A person who quotes an error has met it. A program that does is showing code."""
        self._quotes_count = quotes_count
        self._text = plain("\0".join(lines_of(output)))

    def shows(self, signature: str) -> bool:
        """`signature` has been through `plain`."""
        first, *rest = (part.strip() for part in signature.split(GAP))
        text, start = self._text, 0
        for _ in range(20):
            if (found := text.find(first, start)) < 0:
                return False
            before = text[text.rfind("\0", 0, found) + 1 : found]
            line = text[found : found + 1000].partition("\0")[0]
            is_there = all(part in line for part in rest) and _is_whole(before, line, first)
            if is_there and (self._quotes_count or not is_quoted(before)):
                return True
            start = found + 1
        return False


def _is_whole(before: str, line: str, words: str) -> bool:
    """So that `python` is not found in `python3`, nor `--stat` in `--status`."""
    edges = (before[-1:] + words[:1], line[len(words) - 1 : len(words) + 1])
    return not any(len(edge) == 2 and edge.isascii() and edge.isalnum() for edge in edges)
