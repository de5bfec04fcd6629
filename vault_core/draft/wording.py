"""Which sentences can be quoted, and how they are made to stand alone."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import phrases, prose
from vault_core.draft.prose import Sentence

_LONGEST, _LONGEST_REQUEST = 330, 280
_FORGE_LINK = re.compile(r"https://\S+?/(pull|issues)/(\d+)[\w/#-]*")
_MENTION = re.compile(r"(?<!\S)@(?=[\w./-]+(?:\.\w+|/)(?:[\s,.)]|$))")
_DRAWING = re.compile("[\u2500-\u25ff]")  # of a terminal's screen that was pasted
_INTENT = re.compile(r"Primary Request and Intent\W*+(.+?)(?:\n\W*2\. \W*Key|\Z)", re.DOTALL)
_THE_USER_ASKED = re.compile(r"^The user(?:'s| has| is)?(?: \w+){1,4}? to (?=[a-z])")
_RECOMMENDED = re.compile(r" ?[(（](?:Recommended|推薦|推奨|推荐)[)）]")


def is_request(prompt: str) -> bool:
    return bool(prompt) and not (len(prompt) < 40 and phrases.GREETING.fullmatch(prompt))


def is_quotable(text: str) -> bool:
    """Remarks about people are not, and neither is a text that was cut, or would have to be."""
    is_whole = text.count("`") % 2 == 0 and text.count("(") <= text.count(")")
    is_drawing = not text.isascii() and bool(_DRAWING.search(text))
    return is_whole and not is_drawing and 0 < len(text) <= _LONGEST and not phrases.PEOPLE.search(text)


def standing_alone(sentence: Sentence) -> str:
    """A sentence that points back comes with the one before it, or not at all."""
    text = _without_filler(sentence.text)
    if not phrases.POINTS_BACK.match(text):
        return text
    before = _without_filler(sentence.before.text) if sentence.before else ""
    if prose.length(before) < 4 or phrases.POINTS_BACK.match(before):
        return ""
    return prose.joined(before, sentence.text)


def as_request(sentence: Sentence) -> str:
    """From "ok, can you please fix @a.py?" comes "fix a.py"."""
    text = _MENTION.sub("", _without_filler(sentence.text)).rstrip(" \\")
    text = _FORGE_LINK.sub(lambda link: f"{'PR' if link[1] == 'pull' else 'issue'} #{link[2]}", text)
    if polite := phrases.POLITENESS.match(text):
        text = text[polite.end() :].rstrip("? ")
    return shorten(text, _LONGEST_REQUEST)


def as_step(text: str) -> str:
    """An offer is marked as one. Any other question is no step."""
    text = next(prose.split(text), "") if phrases.OFFER.match(text) else text
    if offer := phrases.OFFER.match(text):
        return f"Offered to {text[offer.end() :].rstrip('?.')}"
    label = phrases.STEP_LABEL.match(text)
    step = prose.capitalised(text[label.end() :] if label else text).rstrip(".。")
    return "" if step.endswith(("?", "？")) or step.startswith(('"', "“")) else step


def is_in(line: str, text: str) -> bool:
    """Whether its first sentence is, apart from the capital and the full stop, or most of its terms are."""
    terms = specifics(line)
    is_retold = len(terms) >= 6 and prose.share(terms, prose.terms(text)) >= 0.7
    return is_retold or (bool(text) and next(prose.split(line), "").rstrip(".:。!")[1:] in text)


def as_choice(answer: str) -> str:
    question, _, chosen = answer.partition("\n")
    return f"{question} → {_RECOMMENDED.sub('', next(prose.split(prose.plain(chosen)), ''))}"


def request_in(summary: str) -> str:
    """A compaction summary has a section on what the user asked for."""
    found = _INTENT.search(summary)
    return _THE_USER_ASKED.sub("", found[1].replace("**", "")) if found else ""


def specifics(text: str) -> frozenset[str]:
    """Its terms, less those that would leave "All 12 tests pass." looking like news."""
    return frozenset(term for term in prose.terms(text) - phrases.ROUTINE if not term.isdigit())


def _without_filler(text: str) -> str:
    """A "Done." that stands alone is kept, as it may be all that was said."""
    while found := phrases.FILLER.match(text):
        text = text[found.end() :]
    return text
