"""Markdown to plain sentences, each of which knows where it stood."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from vault_core.base import plaintext

Form = Literal["heading", "paragraph", "item", "subitem", "code"]

_MARKER = re.compile(r"(#{1,6}) ++|(?:[-*+•・]|\d{1,2}[.)])\s++(?:\[[ xX]\] )?")
_BOLD_LINE = re.compile(r"\*\*[^*]{1,90}(?<![.!。！])\*\*(?: ?\([^()]{0,80}\))?[:：]?")
_NOT_PROSE = re.compile(r"[|>│├└┌─━═<{]|[-*_= ]+$|(?:Co-Authored-By|Signed-off-by|🤖 Generated)", re.I)
_BOX = re.compile(r"^`?★[^\n]*+\n.{0,3000}?^`?─{5,}+`?", re.MULTILINE | re.DOTALL)  # of an output style
_PASTE = re.compile(r"<pasted_content.*?(?:</pasted_content>|\Z)|\[Image #\d+\]", re.DOTALL)
_LINK = re.compile(r"!?\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)")
_EMPHASIS = re.compile(r"(`[^`]*+`)|\*\*|(?<![\w*/.])\*(?=[\w\"])([^*`]{1,160})(?<=\S)\*(?![\w*])")
_PICTURES = re.compile("[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]")
_TERM = re.compile(r"[^\W_\u3040-\u9fff\uac00-\ud7af]{3,}|\d+")
_PAIR = re.compile(r"(?=([\u30a0-\u9fff\uac00-\ud7af]{2}))")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")
_COMMIT_TYPE = re.compile(r"([a-z][\w/-]{1,20})(?:\(([^()]{1,40})\))?!?: ")
_ANNOUNCES_LIST = re.compile(
    r"\b(?:here|following|follows|below|summary|what|these)\b"
    r"|\b(?:to|by|with|that|it|now|is|are|was|because|so|as|when|will|includes?|covering|including):$",
    re.IGNORECASE,
)
_COLONS = (":", "：")
_STOPS = (".", "!", "?", "…", "。", "！", "？", "।")
_LONGEST_BLOCK, _LONGEST_LIST = 2000, 220


class _Block(Struct):
    form: Form
    text: str


class Sentence(Struct):
    text: str
    form: Form
    heading: str  # the nearest one above, or the sentence that introduces its list
    before: "Sentence | None"  # in the same paragraph or item

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？", "か。"))

    @property
    def is_lead_in(self) -> bool:
        return self.text.endswith(_COLONS)

    @property
    def is_whole(self) -> bool:
        """A lead-in such as "Added a cache for prices:" is whole without its list."""
        if self.is_lead_in:
            return len(self.text.split()) >= 6 and not _ANNOUNCES_LIST.search(self.text)
        return self.form != "heading"

    @property
    def is_statement(self) -> bool:
        return self.is_whole and not self.is_question

    @property
    def is_prose(self) -> bool:
        """As against a line of pasted output."""
        return self.text.endswith(_STOPS) or self.before is not None

    @property
    def opens_item(self) -> bool:
        return self.form == "item" and self.before is None

    @property
    def opening(self) -> "Sentence":
        """The first sentence of its paragraph or item."""
        first = self
        while first.before:
            first = first.before
        return first


def sentences(markdown: str, *, wrapped: bool = False) -> list[Sentence]:
    """`wrapped` is for text whose lines were broken to fit a width, as in a commit message."""
    found: list[Sentence] = []
    blocks, heading, lead_in = _blocks(markdown, wrapped), "", ""
    for index, block in enumerate(blocks):
        if block.form == "code" or not (text := plain(block.text)):
            continue
        if block.form in ("heading", "paragraph"):
            lead_in = ""
        before = None
        for part in [text] if block.form == "heading" else split(text):
            if part.endswith(_COLONS) and block.form != "heading":
                part = _completed(part, block, blocks[index + 1 : index + 30])
            before = Sentence(part, block.form, lead_in or heading, before)
            found.append(before)
        if block.form == "heading":
            heading = text
        elif block.form == "paragraph" and text.endswith(_COLONS):
            lead_in = [*split(text)][-1]
    return found


def _blocks(markdown: str, wrapped: bool) -> list[_Block]:
    rows = _PASTE.sub("", _BOX.sub("", markdown)).replace('\n"""', "\n```").split("\n")
    fences, end_of_code = plaintext.fences(rows), -1
    blocks: list[_Block] = []
    last = None  # the block that the line above belongs to
    for number, row in enumerate(rows):
        line = row.strip()[:_LONGEST_BLOCK]
        if number in fences:
            end_of_code = fences[number]
            blocks.append(_Block("code", "\n".join(rows[number + 1 : end_of_code])))
        if number <= end_of_code or not line or _NOT_PROSE.match(line):
            last = None
            continue
        block = _block(line, is_indented=row.startswith(("  ", "\t")))
        if last and block.form == "paragraph" and _runs_on(last, line, wrapped):
            last.text += f" {line}"
        else:
            blocks.append(last := block)
    return blocks


def _runs_on(last: _Block, line: str, wrapped: bool) -> bool:
    is_broken = (
        (line[0].islower() or line[0] in '`(*"')
        and len(last.text) > 55
        and not last.text.endswith(_STOPS + _COLONS)
    )
    is_link = line.startswith("http") and last.text.endswith(_COLONS)
    return (wrapped or is_broken or is_link) and last.form != "heading" and len(last.text) < _LONGEST_BLOCK


def _block(line: str, is_indented: bool) -> _Block:
    if marker := _MARKER.match(line):
        return _Block("heading" if marker[1] else "subitem" if is_indented else "item", line[marker.end() :])
    return _Block("heading" if _BOLD_LINE.fullmatch(line) else "paragraph", line)


def _completed(lead_in: str, block: _Block, following: list[_Block]) -> str:
    """A sentence that ends in a colon takes in the line of code or the list that it announces."""
    if following and following[0].form == "code":
        code = following[0].text.strip()
        is_short = 0 < len(code) <= 90 and code.isprintable() and "`" not in code
        return f"{lead_in} `{code}`" if is_short else lead_in
    if block.form != "paragraph":
        listed = list(takewhile(lambda other: other.form == "subitem", following))
        items = [other.text for other in listed if block.form == "item"]
    else:
        listed = list(takewhile(lambda other: other.form in ("item", "subitem"), following))
        items = [other.text for other in listed if other.form == "item"]
    texts = [plain(item).rstrip(".。") for item in items]
    whole = f"{lead_in} {'; '.join(texts)}"
    is_flat = not any(text.endswith(_COLONS) for text in texts)
    return whole if 0 < len(texts) < 7 and is_flat and len(whole) <= _LONGEST_LIST else lead_in


def plain(markdown: str) -> str:
    """One line without links, emphasis and pictures. Code spans stay."""
    markdown = plaintext.visible(markdown)
    if "](" in markdown:
        markdown = _LINK.sub(r"\1", markdown)
    if "*" in markdown:
        markdown = _EMPHASIS.sub(lambda found: found[1] or found[2] or "", markdown)
    if not markdown.isascii():
        markdown = _PICTURES.sub("", markdown)
    return " ".join(markdown.split())


def split(paragraph: str) -> Iterator[str]:
    return filter(None, map(str.strip, plaintext.sentences(paragraph)))


def terms(text: str) -> frozenset[str]:
    """For comparing texts. The first five letters of a word stand for all of its forms."""
    words = [term[:5] for term in _TERM.findall(text.lower())]
    return frozenset(words if text.isascii() else words + _PAIR.findall(text))


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 0


def length(text: str) -> int:
    """In words. Two characters count as one where words are not spaced."""
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


def capitalised(text: str) -> str:
    """Unless it starts with a name from code."""
    first = text.partition(" ")[0].rstrip(",:.").replace("'", "").replace("-to-", "")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() and text[0] < "\u3000" else text


def finished(text: str) -> str:
    """With a capital and a full stop, so that another sentence can follow."""
    text = capitalised(text.rstrip(" ,;:：!！~～-—").removesuffix(".."))
    if not text or text.rstrip("\"'”)").endswith(_STOPS):
        return text
    return text + ("。" if "\u3040" <= text[-1] <= "\u9fff" else ".")


def joined(*texts: str) -> str:
    return " ".join(finished(text) for text in texts if text).replace("。 ", "。")


def commit_type(subject: str) -> str:
    return found[1] if (found := _COMMIT_TYPE.match(subject)) else ""


def without_commit_type(subject: str) -> str:
    """From "fix(cache): drop old entries" comes "Drop old entries (cache)"."""
    if not (found := _COMMIT_TYPE.match(subject)):
        return capitalised(plain(subject))
    text = capitalised(plain(subject[found.end() :]))
    area = found[1] if found[1] in ("docs", "test", "ci", "wip") else found[2] or ""
    is_news = area[:1].isalpha() and area[:3].lower() not in text.lower()
    return f"{text} ({area})" if is_news and not text.endswith(")") else text
