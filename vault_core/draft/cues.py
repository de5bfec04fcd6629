"""Finds the phrases in a sentence, and compares sentences by the terms that they share."""

import re
from functools import cache, lru_cache

from vault_core.draft import phrases, translations

_WORD = re.compile(r"\w+(?:'\w+)?")
_NOT_THAT = re.compile(r", not (?!if |when |just |only |yet |\w+ed\b)")  # "in cents, not floats"
_CODE = re.compile(r"`[^`]*`")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_ENDINGS = re.compile("[\u3040-\u309f]+|[했됐]?습니다|[합됩입]니다")
_ASSENT = frozenset(f"{phrases.ASSENT} {translations.ASSENT}".split())
_FOREIGN = frozenset(translations.STOP_WORDS.split())
_STOP_WORDS = _FOREIGN.union(phrases.STOP_WORDS.split())

_ENGLISH = frozenset(
    {"the", "and", "with", "this", "that", "now", "are", "it", "to", "for", "from", "you", "added", "fixed"}
)

Table = list[tuple[str, str]]


@cache
def _tables() -> tuple[dict[str, Table], Table]:
    """Spaced phrases by their longest word, so that a sentence meets only those that it might hold."""
    spaced: dict[str, Table] = {}
    unspaced: Table = []
    for cue, listed in (row for table in (phrases.PHRASES, *translations.LANGUAGES) for row in table.items()):
        for words in (phrase.split() for phrase in listed.split(",")):
            phrase = " ".join(words)
            if _UNSPACED.search(phrase):
                unspaced.append((phrase, cue))
            else:
                form = f"^ {phrase[1:]} " if phrase[0] == "^" else f" {phrase} "
                spaced.setdefault(max(form[1:].split(), key=len), []).append((form, cue))
    return spaced, unspaced


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def of(text: str) -> set[str]:
    """The names of the phrase lists that the text draws on, outside its code spans."""
    spaced, unspaced = _tables()
    text = _CODE.sub("code", text) if "`" in text else text
    if is_unspaced(text) and len(_UNSPACED.sub("", text)) < len(text) * 0.85:
        line = f"^{text}"
        return {cue for phrase, cue in unspaced if phrase in line}  # any English in it is quoted
    found = words(text)
    line = f"^ {' '.join(found)} "
    hints = {cue for word in spaced.keys() & found for form, cue in spaced[word] if form in line}
    return hints | {"contrast"} if _NOT_THAT.search(text) else hints


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))


def is_english(text: str) -> bool:
    """Where the phrase lists are thin, the lack of a cue means nothing."""
    found = words(text[:600])
    english = len(_ENGLISH.intersection(found))
    foreign = sum(word in _FOREIGN or not word.isascii() for word in set(found))
    return english >= foreign and english >= (len(found) >= 8) + (len(found) >= 40)


def length(text: str) -> int:
    """In words, or what amounts to them in a script without spaces."""
    if not is_unspaced(text):
        return text.count(" ") + 1 if text else 0
    return len(_UNSPACED.sub(" ", text).split()) + sum(map(len, _UNSPACED.findall(text))) // 2


def is_assent(text: str) -> bool:
    if len(text) > 80:
        return False
    if is_unspaced(text):
        for phrase in translations.ASSENT_UNSPACED.split():
            text = text.replace(phrase, " ")
    return all(word in _ASSENT or word.isdigit() for word in words(text))


@lru_cache(maxsize=2048)
def terms(text: str) -> frozenset[str]:
    """What a text is about: its words without their endings, or pairs of characters."""
    found: set[str] = set()
    if is_unspaced(text):
        for run in _UNSPACED.findall(_ENDINGS.sub(" ", text)):
            found.update(run[index : index + 2] for index in range(len(run) - 1))
        text = _UNSPACED.sub(" ", text)
    kept = (word for word in words(text) if (len(word) > 2 or word.isdigit()) and word not in _STOP_WORDS)
    return frozenset(found).union(map(_stem, kept))


def _stem(word: str) -> str:
    if not word.isascii():
        return word[:6]
    return word.removesuffix("ing").removesuffix("ed").rstrip("se")[:12] or word


def specifics(text: str) -> frozenset[str]:
    """The terms that tell this work from any other. "All 12 issues are fixed" has none."""
    for word in translations.VAGUE_UNSPACED.split() if is_unspaced(text) else ():
        text = text.replace(word, " ")
    found = terms(text) - terms(phrases.VAGUE)
    return frozenset(term for term in found if not term.isdigit() or f"#{term}" in text)


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    """How much of `part` is in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


@lru_cache(maxsize=256)
def of_heading(heading: str) -> frozenset[str]:
    """Every item of a list asks about the same heading."""
    return frozenset(of(heading))
