"""Tokens that give themselves away by their shape, with no label. The shapes are in data/vendors.txt."""

from collections.abc import Iterator

from vault_core.redact.pattern import Pattern, Span, any_of, rows
from vault_core.redact.values import Bar, is_secret

_SHAPES = [
    (kind, sign, Pattern(f"(?a){source}"))
    for kind, signs, source in map(str.split, rows("vendors"))
    for sign in signs.split(",")
]
_INSIDE = [(sign, shape) for kind, sign, shape in _SHAPES if kind == "inside"]
_PREFIXED: dict[str, list[tuple[str, Pattern, bool]]] = {}
for _kind, _prefix, _rest in _SHAPES:
    if _kind != "inside":
        _PREFIXED.setdefault(_prefix[:2], []).append((_prefix, _rest, _kind == "sure"))
_PREFIX = Pattern(any_of(sign for kind, sign, _ in _SHAPES if kind != "inside"))

_MASK = bytes(ord("x" if chr(byte).isalnum() or chr(byte) in "_.+/=:~$%-" else " ") for byte in range(256))
_SHORTEST = b"x" * 18
_TAIL = Pattern("[A-Za-z0-9_-]*")
_AWS_SECRET = Pattern(r"(?s).{1,60}?(?<![\w+/])([A-Za-z0-9+/]{40,})")
_LONGEST_MISS = 4096


def vendor_tokens(text: str) -> Iterator[Span]:
    # One byte for each character: runs long enough to be a token are then found by a plain search.
    mask = text.encode("ascii", "replace").translate(_MASK) + b" "
    stop = 0
    while (at := mask.find(_SHORTEST, stop)) >= 0:
        stop = mask.index(b" ", at)
        yield from _prefixed(text, at, stop)
        if stop - at >= 35:
            run = text[at:stop]
            for sign, shape in _INSIDE:
                if sign in run:
                    yield from (match.span() for match in shape.regex.finditer(text, at, stop))


def _prefixed(text: str, at: int, stop: int) -> Iterator[Span]:
    while found := _PREFIX.regex.search(text, at, stop):
        start = found.start()
        end = _token_end(text, start, stop) if _starts_word(text, start, found[0]) else None
        at = end or start + 1
        if end:
            yield start, end
            secret = _AWS_SECRET.regex.match(text, end) if found[0] in ("AKIA", "ASIA") else None
            if secret and not secret[1].islower() and is_secret(secret[1], Bar.RANDOM):
                yield secret.span(1)


def _starts_word(text: str, start: int, prefix: str) -> bool:
    before = text[max(0, start - 3) : start]
    if not (before[-1:].isalnum() and before[-1].isascii()):
        return True
    is_escape = before[-2:-1] == "\\" or before[:1] == "%"
    return is_escape or prefix.startswith(("ghp_", "github_", "sk-ant-", "sk-proj-", "xox", "glpat-"))


def _token_end(text: str, start: int, stop: int) -> int | None:
    for prefix, rest, is_sure in _PREFIXED[text[start : start + 2]]:
        if not text.startswith(prefix, start):
            continue
        at = start + len(prefix)
        # Judged on a bounded piece, so that a miss cannot be scanned again from every prefix in it.
        match = rest.regex.match(text, at, min(stop, at + _LONGEST_MISS))
        if match and (is_sure or is_secret(match[0][:64], Bar.RANDOM)):
            whole = rest.regex.match(text, at, stop) or match
            return (_TAIL.regex.match(text, whole.end()) or whole).end()
    return None
