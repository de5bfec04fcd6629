"""What a note says when a person wrote it: with other headings, with labels, or with neither.

Notes are ordered by their dates and then by the numbers in their names, never by file times, which a clone or
a sync changes.
"""

import re
from collections import defaultdict

from vault_core.notes import dates, document, outline
from vault_core.notes.outline import DATE, OTHER, PROSE, Block
from vault_core.redact.pattern import Pattern

LATER_PROSE = "later prose"  # under an unknown heading, below the state or the steps
_SPARE = "spare "  # before a key: text that is used only if that part has no other

_LONGEST_STEP = 2000
_LABEL = Pattern(
    r"(?P<bullet>\s*[-*+] +|\| )?(?:[☀-➿🌀-🫿]\ufe0f? )?"
    r"[*_]{0,2}(?P<name>[^\W\d_][\w '’/;-]{1,30})[*_]{0,2}"
    r"(?::[*_]{0,2}(?:\s+|$)|：[*_]{0,2}\s*)"
)
_ITEM = Pattern(r"( *+)(?:[-*+]|\d{1,3}[.)]) +(.*)")
_FINISHED = Pattern(r"~~.*~~.*|[✅✔✓].*|.*(?:[✅✔✓]\W*|[-—–(\[] ?(?i:done)\W*)")
_NUMBERED_OR_TICKED = Pattern(r"(?:\d{1,2}[.)] |(?=[✅✔✓]))(.+)")
# A quotation or a line in italics is most often a template's advice, or a footer.
_ASIDE = Pattern(r">.*|\*[^*\s][^*]*\*\s*|_[^_]+_\s*")
_NO_STEP = Pattern(r"(?i)[*_]*+(?:none|nothing|n/a)(?: (?!but|except)\w+){0,2}[*_]*+ ?(?:[-—–.(]|$)(?!\w)")
_BOX = Pattern(r"\s*[-*+] \[([ xX])\]")
# What a title may hold and still not say what the work was.
_FILLER = (
    r"(?=[a-f]*\d)[0-9a-f]{4,40}|\d+(?:st|nd|rd|th|[a-z])?"
    r"|(?:session|sesi[oó]n|sess[aã]o|note|day|part|log|week)s?\d*|daily|dev(?:log)?|work(?:log)?|journal"
    r"|scratch(?:pad)?|wip|stand-?up|active|current|w\d\d"
    r"|hand(?:off|over)|summary|context|status|progress|update|to-?dos?|untitled|readme|index|[ap]m"
    r"|morning|afternoon|evening|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)
_FILLERS = Pattern(rf"(?i)(?:[\W_]*+(?:{_FILLER})(?![^\W_]))*+")
_NUMBERING = Pattern(r"(?i)^(?:(?:session|day|part) ?\d+\b|\d+(?=[.):] )|[\s.):|—–-])+")
_TIMES_OF_DAY = {"morning": " 9 ", "afternoon": " 15 ", "evening": " 20 "}


def subject(titles: list[str], name: str = "") -> str:
    """What a title says of the work, else what the file's name does. "Session 3" says nothing."""
    from_name = re.sub(r"^(?:\d+ )+", "", re.sub(r"[-_\s]+", " ", dates.without(name)).lstrip())
    for text in (*(dates.without(title[:200]).replace("( )", "") for title in titles), from_name):
        text = re.sub(r"(?: [|—–-]){2,}", " -", " ".join(text.split()))  # where a date stood
        opening, *rest = re.split(r": | [|—–-] ", text, maxsplit=1)
        text = rest[0] if rest and not _names_work(opening) else text
        if _names_work(words := _NUMBERING.regex.sub("", text).rstrip(" :|—–-,")):
            return words
    return ""


def _names_work(words: str) -> bool:
    words = re.sub(r"(?<=[^\W\d]) \(.*\)$", "", words)  # "Work log (newest first)" is about the file
    return sum(map(str.isalpha, _FILLERS.regex.sub("", words, count=1))) > 1


def rank(path: str, title: str) -> str:
    """Sorts notes of one date by their numbers, so that session-2 comes before session-10."""
    name = path[: -len(".md")].lower()
    for word, hour in _TIMES_OF_DAY.items():
        name = name.replace(word, hour)
    undated = dates.without(name) if dates.parse(name) else dates.with_month_as_number(name)
    numbers = re.findall(r"[0-9]+", undated) or re.findall(
        r"(?i)(?:session|day|part) #?([0-9]+)\b(?!-)", title
    )
    return "".join(f"{number[:12]:0>12}" for number in numbers[:6]) + f" {name}"


def parts(blocks: list[Block]) -> dict[str, str]:
    """A note's text by section key. Text that no heading or label explains is PROSE, or else LATER_PROSE."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for block in blocks:
        if block.key == OTHER or not any(lines := _lines_of(block)):
            continue
        is_later = not block.key and any(key in found for key in ("left_off", "done", "next_steps"))
        _sort_lines(lines, block.key or (LATER_PROSE if is_later else PROSE), found)
    for key in ("next_steps", _SPARE + "next_steps"):
        found[key] = _steps(found[key])
    texts = {key: "\n".join(lines).strip() for key, lines in found.items()}
    for key in document.HEADINGS:
        texts[key] = texts.get(key) or texts.get(_SPARE + key, "")
    if not any(texts.get(key) for key in ("left_off", "done", PROSE, LATER_PROSE)):
        texts[PROSE] = texts.get(_SPARE + PROSE) or texts.get(_SPARE + LATER_PROSE, "")
    return texts


def _lines_of(block: Block) -> list[str]:
    """A numbered or ticked subheading is an item of the list above it. Any other only groups items."""
    is_listed = block.is_subheading and block.key in ("next_steps", "done")
    if is_listed and (item := _NUMBERED_OR_TICKED.regex.fullmatch(block.heading)):
        details = [line for line in block.lines if line.strip() and not _ASIDE.regex.fullmatch(line)]
        return [
            f"- {item[1]}",
            *(f"  {line}" if _ITEM.regex.match(line) else f"  - {line}" for line in details),
        ]
    return block.lines


def _sort_lines(lines: list[str], usual: str, found: defaultdict[str, list[str]]) -> None:
    """A label such as "**Next:**" starts a part. One in a list item or a table's row covers only that."""
    is_loose = usual in (PROSE, LATER_PROSE)
    # A checklist that follows the next steps, under a heading of its own, is a routine or a reference.
    has_tasks = usual != LATER_PROSE or not any(found.get("next_steps", ()))
    plain = [line.removeprefix(">").removeprefix(" ") if line[:1] == ">" else line for line in lines]
    plain = list(map(_with_label_marked, plain, [*plain[1:], ""]))
    labels = list(map(_LABEL.regex.match, plain))
    names = [_key_of_label(label) if label and (is_loose or not label["bullet"]) else "" for label in labels]
    has_fields = any(names) or sum(_is_field(label) for label in labels if label and not label["bullet"]) > 1
    key, item_key = usual, ""
    for written, line, label, named in zip(lines, plain, labels, names, strict=True):
        if not line.startswith((" ", "\t")):
            item_key = ""
        if label and named:
            line = line[label.end() :]
            found[named].append("")
            if label["bullet"] or named in (DATE, OTHER, "goal"):
                item_key = named
            if not label["bullet"]:
                key = usual if item_key and line else named
        elif line.startswith("| "):
            # With no heading, a table is only data.
            line = "" if key in (PROSE, LATER_PROSE) else f"- {line[2:]}"
        elif label and is_loose and key == usual and not item_key and has_fields and _is_field(label):
            line = ""
        elif label and not label["bullet"]:
            found[key].append("")  # an unknown label still starts a new sentence
        part = item_key or key
        if has_tasks and part in (PROSE, LATER_PROSE, "done") and (box := _BOX.regex.match(line)):
            part = "next_steps" if box[1] == " " else "done"
        elif part == "goal" and _BOX.regex.match(line):
            found[_SPARE + "next_steps"].append(line)
        elif key == usual and not (named or item_key) and _ASIDE.regex.fullmatch(written):
            part = _SPARE + part
        found[part].append(line if any(map(str.isalnum, line)) else "")
    found[key].append("")


def _with_label_marked(line: str, below: str) -> str:
    """A bare "NEXT", or an outline's "- Next" above its items, gets a colon."""
    words = line.strip().removeprefix("- ")
    if len(words) >= 30 or not words[-1:].isalpha():
        return line
    has_items = len(below) - len(below.lstrip()) > len(line) - len(line.lstrip())
    may_be_label = has_items if line.lstrip().startswith("- ") else line[:1].isalpha()
    if may_be_label and outline.meaning(words, whole=True):
        return f"{line.rstrip()}:"
    return line


def _key_of_label(label: re.Match[str]) -> str:
    name = label["name"].strip(" _")
    if name.lower() in ("when", "data"):  # the latter is Portuguese for a date, and English for much else
        return DATE if dates.parse(label.string) else ""
    return outline.meaning(name, whole=len(name.split()) > 4)


def _is_field(label: re.Match[str]) -> bool:
    """Among other labels, an unknown one with a short value is a field such as "Editor: vim"."""
    return 0 < len(label.string[label.end() :].split()) <= 3


def _steps(lines: list[str]) -> list[str]:
    """An item below a step is a detail of it, unless it has its own box. "Nothing left" is no step."""
    steps: list[str] = []
    indent, separator = None, ""
    lead_in = None  # such as "In order of priority:"
    for line in lines:
        item = _ITEM.regex.match(line.expandtabs(4))
        if item and _FINISHED.regex.fullmatch(item[2]) and not _BOX.regex.match(line):
            line = f"{item[1]}- [x] {item[2].replace('~~', '')}"
        if item and " " in item[2] and lead_in is not None:
            steps[lead_in] = ""
        if line.strip():
            lead_in = len(steps) if not item and line.rstrip("* ").endswith(":") else None
        if item and indent is not None and len(item[1]) > indent + 1 and not _BOX.regex.match(line):
            steps[-1] = steps[-1][:_LONGEST_STEP].rstrip(" :.") + separator + item[2]
            separator = "; "
        else:
            steps.append("" if _NO_STEP.regex.match(item[2] if item else line) else line)
            item = item if steps[-1] else None
            indent, separator = len(item[1]) if item else None, ": "
    return steps
