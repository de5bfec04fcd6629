"""Control codes, code fences and sentence ends, each read in one way everywhere. Hooks import this."""

_JOINERS = "\u200c\u200d"  # spelling in Persian and Indic scripts, and part of emoji
# No sentence ends inside a code span, brackets or quotes, so those are matched first and passed over.
_SENTENCE_END = r'`[^`]*+`|\([^()]{0,200}+\)|「[^「」]{0,200}+」|"[^"]{0,200}+"|([.!?…।] |[。！？])'
_ABBREVIATION = r"(?:\b(?:e\.g|i\.e|vs|etc|cf|approx|incl|z\.B|bzw)|\.\.|^\d+)$"


def visible(line: str) -> str:
    """One line, with nothing that could steer a terminal or break up a secret unseen."""
    if line.isprintable():
        return line
    first, *rest = line.split("\x1b[")
    line = first + "".join(part.lstrip("0123456789;?")[1:] for part in rest)
    kept = [""]
    for character in line:
        if character.isprintable() or (character in _JOINERS and not kept[-1].isascii()):
            kept.append(character)
        elif character.isspace():
            kept.append(" ")
    return "".join(kept)


def visible_lines(text: str) -> str:
    """Like `visible`, but line ends and tabs stay."""
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(visible, line.split("\t"))) for line in lines)


def fences(lines: list[str]) -> dict[int, int]:
    """For each line that opens a code block, the line that closes it, or `len(lines)` if none does."""
    found: dict[int, int] = {}
    start, fence = 0, ""
    for number, line in enumerate(map(str.strip, lines)):
        if fence:
            if line.startswith(fence) and not line.strip(fence[0]):
                found[start], fence = number, ""
        elif line.startswith(("```", "~~~")):
            rest = line.lstrip(line[0])
            if line[0] == "~" or "`" not in rest:  # else it is a code span
                start, fence = number, line[: len(line) - len(rest)]
                found[start] = len(lines)
    return found


def fenced(lines: list[str]) -> set[int]:
    """The lines of code blocks, fences included. A fence that never closes is only text."""
    closed = ((start, end) for start, end in fences(lines).items() if end < len(lines))
    return {number for start, end in closed for number in range(start, end + 1)}


def sentences(text: str) -> list[str]:
    """Each keeps the space after it, so that they join up again."""
    import re

    abbreviation = re.compile(_ABBREVIATION)
    found, start = [], 0
    for end in re.finditer(_SENTENCE_END, text):
        if end[1] and not (
            end[1] == ". " and abbreviation.search(text, max(0, end.start() - 8), end.start())
        ):
            found.append(text[start : end.end()])
            start = end.end()
    return [*found, text[start:]]
