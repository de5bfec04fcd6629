"""What someone typed, as terms to look for. None of it reaches SQLite as syntax."""

import unicodedata
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from vault_features.search import periods, words
from vault_features.search.periods import Period
from vault_features.search.stems import stem

_MAX_CHARS, _MAX_TERMS = 2000, 48
_GRAMMAR = """
    a about again all also am an and any anything are aren as at be because been being but by can could d
    did didn do does doesn doing don each ever every for from had has have he her here him his how i if in
    into is isn it its just ll m me my no not of on onto or our re s she should so some something t than
    that the their them then there these they this those to us ve very was wasn we were what when where
    whether which while who whom whose why will with would you your
"""
# Words for the act of asking. They count for little beside a subject.
_ASKING = """
    ago back change choose decide discuss done earlier end find get go happen instead know last make mention
    note pick please previously reason recall remember remind said say session settle show talk tell thing
    time try up use work
"""
_CUES = {
    "decisions": "why decide choose pick reason settle instead rather agree",
    "dead_ends": "try fail abandon dead attempt revert wrong",
    "blockers": "block blocker stuck wait",
    "next_steps": "next todo remain plan",
}
_STOP = frozenset(_GRAMMAR.split())
_WEAK = frozenset(map(stem, _ASKING.split()))


@dataclass(frozen=True)
class Term:
    match: str  # an FTS5 expression
    tokens: tuple[str, ...]  # what to highlight
    weight: float = 1
    finds: bool = True  # otherwise it only adds to the score of a note that another term found
    prefix: str = ""  # the start of longer words that could mean the same


@dataclass
class Query:
    terms: list[Term]
    pairs: list[tuple[str, str]]  # tokens that stood side by side
    periods: list[Period]
    sections: list[str]  # where this kind of question is answered
    only_period: bool  # as in "what did we do last week"


def quoted(*tokens: str) -> str:
    return '"' + " ".join(tokens).replace('"', '""') + '"'


def _token(token: str, weight: float = 1, *, finds: bool = True) -> Term:
    return Term(quoted(token), (token,), weight, finds)


def _terms(text: str, script: str | None) -> list[Term]:
    parts, whole, _ = words.word(text, script)
    if script and not whole:
        return [Term(f"{quoted(*parts)}*", (f"{parts[0]}*",), 0.5)] if script != "hiragana" else []
    if script == "hiragana":  # mostly grammar
        return [Term(quoted(*parts), parts, 0.2, finds=False)]
    if script and script != "katakana":
        return [_token(part, 0.8) for part in parts]
    if script:  # a loan word, or several run together
        halves = [parts[start : start + 2] for start in range(len(parts) - 1)] if len(parts) > 4 else []
        return [Term(quoted(*parts), parts), *(Term(quoted(*half), half, 1 / len(halves)) for half in halves)]
    if whole:
        near = f"NEAR({' '.join(map(quoted, parts))}, {len(parts)})"
        match = f"{quoted(*parts) if parts[-1].isdigit() else near} OR {quoted(whole)}"
        return [Term(match, (*parts, whole)), *(_token(part, 0.3, finds=False) for part in parts)]
    if not parts or parts[0] in _WEAK:
        return [_token(part, 0.3, finds=False) for part in parts]
    is_word = len(parts[0]) >= 4 and parts[0].isalpha()
    return [replace(_token(parts[0]), prefix=parts[0] if is_word else "")]


def _read(text: str) -> tuple[list[Term], list[tuple[str, str]]]:
    found = [match for match in words.find(text) if match[0].lower() not in _STOP]
    terms = [term for match in found for term in _terms(match[0], match.lastgroup)]
    for first, second in pairwise(found):  # "web socket" finds "websocket"
        joined = first[0] + second[0]
        if second.start() - first.end() == 1 and joined.isascii() and joined.isalnum():
            token = stem(joined.lower())
            terms.append(_token(token, 0.5, finds=token not in _WEAK))
    parts = [
        part
        for match in found
        if match.lastgroup != "hiragana"
        for part in words.word(match[0], match.lastgroup).parts
    ]
    return terms, list(dict.fromkeys(pairwise(parts[:_MAX_TERMS])))


def _has_subject(text: str) -> bool:
    found = (match for match in words.find(text) if match[0].lower() not in _STOP)
    return any(term.finds for match in found for term in _terms(match[0], match.lastgroup))


def parse(text: str, today: date) -> Query:
    text = unicodedata.normalize("NFKC", text[:_MAX_CHARS])
    named, rest = periods.named(text, today)
    said = set(words.tokens(text).split())
    sections = [key for key, cues in _CUES.items() if said.intersection(map(stem, cues.split()))]
    if has_subject := _has_subject(rest):
        terms, pairs = _read(rest)
        if named:  # a note may also speak of that date
            terms += [replace(term, weight=0.3, finds=False) for term in _read(text)[0]]
    else:
        terms, pairs = _read(text)
        terms = [replace(term, finds=True) for term in terms or map(_token, sorted(said))]
        terms += [Term(quoted(words.section_token(key)), ()) for key in sections]
    strongest: dict[str, Term] = {}
    for term in sorted(terms, key=lambda term: (not term.finds, -term.weight)):
        strongest.setdefault(term.match, term)
    return Query(
        list(strongest.values())[:_MAX_TERMS], pairs, named, sections, bool(named) and not has_subject
    )
