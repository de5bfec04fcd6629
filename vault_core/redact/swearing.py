"""Takes swearing and asides out of one line of talk."""

import re
from functools import cache

from vault_core.base import plaintext
from vault_core.redact.pattern import Pattern, Patterns, rows

# Code spans, links and words with a slash, dot or underscore inside are names, not talk.
_NAME = (
    r"``.{1,400}?``|`[^`]*+`|\[\[[^\[\]]*+\]\]"
    r"|(?<!\S)(?=[!-~]{0,200}?(?:/\w|\w/|[^\W_]\\?[._=][^\W_]|\w\(\)))[!-_a-~]++"
)
_UNSPACED = (
    r"他妈的|他媽的|卧槽|傻逼|(?<!\w)妈的"
    r"|(?<![ァ-ヶー])クソ(?![ァ-ヶー])|(?<![ぁ-ん])くそ(?![うくの])|ちくしょう"
)
_GAP = "\uffff"  # Stands where a word was, until the sentence has been mended.
_ASIDES = Patterns("asides")


@cache
def _swearing() -> tuple[re.Pattern[str], list[str]]:
    """The pattern has a group for names, then one for each phrase. The list has what replaces each phrase."""
    phrases = [row.partition(" =>") for row in rows("swearing") if " =>" in row]
    words = [word for row in rows("swearing") if " =>" not in row for word in row.split()]
    either = "|".join([*(f"({phrase})" for phrase, _, _ in phrases), *words])
    pattern = rf"(?i)({_NAME})|(?<![^\W_])(?<!-)(?=\w)(?:{either})(?![^\W_])|{_UNSPACED}"
    return Pattern(pattern).regex, [milder.strip() for _, _, milder in phrases]


def _milder(match: re.Match[str]) -> str:
    if match[1] or re.match(r"-\w+-|-[a-z]*\d", match.string[match.end() : match.end() + 40]):
        return match[0]  # A name, such as that of a branch.
    word = _swearing()[1][match.lastindex - 2] if match.lastindex else ""
    return (word.capitalize() if match[0][0].isupper() else word) or _GAP


def without_swearing(said: str) -> str:
    kept = _swearing()[0].sub(_milder, said)
    if _GAP not in kept:
        return kept
    kept = re.sub(rf"{_GAP}(?:[ ,]{{0,3}}{_GAP})+|{_GAP}-(?=\w)", _GAP, kept)
    kept = re.sub(rf"(\*\*?|_|\"){_GAP}\1|\({_GAP}\)", _GAP, kept)
    # At the start of a sentence, the word's punctuation goes with it, and the next word takes the capital.
    opening = rf"(?:^|(?<=[.!?] )){_GAP}[ ,.!?:;—–、，-]*([a-z](?=[a-z]*(?:[ ,]|[.!?]?$)))?"
    capital = str.upper if said[0].isupper() else str
    kept = re.sub(opening, lambda gap: capital(gap[1] or ""), kept)
    kept = re.sub(rf"\b([Aa])n? {_GAP} (?=[aeio])", r"\1n ", kept)
    kept = re.sub(rf"\b([Aa])n {_GAP} (?=\w)", r"\1 ", kept)
    return re.sub(rf", {_GAP}(?=[,.!?]|$)| {_GAP}(?!\w)|{_GAP} ?", "", kept).strip()


def without_asides(said: str) -> str:
    kept = ""
    for sentence in plaintext.sentences(said):
        if work := _work_in(sentence.rstrip()):
            kept += work + sentence[len(sentence.rstrip()) :]
    return said if kept == said else kept.strip()


def _work_in(sentence: str) -> str:
    if _ASIDES.marked_last.search(sentence[-80:]):
        return ""
    if _ASIDES.by_the_way.match(sentence) and _ASIDES.personal.search(sentence):
        return sentence if _ASIDES.request.search(sentence) else ""
    aside = _ASIDES.marked_first.search(sentence)
    if not aside or sentence.count("`", 0, aside.start()) % 2:
        return sentence
    if aside.start() and aside[0].lower().endswith("unrelated") and sentence[aside.end()] != ":":
        return sentence  # "Two tests fail, unrelated, so I left them."
    work = sentence[: aside.start()].rstrip(" ,;:(—–-")
    if sentence[aside.start() - 1 : aside.start()] == "(":
        return work + sentence[aside.end() :].partition(")")[2]
    return work + "." if len(work.split()) > 1 else ""
