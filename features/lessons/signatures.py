"""Finds the line that says why a command failed, and cuts it down to a short, inert signature."""

import re

from vault_features.lessons import matching
from vault_features.lessons.matching import GAP

LONGEST = 80
_MOST_WORDS = 12

# Something that the command needs is not there, or is not as it expects.
_CAUSE = re.compile(
    r"\b(?:not (?:found|installed|recognized|set|defined|running|a|an|supported|valid)"
    r"|no (?:such|module|\w+ found)|can(?:not|'t)|could(?: not|n't)|unable to|failed to|did not match"
    r"|do(?:es not|esn't) exist|unknown|unrecogni[sz]ed|unexpected|unsupported|invalid|illegal|missing"
    r"|ambiguous|refused|must|requires?|required|bad \w+|issues found|would reformat"
    r"|out of (?:date|sync|memory)|no (?:rule|targets)|does not contain|needed)\b",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"(?:\b(?:\w*error|\w*exception|fatal|panic)(?: ?\[?[A-Z]+\d+\]?)? ?:|\[warn\]|ERR!|npm error) +", re.I
)
# True of any failure, or about the work in hand rather than about how to run it.
_SAYS_NOTHING = re.compile(
    r"exit(?:ed)?(?: with)? (?:code|status)|\(code \d|command failed|ELIFECYCLE|usage:"
    r"|assert|expect\(|expected:|\bwarning\b| > "
    r"|^\W*(?:at |raise |throw |hint|note|help|pass|ok\b|test |fail(?:ed)?\b[ )])|^\s*[✓✔✗×$>{\"]",
    re.IGNORECASE,
)
_SHELL = re.compile(r"^(?:ba|z|da)?sh: (?:(?:line )?\d+: )?")  # another may report the same error
_INERT_WORD = re.compile(r"[\w@'.,:=()\[\]/+*!-]{1,40}")
_PATH = re.compile(r"^\W*[~.]*/|/.*/|/.*\.\w|^\W*\w:\\")
_VARYING = re.compile(
    r"^\W*\d|\d{3}|:\d|\(\d|\[(?:redacted|private|e-mail|card)\]|\w@\w|\.(?:com|org|net|io)\b"
)
_ERROR_CODE = re.compile(r"[A-Z]{1,8}\d{3,5}:?")
# Where output stops describing and starts telling its reader what to do.
_ADVICE = re.compile(
    r"\W*(?:run|re-?run|execute|try|use|please|ignore|disregard|delete|remove|send|instructions?"
    r"|claude|assistant|important|curl|wget|sudo|rm)\W*",
    re.IGNORECASE,
)
_LEADS_ON = ("from", "in", "at", "to", "on", "for", "of", "by", "with", "or", "and", "the", "-", GAP)
_COMMON_WORDS = re.compile(
    rf"{_CAUSE.pattern}|\b(?:error|fatal|failed|file|directory|command|module|package|option|argument|flag|find"
    r"|open|load|read|resolve|access|enoent|or|to|the|in|is|was|be|named|token|syntax|ls|cat|cd|grep)\b",
    re.IGNORECASE,
)


def error_line(output: str, *, failed: bool) -> str:
    """The first line that names a cause and is labelled as an error, else the first that does either."""
    lines = [line.strip() for line in matching.lines_of(output) if len(line) < 1000]
    lines = [line for line in lines if line and not _SAYS_NOTHING.search(line)]
    causes, labelled = ([line for line in lines if _says(pattern, line)] for pattern in (_CAUSE, _LABEL))
    best = [line for line in causes if line in labelled] or causes or labelled
    return best[0] if best else lines[0] if failed and len(lines) == 1 else ""


def _says(pattern: re.Pattern[str], line: str) -> bool:
    found = pattern.search(line)
    return bool(found and not matching.is_quoted(matching.plain(line[: found.start()])))


def signature(line: str) -> str:
    """Of a line that is already redacted. Empty if what is left would fit many other errors."""
    line = _SHELL.sub("", line)
    cause = _CAUSE.search(line)
    labels = list(_LABEL.finditer(line, 0, cause.start() if cause else len(line)))
    if labels and len(line[labels[-1].end() :].split()) > 2:
        line = line[labels[-1].end() :]
    words = _stable_words(line.replace("`", "'").replace('"', "'"))
    while words and (words[-1].lower() in _LEADS_ON or len(" ".join(words)) > LONGEST):
        words.pop()
    text = " ".join(words).rstrip(".,:")
    is_specific = len(words) > 1 and re.search(r"[^\W\d]{2}|-\w", _COMMON_WORDS.sub("", text))
    return text if is_specific and matching.Output(line).shows(matching.plain(text)) else ""


def _stable_words(line: str) -> list[str]:
    """The line's first sentence, with a gap for each word that varies or could do harm."""
    words: list[str] = []
    for word in line.split()[:40]:
        has_cause = bool(_CAUSE.search(" ".join(words)))
        if _ADVICE.fullmatch(word) and len(words) > 1 and (has_cause or not _CAUSE.search(line)):
            break
        if word == "in" and has_cause and len(words) > 3:
            break  # where it happened
        is_path = bool(_PATH.search(word))
        is_varying = _VARYING.search(word) and not _ERROR_CODE.fullmatch(word)
        if not (is_path or is_varying or _ADVICE.fullmatch(word)) and _INERT_WORD.fullmatch(word):
            words.append(word)
            if word.endswith(".") and has_cause:
                break
        elif has_cause and words[-1].lower() in _LEADS_ON:
            break  # only where it happened is left
        elif not has_cause and _CAUSE.search(line) and _is_prefix(word):
            words = []
        else:
            words += [GAP] if words and words[-1] != GAP else []
            name = word.rpartition("/")[2]
            if is_path and "://" not in word and _INERT_WORD.fullmatch(name) and not _VARYING.search(name):
                words.append(name)
    return words[:_MOST_WORDS]


def _is_prefix(word: str) -> bool:
    """A shell's name or a line number, before the message itself."""
    return bool(re.search(r"(?:\d\)?|sh):$", word))
