"""Secrets that a label announces: assignments, headers, options, query parameters and prose."""

import re
from collections.abc import Iterator

from vault_core.redact.pattern import Pattern, Patterns, Span, any_of, offsets, rows
from vault_core.redact.values import Bar, secret_at

_KINDS = {
    kind: frozenset(word.replace("_", " ") for word in words)
    for kind, *words in map(str.split, rows("labels"))
}
_PASSWORD, _SHORT, _OTHER_LANGUAGES, _UNSPACED = (
    _KINDS[kind] for kind in ("password", "short", "abroad", "east")
)
_TOKEN = _KINDS["token"] | _KINDS["token-abroad"]
_ENGLISH = _PASSWORD | _SHORT | _KINDS["token"] | _KINDS["vague"]
_ALL = frozenset().union(*_KINDS.values())
LABEL_CUES = frozenset(re.split("[ -]", word)[0] for word in _ALL)
_LINKS = Patterns("links")
_LABEL = Pattern(f"(?x)({any_of(_ALL)})(?:{_LINKS.sources['label_end']})")


def labelled(text: str, folded: str, cues: set[str]) -> Iterator[Span]:
    done = 0
    for at in sorted({at for cue in cues for at in offsets(folded, cue)}):
        label = _LABEL.regex.match(folded, at)
        if not label or at < done:
            continue
        for start, bar, quoted_bar in _possible_values(text, folded, label):
            span = secret_at(text, start, bar, quoted_bar=quoted_bar)
            if span and not (bar > Bar.WORD and _is_commit(text, label, span)):
                done = span[1]
                yield span
                link = _LINKS.new_value.match(folded, done)
                if link and (new := secret_at(text, link.end(), Bar.MIXED)):
                    yield new


def _is_commit(text: str, label: re.Match[str], span: Span) -> bool:
    """In "Fix the password 3f2a9c1" nothing says that the hash is the password."""
    value = text[span[0] : span[1]]
    if not re.fullmatch(r"(?!abc|123)[0-9a-f]{4,40}", value):
        return False
    between = text[label.end() : span[0]]
    is_beside = bool(between) and not between.strip(" \t\r\n`(—–-")
    return "commit" in between or (is_beside and len(value) < 16)


def _possible_values(text: str, folded: str, label: re.Match[str]) -> Iterator[tuple[int, Bar, Bar]]:
    """Each place where this label's value may start, with the bar for a bare and a quoted value."""
    word, end = label[1], label.end()
    before = folded[max(0, label.start() - 40) : label.start()]
    bar = _bar(text, label, before)
    if bar is None:
        return
    if word in ("sig", "signature") and not text.startswith("=", end):
        return  # Only the signature of a signed URL grants access.
    if link := _LINKS.assign.match(folded, end):
        assigned = _assigned_bar(text, label, before, link, bar)
        yield link.end(), assigned, min(assigned, Bar.WORD) if word in ("salt", "pepper") else assigned
        return
    if _LINKS.sets.search(before) and (link := _LINKS.beside.match(folded, end)):
        yield link.end(), min(bar, Bar.TOKEN), min(bar, Bar.TOKEN)
    loose = max(bar, Bar.MIXED)
    if _LINKS.option.search(before):
        if link := _LINKS.beside.match(folded, end):
            yield link.end(), bar, bar
        return
    if word in ("pass", "pin") and not before.endswith(("_", ".")):
        # As verbs these are everywhere, so only "the pin is 4821" and "user ann pass x1y2" count.
        link = _LINKS.is_english.match(folded, end)
        if not link and "user" in before:
            link = _LINKS.beside.match(folded, end)
        if link:
            yield link.end(), loose, loose
        return
    if link := _LINKS.is_english.match(folded, end):
        yield link.end(), bar, bar
    if link := _LINKS.to.match(folded, end):
        yield link.end(), loose, bar
    for pattern in (_LINKS.argument, _LINKS.cell, _LINKS.of):
        if link := pattern.match(folded, end):
            yield link.end(), loose, loose
    if link := (_LINKS.is_borrowed if word in _ENGLISH else _LINKS.is_abroad).match(folded, end):
        yield link.end(), loose, loose
    if not text.isascii() and (link := _LINKS.is_east.match(folded, end)):
        yield link.end(), bar, bar
    if (bar <= Bar.TOKEN or word == "key") and (link := _LINKS.nearby.match(text, end)):
        yield link.end(), Bar.RANDOM, Bar.RANDOM
    if link := _LINKS.beside.match(folded, end):
        beside = loose if bar <= Bar.MIXED or word == "bearer" else Bar.RANDOM
        yield link.end(), beside, bar if text[label.start() : end].isupper() else beside


def _bar(text: str, label: re.Match[str], before: str) -> Bar | None:
    """What the label alone asks of a value. None when it is only the end of some other word."""
    word = label[1]
    if word in _PASSWORD or word in _UNSPACED:
        return Bar.MIXED if _LINKS.feature.search(before) else Bar.WORD
    if word in _OTHER_LANGUAGES:
        return Bar.MIXED
    if word in ("key", "token") and _LINKS.no_secret.search(before[-16:]):
        return None
    if word in _TOKEN or (word == "key" and _LINKS.secret_key.search(before[-16:])):
        return Bar.TOKEN
    if (
        word == "pat"
        and before.endswith("_")
        and not before.endswith(("hub_", "gh_", "lab_", "ops_", "ado_"))
    ):
        return None  # Short for "pattern".
    is_tail = before[-1:].isalpha() and before[-1].isascii() and not text[label.start()].isupper()
    if word in _SHORT:
        if is_tail:
            return Bar.MIXED if before.endswith("db") else None
        is_assigned = text.startswith("=", label.end())
        is_test_result = word == "pass" and _LINKS.checks.search(before) and not is_assigned
        return None if is_test_result else Bar.MIXED
    return None if is_tail and word != "sessid" else Bar.RANDOM


def _assigned_bar(text: str, label: re.Match[str], before: str, link: re.Match[str], bar: Bar) -> Bar:
    """An assignment is surer than prose, and NAME=value is the surest."""
    word = label[1]
    is_compound = before.endswith(("_", "-", "."))
    if link["scheme"] and word == "authorization":
        return Bar.MIXED
    is_variable = text[label.start() : label.end()].isupper() and (is_compound or link["tight"])
    if is_variable and link["tight"] and (word in _PASSWORD or word in ("pass", "secret")):
        return Bar.LITERAL
    if word in ("pass", "pwd", "secret") and (is_compound or link["tight"] or before.endswith("$")):
        return Bar.WORD
    if is_variable:
        return Bar.WORD if bar <= Bar.TOKEN else Bar.TOKEN
    if word == "secret" or (word == "key" and bar is Bar.TOKEN):
        return Bar.MIXED
    return bar
