"""Private keys: whole, cut at either end, quoted line by line, or with escaped line ends."""

from collections.abc import Iterator

from vault_core.redact.pattern import Pattern, Span

_KIND = r"[A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{3,5}"
_BEGIN = Pattern(rf"-{{3,5}} ?BEGIN {_KIND}|Private-Lines: \d+")
_END = Pattern(rf"-{{3,5}} ?END {_KIND}")
_BREAK = Pattern(r"(?:\\{1,4}[nr]|\d{1,5}[→\t]|[\"'`,>#*|\\]|\+(?=\s)|-(?!-)|\s++){0,24}")
_HEADER = Pattern(r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}?(?=[\n\\]| [\w+/]{40}| DEK)")
_LINE = Pattern(r"[A-Za-z0-9+/=]+")
# Read backwards from the last line.
_HEADLESS = Pattern(
    r"(?:\s|[nr]\\){0,8}[\w+/=]{1,80}+(?:(?:\s|[nr]\\){1,16}[\w+/=]{40,80}(?=\s|[nr]\\|\W|$))*"
)
_FULL_LINE = 16


def private_keys(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return
    done = 0
    for begin in _BEGIN.regex.finditer(text):
        if begin.start() >= done and (end := _body_end(text, begin.end())):
            done = end
            yield begin.start(), end
    done = 0
    for last in _END.regex.finditer(text):
        body = _HEADLESS.regex.match(text[done : last.start()][::-1])
        if body and body.end() >= 40:
            yield last.start() - body.end(), last.end()
        done = last.end()


def _body_end(text: str, at: int) -> int | None:
    """Where the key ends. None if the first line is only mentioned, with no key after it."""
    end = None
    short_lines = 0
    while short_lines <= 2:
        gap = _BREAK.regex.match(text, at)
        at = gap.end() if gap else at
        if last := _END.regex.match(text, at):
            return last.end() if end else None
        if header := _HEADER.regex.match(text, at):
            at = header.end()
            continue
        line = _LINE.regex.match(text, at)
        if not line:
            break
        at = line.end()
        if len(line[0]) >= _FULL_LINE or line[0].startswith(("MII", "MHc", "MIG", "MC4", "b3Bl")):
            end, short_lines = at, 0
            continue
        # The last line is short, and so is a checksum, but so are the words after a key that was cut.
        if end and not short_lines and not (line[0].isalpha() and line[0][1:].islower()) and len(line[0]) > 3:
            end = at
        short_lines += 1
    return end
