"""Secrets that a label announces: assignments, headers, options, query parameters and prose."""

import re
from collections.abc import Iterator

from vault_core.redact.pattern import Pattern, Span, any_of, offsets, rows
from vault_core.redact.values import Bar, secret_at

_KINDS = {
    kind: frozenset(word.replace("_", " ") for word in words)
    for kind, *words in map(str.split, rows("labels"))
}
_PASSWORD, _SHORT, _ABROAD, _EAST = (_KINDS[kind] for kind in ("password", "short", "abroad", "east"))
_TOKEN = _KINDS["token"] | _KINDS["token-abroad"]
_ENGLISH = _PASSWORD | _SHORT | _KINDS["token"] | _KINDS["vague"]
_ALL = frozenset().union(*_KINDS.values())
LABEL_CUES = frozenset(re.split("[ -]", word)[0] for word in _ALL)
_SUFFIX = (
    r"\\?[_-]?(?:value|data|string|material|bytes|json|pem|base64|base|hex|b64|wo"
    r"|prod|production|dev|staging|test|live|old|new|confirmation|\d\d?)"
)
_LABEL = Pattern(rf"({any_of(_ALL)})(?:(?<=[^\0-\x7f])|(?:{_SUFFIX})?(?![a-z0-9_]))")

_SECRET_KEY = Pattern(
    r"(?:api|access|secret|private|signing|encryption|master|license|licence|auth|account|subscription"
    r"|service|client|app|admin|hmac|deploy|consumer|role|shared|session|functions|stream"
    r"|priv|preshared)\\?[ _.-]?$"
)
_NO_SECRET = Pattern(
    r"(?:public|pub|publishable|cache|foreign|sort|partition|idempotency|object|page|continuation)\\?[ _.-]?$"
)
_FEATURE = Pattern(r"(?:reset|forgot|forgotten|change|update|show|hide|confirm|invalid|wrong|enter)\s+$")
_CHECKS = Pattern(
    r"(?<![a-z])(?:---|tests?|checks?|specs?|all|they|ci|builds?|now|still"
    r"|final|first|second|third|\d)\s+$"
)
_SETS = Pattern(r"(?:setx|setenv|set(?: -\w{1,8}){1,3}) \w*$")
_OPTION = Pattern(r"(?<![\w.\\-])-(?:[\w.\\-]*-)?$")

_CLOSE = r"(?:\\?[\"'`*\]]){0,4}"
_OPEN = r"(?:```\w{0,12}\s++|\*\*|\\\*\\\*|`|[brf](?=[\"']))?"
# The label names a block, as in Terraform, JSON or CloudFormation, and the value is inside it.
_DEFAULT = r"""(?: \s*+[:=]?\s*+\{(?:[^{}]|\{[^{}]{0,300}+\}){0,400}?
      (?<![\w.])(?=[a-z]+["']?\s*+[:=]\s*+["'<])
    | :?(?:\r?\n[ ]++(?:type|description|noecho|sensitive)\s*+[:=][^\n]{1,200}+){0,4}\r?\n[ ]++ )
    (?:default|defaultvalue|value)["']?\s*+[:=]"""
_ASSIGN = Pattern(
    rf"""(?x){_CLOSE}(?:\s*+\([^()]{{1,30}}\){_CLOSE})?
    (?: (?::\s*+&?|[ ])(?:str|string|secretstr)\s*+= | {_DEFAULT}
      | (?P<tight>=(?![=>\s])|:-) | \s++[?:]?=(?![=>])
      | \s*+(?:[=!]==?|=>|:=|[：＝]|:(?!:)) | >(?=[^<\s]{{1,200}}</)
      | ,?\s++[\"']?value[\"']?\s*+[:=] | [ ]--?value(?=[ ]) )
    (?:\*\*(?=\s)|\\\*\\\*(?=\s))?\s*+(?:[|>]-?\s++|<<-?[a-z]{{2,12}}\s++)?{_OPEN}
    (?P<scheme>[\"']?(?:bearer|basic|token|bot|apikey|api-key|negotiate|ntlm|ssws)\s++)?"""
)
_ARGUMENT = Pattern(r"(?:[\"']\]?\)?\s*+(?:,|\|\||\?\?|or)|\s*+(?:\|\||\?\?)|\()\s*+(?=[\"'])")
_CELL = Pattern(rf"{_CLOSE}(?:\s*+(?:\||->|→|—|–)|[ \t]++-(?=\s))\s*+{_OPEN}")
# One more word of the same paragraph.
_GAP = r"(?:(?![ \r]?\n\r?\n)\s++[^\s.,;:!?]{1,30}+(?:\.\w{1,30}+){0,3})"
_ADVERB = r"(?:\s++(?:now|still|just|actually|currently|simply|always|literally|probably)){0,2}"
_IS = Pattern(
    rf"""(?x){_CLOSE}
    (?:\s++(?:for|of|on|to|in|at|i|we|you|that){_GAP}{{1,6}}?|,{_GAP}{{1,4}},)?{_ADVERB}
    (?: ['’]s | ,?\s++it['’]s
      | \s++(?P<change>(?:(?:is|was|has\s++been|got)\s++)?(?:(?:re)?set|changed|updated|rotated)\s++to)
      | (?:,?\s++(?:which|it))?\s++(?:is|was|(?:will|should|must|would)\s++be|becomes|remains|equals) )
    {_ADVERB}:?\s++{_OPEN}"""
)
_TO = Pattern(
    rf"{_CLOSE}(?:\s++(?:for|of|on|from){_GAP}{{1,6}}?)?(?:\s++(?:back\s++)?(?:to|as)|(?<!d):|\s*:)\s++{_OPEN}"
)
_OF = Pattern(rf"\s++(?:of|from)\s++{_OPEN}")
_VERB = r"ist|lautet|est|c['’]est|es|era|é|è|är|adalah|là|это|будет|هي|הוא|είναι"
_NOW = r"(?:\s++(?:jetzt|ahora|maintenant|agora))?:?"
_IS_BORROWED = Pattern(rf"{_CLOSE}{_GAP}{{0,5}}?\s++(?:{_VERB}){_NOW}\s++{_OPEN}")
_IS_ABROAD = Pattern(rf"{_CLOSE}{_GAP}{{0,6}}?(?:\s++(?:{_VERB}|is|er|on|to|je|[—–]){_NOW}|\s*+:)\s++{_OPEN}")
_IS_EAST = Pattern(
    rf"""(?x){_CLOSE}\s*+(?:[（(][^()（）]{{1,20}}[)）])?
    (?:[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]{{0,6}}?(?:[はがをも是为為成는은가이를을]|って|です)|คือ)
    \s*+[、，:：]?\s*+{_OPEN}"""
)
_BESIDE = Pattern(
    rf"[`*]{{0,3}}\s++(?![\w\\-]{{1,40}}=(?!=)(?<!\S{{24}}))(?:now\s++)?\(?{_OPEN}|(?<=[^\0-\x7f]){_OPEN}"
)
_NEARBY = Pattern(
    rf"{_CLOSE},?(?:\s++(?!-\s)[^\s.!?]{{1,30}}+){{1,6}}?\s++[\"'`]?"
    r"(?=[^\s/]{0,40}[A-Z])(?=[^\s/]{0,40}[a-z])(?=[A-Za-z0-9]{20})"
)
_NEW_VALUE = Pattern(
    rf"{_CLOSE}[,;.]?\s++(?:(?:but|and)\s++)?(?:now\s++it(?:['’]s|\s++is)|(?:it['’]s|it\s++is|is)\s++now"
    rf"|the\s++new\s++one\s++is)\s++{_OPEN}"
)


def labelled(text: str, folded: str, cues: set[str]) -> Iterator[Span]:
    done = 0
    for at in sorted({at for cue in cues for at in offsets(folded, cue)}):
        label = _LABEL.regex.match(folded, at)
        if not label or at < done:
            continue
        for start, bar, quoted_bar in _readings(text, folded, label):
            span = secret_at(text, start, bar, quoted_bar=quoted_bar)
            if span and not (bar > Bar.WORD and _is_commit(text, label, span)):
                done = span[1]
                yield span
                link = _NEW_VALUE.regex.match(folded, done)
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


def _readings(text: str, folded: str, label: re.Match[str]) -> Iterator[tuple[int, Bar, Bar]]:
    """Each place where this label's value may start, with the bar for a bare and a quoted value."""
    word, end = label[1], label.end()
    before = folded[max(0, label.start() - 40) : label.start()]
    bar = _bar(text, label, before)
    if bar is None:
        return
    if word in ("sig", "signature") and not text.startswith("=", end):
        return  # Only the signature of a signed URL grants access.
    if link := _ASSIGN.regex.match(folded, end):
        assigned = _assigned_bar(text, label, before, link, bar)
        yield (
            link.end(),
            assigned,
            min(assigned, Bar.WORD) if word in ("salt", "pepper") else assigned,
        )
        return
    if _SETS.regex.search(before) and (link := _BESIDE.regex.match(folded, end)):
        yield link.end(), min(bar, Bar.TOKEN), min(bar, Bar.TOKEN)
    loose = max(bar, Bar.MIXED)
    if _OPTION.regex.search(before):
        if link := _BESIDE.regex.match(folded, end):
            yield link.end(), bar, bar
        return
    if word in ("pass", "pin") and not before.endswith(("_", ".")):
        # As verbs these are everywhere, so only "the pin is 4821" and "user ann pass x1y2" count.
        link = _IS.regex.match(folded, end)
        if not link and "user" in before:
            link = _BESIDE.regex.match(folded, end)
        if link:
            yield link.end(), loose, loose
        return
    if link := _IS.regex.match(folded, end):
        yield link.end(), bar, bar
    if link := _TO.regex.match(folded, end):
        yield link.end(), loose, bar
    for pattern in (_ARGUMENT, _CELL, _OF):
        if link := pattern.regex.match(folded, end):
            yield link.end(), loose, loose
    if link := (_IS_BORROWED if word in _ENGLISH else _IS_ABROAD).regex.match(folded, end):
        yield link.end(), loose, loose
    if not text.isascii() and (link := _IS_EAST.regex.match(folded, end)):
        yield link.end(), bar, bar
    if (bar <= Bar.TOKEN or word == "key") and (link := _NEARBY.regex.match(text, end)):
        yield link.end(), Bar.RANDOM, Bar.RANDOM
    if link := _BESIDE.regex.match(folded, end):
        beside = loose if bar <= Bar.MIXED or word == "bearer" else Bar.RANDOM
        yield link.end(), beside, bar if text[label.start() : end].isupper() else beside


def _bar(text: str, label: re.Match[str], before: str) -> Bar | None:
    """What the label alone asks of a value. None when it is only the end of some other word."""
    word = label[1]
    if word in _PASSWORD or word in _EAST:
        return Bar.MIXED if _FEATURE.regex.search(before) else Bar.WORD
    if word in _ABROAD:
        return Bar.MIXED
    if word in ("key", "token") and _NO_SECRET.regex.search(before[-16:]):
        return None
    if word in _TOKEN or (word == "key" and _SECRET_KEY.regex.search(before[-16:])):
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
        return (
            None
            if word == "pass" and _CHECKS.regex.search(before) and text[label.end() : label.end() + 1] != "="
            else Bar.MIXED
        )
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
