"""Markdown to plain sentences, each of which knows where it stood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from vault_core.brief.text import shorten
from vault_core.draft import cues, phrases, translations

_MARKER = re.compile(
    r"(#{1,6}) ++|([-*+•・]|\d{1,2}[.)]"
    r"|(?:[✅✓✔] )?\*\*\d{1,2}[.)](?=.*\*\* ?[-–—:]))\s++(?:\[([ xX])\] )?|(?=[✅✓✔❌☐])"
)
_BOLD_LINE = re.compile(r"\*\*[^*]{2,90}\*\*(?: ?\([^()]{0,80}\))?[:：]?")
_LINK = re.compile(r"!?\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_EMPHASIS = re.compile(r"(`[^`]*+`)|\*\*|(?<![\w*/.])\*(?=\w)([^*`]{1,80})(?<=\S)\*(?![\w*])")
_PICTURES = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]")
_CONTROL = re.compile(
    "\x1b\\[[0-9;?]*+[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069]"
)
_BOUNDARY = re.compile(r"`[^`]*+`|\([^()]{0,200}+\)|「[^「」]{0,200}+」|([.!?।][\"'”’]?(?= )|[。！？])")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|etc|cf|approx|incl|z\.B|bzw|[A-Z])|\.\.)$")
_INTERJECTION = re.compile(
    "(?:¡?(?:"
    + re.sub(r",\s+", "|", f"{phrases.INTERJECTIONS}, {translations.INTERJECTIONS}")
    + r")(?: ?[!.,:]++(?: |$)|[！。、，]| [—–-]++ ))++",
    re.I,
)
_ASIDE = re.compile(r" \((?:[^()`]|`[^`]*+`){12,}+\)")
_STRONG_BREAK = re.compile(
    r"`[^`]*+`|\([^()]*+\)|(; | — | --? | – |: |, (?:which|so|and|but|while|with|including) "
    r"| so (?:that|they|it|we) )"
)
_DANGLING = re.compile(r",? (?:with|including|covering|that will|which will|that|to|by|for|in|at|from|like)$")
_I_HAVE = re.compile(
    r"I(?:'ve|’ve| have)? (?:(?:successfully|also|now|just) )*+(?=\w+ed |built |made |wrote |set )"
)
_COMMIT_TYPE = re.compile(r"^[a-z][\w/-]{1,20}(?:\([^()]*\))?!?: ")
_OVER_A_LIST = {"announcement", "narration", "offer", "next_heading", "trial_heading", "tour_heading"}
_COLONS = (":", "：")
_STOPS = (".", "!", "?", "…", "。", "！", "？", "।")
_LONGEST_LINE = 3000
_LONGEST_LIST = 230
_MOST_BLOCKS, _MOST_SENTENCES = 75, 18  # of a text, and of a block: beyond these the middle is skipped


@dataclass(slots=True)
class Block:
    kind: Literal["heading", "text", "item", "row", "code", "other"]
    text: str
    is_nested: bool = False
    is_unticked: bool = False
    is_folded: bool = False


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    block: int  # which paragraph or item of the text it is in
    heading: str = ""  # the nearest heading, or the line that introduces its list
    opens_section: bool = False  # it comes first under a heading
    is_item: bool = False
    is_nested: bool = False
    is_unticked: bool = False
    introduces: bool = False  # it ended in a colon
    is_folded: bool = False  # an item that the sentence before its list has taken in
    is_row: bool = False  # a table's row that explains itself: good for a reason, and for nothing else
    before: "Sentence | None" = None  # in the same paragraph
    cues: set[str] = field(default_factory=set)

    def is_question(self) -> bool:
        return self.text.endswith(("?", "？", "か。"))


def sentences(markdown: str, *, wrapped: bool = False) -> list[Sentence]:
    """`wrapped` is for text whose lines were broken to fit a width, as in a commit message."""
    found: list[Sentence] = []
    blocks, heading, lead_in = list(_blocks(markdown, wrapped)), "", ""
    del blocks[_MOST_BLOCKS * 2 // 3 : -_MOST_BLOCKS // 3]
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            heading, lead_in = plain(block.text).rstrip(":："), ""
        if block.kind not in ("text", "item", "row"):
            continue
        is_item = block.kind != "text"
        lead_in = lead_in if is_item else ""
        before = None
        texts = list(split(plain(block.text)))
        del texts[_MOST_SENTENCES * 2 // 3 : -_MOST_SENTENCES // 3]
        for text in texts:
            introduces = text.endswith(_COLONS)
            if not (text := without_interjection(text)):
                continue
            hints = cues.of(text)
            sentence = Sentence(text, index, lead_in or heading, is_item=is_item, is_nested=block.is_nested)
            sentence.is_unticked = block.is_unticked
            sentence.introduces, sentence.before, sentence.cues = introduces, before, hints
            sentence.is_folded, sentence.is_row = block.is_folded and before is None, block.kind == "row"
            sentence.opens_section = before is None and index > 0 and blocks[index - 1].kind == "heading"
            if introduces:
                lead_in = lead_in if is_item else text[:-1]
                is_told = not hints & _OVER_A_LIST
                following = blocks[index + 1 : index + 13] if is_told else blocks[index + 1 : index + 2]
                sentence.text = _completed(text[:-1], following, is_item, fold=is_told)
            found.append(before := sentence)
    return found


def _blocks(markdown: str, wrapped: bool) -> Iterator[Block]:
    code: list[str] | None = None
    last: Block | None = None
    for raw in _CONTROL.sub("", markdown).split("\n"):
        line = raw.strip()[:_LONGEST_LINE]
        block = None
        if line.startswith(("```", "~~~", '"""')) and line.count(line[:3]) == 1:
            block, code = (None, []) if code is None else (Block("code", "\n".join(code)), None)
        elif code is not None:
            code.append(line)
        elif line:
            block = _block(line, is_indented=raw.startswith(("  ", "\t")))
            block.kind = "text" if wrapped and line[0] == ">" else block.kind  # a comparison, not a quote
            if (
                last
                and block.kind == "text"
                and last.kind in ("text", "item")
                and _runs_on(last, line, wrapped)
            ):
                last.text += f" {line}"
                continue
        if last:
            yield last
        last = block
    if last:
        yield last


def _runs_on(last: Block, line: str, wrapped: bool) -> bool:
    is_broken = line[0].islower() and len(last.text) > 55 and not last.text.endswith(_STOPS + _COLONS)
    return (wrapped or is_broken) and len(last.text) < _LONGEST_LINE


def _block(line: str, is_indented: bool) -> Block:
    cells = [cell.strip() for cell in line.strip("|").split(" | ")] if line[0] == "|" else []
    if len(cells) > 1 and cues.length(cells[-1]) >= 8:
        return Block("row", f"{cells[0]}: {cells[-1]}")
    if line[0] in "|>│├└┌─═" or line.count(" | ") > 1 or not line.strip("-*_= "):
        return Block("other", line)
    if marker := _MARKER.match(line):
        return Block("heading" if marker[1] else "item", line[marker.end() :], is_indented, marker[3] == " ")
    is_heading = _BOLD_LINE.fullmatch(line) and not line.rstrip("*").endswith(_STOPS)
    return Block("heading" if is_heading else "text", line)


def _completed(lead_in: str, following: list[Block], is_item: bool, *, fold: bool) -> str:
    """A sentence that ends in a colon takes in the short list or the one line of code that it announces."""
    if following and following[0].kind == "code":
        code = following[0].text.strip()
        if code and len(code) <= 80 and "\n" not in code and "`" not in code:
            return f"{lead_in}: `{code}`"
    items = list(
        takewhile(lambda block: block.kind == "item" and (block.is_nested or not is_item), following)
    )
    items = [item for item in items if item.is_nested == items[0].is_nested] if fold else []
    texts = [plain(item.text).rstrip(".。") for item in items]
    is_short = len(lead_in) + len("; ".join(texts)) <= _LONGEST_LIST
    if not items or not is_short or any(text.endswith(_COLONS) or ". " in text for text in texts):
        return _DANGLING.sub("", lead_in)
    for item in items:
        item.is_folded = True
    return f"{lead_in}: {'; '.join(texts)}"


def plain(markdown: str) -> str:
    """Without links, emphasis and pictures. Code spans stay."""
    if not markdown.isprintable():
        markdown = _CONTROL.sub("", markdown)
    if "](" in markdown:
        markdown = _LINK.sub(r"\1", markdown)
    if "*" in markdown:
        markdown = _EMPHASIS.sub(lambda found: found[1] or found[2] or "", markdown)
    if not markdown.isascii():
        markdown = _PICTURES.sub("", markdown)
    return " ".join(markdown.split())


def split(paragraph: str) -> Iterator[str]:
    start = 0
    for found in _BOUNDARY.finditer(paragraph):
        if found[1] and not (
            found[1] == "." and _ABBREVIATION.search(paragraph, max(0, found.start() - 8), found.start())
        ):
            yield paragraph[start : found.end()].strip()
            start = found.end()
    if rest := paragraph[start:].strip():
        yield rest


def without_interjection(text: str) -> str:
    found = _INTERJECTION.match(text)
    rest = text[found.end() :] if found else ""
    is_only_code = rest.startswith("`") and " " not in rest
    return capitalised(rest) if found and not is_only_code else text


def capitalised(text: str) -> str:
    """Unless it starts with a name from code."""
    if text.startswith("¿"):
        return "¿" + capitalised(text[1:].lstrip("¿"))
    first = text.partition(" ")[0].rstrip(",:").replace("'", "").replace("-up", "")
    is_word = first.isalpha() and first.islower() and not cues.is_unspaced(text)
    return text[0].upper() + text[1:] if is_word else text


def impersonal(text: str) -> str:
    """In a note, "I've added a test" reads better as "Added a test"."""
    found = _I_HAVE.match(text)
    return capitalised(text[found.end() :]) if found else text


def fit(text: str, limit: int) -> str:
    """Sheds trailing clauses or asides, so that what is left is still a sentence."""
    if len(text) <= limit:
        return text
    if clauses := _first_clauses(text, limit * 3 // 5, limit):
        return clauses
    text = _ASIDE.sub("", text)
    return text if len(text) <= limit else _first_clauses(text, limit // 3, limit) or shorten(text, limit)


def _first_clauses(text: str, least: int, limit: int) -> str:
    ends = [
        found.start() for found in _STRONG_BREAK.finditer(text) if found[1] and least <= found.start() < limit
    ]
    return text[: ends[-1]] + "." if ends else ""


def finished(text: str) -> str:
    """With a full stop, so that another sentence can follow."""
    text = text.rstrip(" ,;:：")
    text = text.rstrip("!！")
    if not text or text.rstrip("\"'”)").endswith(_STOPS):
        return text
    return text + ("。" if cues.is_unspaced(text[-1]) and not "\uac00" <= text[-1] <= "\ud7af" else ".")


def in_a_row(*texts: str) -> str:
    return joined(list(texts), _LONGEST_LINE)


def joined(texts: list[str], limit: int) -> str:
    """As many as fit, in order. Only the first is ever cut."""
    result = ""
    for text in filter(None, texts):
        longer = (
            f"{result}{' ' * (result[-1] != '。')}{finished(text)}" if result else finished(fit(text, limit))
        )
        if len(longer) > limit and result:
            break
        result = longer
    return result


def without_commit_type(subject: str) -> str:
    return plain(_COMMIT_TYPE.sub("", subject))
