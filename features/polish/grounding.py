"""Finds the paths, hashes, numbers and code names of a sentence that its source does not have."""

import re
import unicodedata
from collections.abc import Iterator

_CODE_SPAN = re.compile(r"`([^`]+)`")
# ASCII only, as a name stands in Chinese or Japanese text with no space around it.
_WORD = re.compile(r"[\w.~/-]+", re.ASCII)
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,64}", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[A-Za-z]\w*$")
_PATH_START = re.compile(r"(?:\.{0,2}|~|\.\w+|src|lib|pkg|cmd)/\w")
# snake_case, camelCase, a --flag, a .dotfile or a dotted.name, but not "e.g".
_CODE_NAME = re.compile(r"\w_\w|[a-z][A-Z]|^--\w|^\.[A-Za-z]|\w\w\.[A-Za-z]|\w\.[A-Za-z]{2}")
_ORDINARY_NAMES = {"github", "gitlab", "javascript", "typescript", "macos", "ios", "postgresql", "mysql"}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*", re.ASCII)
_THOUSANDS = re.compile(r"(?<=\d)(?<!\b0)[,._ ](?=\d{3}(?!\d))")
_NUMBER_WORDS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
)  # fmt: skip


def unsupported(sentence: str, source: str) -> list[str]:
    sentence = unicodedata.normalize("NFKC", sentence)
    source = unicodedata.normalize("NFKC", source).lower()
    source += "\n" + source.replace("\\", "")  # markdown and patterns escape names: docs\.go
    names = [name for name in _names(sentence) if not _has_name(source, name.lower())]
    known = _numbers(source)
    prose = _WORD.sub(lambda word: "" if _HASH.fullmatch(word[0].rstrip(".")) else word[0], sentence)
    numbers = [found for found in _NUMBER.findall(prose) if _plain_number(found) not in known]
    return list(dict.fromkeys(names + numbers))


def _names(sentence: str) -> Iterator[str]:
    # Word by word, as `total()` and `cart.total(items)` are fair ways to name the same thing.
    for span in _CODE_SPAN.findall(sentence):
        yield from (word for word in _words(span) if not _NUMBER.fullmatch(word))
    for word in _words(_CODE_SPAN.sub(" ", sentence)):
        if _is_path(word):
            yield word
            continue
        # Prose joins words too: "commit/push", "a `Cart`-like", "GitHub-hosted".
        is_whole = word.startswith("--") or _EXTENSION.search(word)
        for part in re.split("/" if is_whole else "[/-]", word):
            if _HASH.fullmatch(part) or (_CODE_NAME.search(part) and part.lower() not in _ORDINARY_NAMES):
                yield part


def _words(text: str) -> list[str]:
    words = (word.rstrip("./-").removeprefix("./") for word in _WORD.findall(text.replace("...", " ")))
    return [word for word in words if any(map(str.isalnum, word))]


def _is_path(word: str) -> bool:
    *folders, last = word.split("/")
    if _PATH_START.match(word):
        return True
    # "cart.py/tax.py" is two files.
    return bool(folders and _EXTENSION.search(last)) and not any(map(_EXTENSION.search, folders))


def _has_name(source: str, name: str) -> bool:
    """As a whole name, or as the end of a path. A hash may be shortened."""
    if not name.startswith("--"):
        name = name.lstrip("-")  # what is left of "`Cart`-like"
    before = r"(?<![a-z0-9_])" if name[0].isalnum() else ""
    after = "" if _HASH.fullmatch(name) else r"(?![a-z0-9_])"
    return bool(re.search(before + re.escape(name) + after, source))


def _plain_number(number: str) -> str:
    return _THOUSANDS.sub("", number).replace(",", ".").lstrip("0")


def _numbers(source: str) -> set[str]:
    """Each number in the forms that a writer may give it: 3.11.2 is also 3.11, and "two" is 2."""
    found = {str(value) for value, word in enumerate(_NUMBER_WORDS) if re.search(rf"\b{word}\b", source)}
    for number in _NUMBER.findall(f"{source} {_THOUSANDS.sub('', source)}"):
        found.update([number, number.rpartition(".")[0] or number, *_THOUSANDS.sub("", number).split(",")])
    return set(map(_plain_number, found))
