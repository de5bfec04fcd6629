"""Finds the phrases in a sentence, and compares sentences by the terms that they share."""

import re
from functools import cache, lru_cache

from vault_core.draft import phrases

_WORD = re.compile(r"\w+(?:'\w+)?")
_CODE = re.compile(r"`[^`]*`")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_HIRAGANA = re.compile("[\u3040-\u309f]+")
_ASSENT = frozenset(phrases.ASSENT.split())
_STOP_WORDS = frozenset(phrases.STOP_WORDS.split())

_ENGLISH = frozenset(
    {"the", "and", "with", "this", "that", "now", "are", "it", "to", "for", "from", "you", "added", "fixed"}
)

Table = list[tuple[str, str]]


@cache
def _tables() -> tuple[dict[str, Table], Table]:
    """Spaced phrases by their longest word, so that a sentence meets only those that it might hold."""
    spaced: dict[str, Table] = {}
    unspaced: Table = []
    for cue, listed in phrases.PHRASES.items():
        for words in (phrase.split() for phrase in listed.split(",")):
            phrase = " ".join(words)
            if _UNSPACED.match(phrase):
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
    found = words(_CODE.sub("code", text) if "`" in text else text)
    line = f"^ {' '.join(found)} "
    if is_unspaced(text) and len(_UNSPACED.sub("", text)) < len(text) * 0.85:
        return {cue for phrase, cue in unspaced if phrase in text}  # any English in it is quoted
    return {cue for word in spaced.keys() & found for form, cue in spaced[word] if form in line}


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))


def is_english(text: str) -> bool:
    """Where the phrase lists are thin, the lack of a cue means nothing."""
    found = words(text[:600])
    return not is_unspaced(text[:600]) and (
        len(found) < 8 or len(_ENGLISH.intersection(found)) > len(found) // 40
    )


def length(text: str) -> int:
    """In words, or what amounts to them in a script without spaces."""
    if not is_unspaced(text):
        return text.count(" ") + 1 if text else 0
    return len(_UNSPACED.sub(" ", text).split()) + sum(map(len, _UNSPACED.findall(text))) // 2


def is_assent(text: str) -> bool:
    if len(text) > 80:
        return False
    if is_unspaced(text):
        for phrase in phrases.ASSENT_UNSPACED.split():
            text = text.replace(phrase, " ")
    return all(word in _ASSENT or word.isdigit() for word in words(text))


@lru_cache(maxsize=2048)
def terms(text: str) -> frozenset[str]:
    """What a text is about: its words without their endings, or pairs of characters."""
    found: set[str] = set()
    if is_unspaced(text):
        for run in _UNSPACED.findall(_HIRAGANA.sub(" ", text)):
            found.update(run[index : index + 2] for index in range(len(run) - 1))
        text = _UNSPACED.sub(" ", text)
    kept = (word for word in words(text) if (len(word) > 2 or word.isdigit()) and word not in _STOP_WORDS)
    return frozenset(found) | {
        word.removesuffix("ing").removesuffix("ed").rstrip("se")[:12] or word for word in kept
    }


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    """How much of `part` is in `whole`."""
    return len(part & whole) / len(part) if part else 0.0


@lru_cache(maxsize=256)
def of_heading(heading: str) -> frozenset[str]:
    """Every item of a list asks about the same heading."""
    return frozenset(of(heading))
