"""What a prompt asks for, without the logs, code and links that were pasted into it."""

import re
from itertools import takewhile

from vault_core.draft import cues, prose
from vault_core.draft.prose import Sentence

_PASTE = re.compile(r"</?pasted_content[^<>]{0,100}>")
_ATTACHED = re.compile(r"\[(?:Image|Pasted text) ?#?\d*[^\[\]]{0,40}\]:?")
_MENTION = re.compile(r"(?<!\S)@(?=[\w./-]{1,200}[./])")
_URL = re.compile(r"https?://[^\s<>`\"]++")
_NUMBERED = re.compile(r"/(pull|issues?|merge_requests|browse|tickets?)/([A-Z]{0,10}-?\d+)")
_MACHINE_LINE = re.compile(
    r"\s*+(?:at \S++ ?\(|File \"|Traceback|\[?\d{2,4}[-:/]\d\d[-:/]\d\d|[{}\]$]|\[(?!private"
    r"|redacted)|\"[\w-]++\":|</?\w++[ >]|\S++:\d++[: ]"
    r"|(?:--- )?(?:FAIL|ERROR|WARN|INFO|DEBUG)|\w*[Ee]rror: |npm (?:ERR|error)|(?:import|from|def"
    r"|const|function) \S++ ?[=({]).*"
    r"|.*[{};]\s*$"
)
_ERROR = re.compile(r"^[ \t]*+((?:[\w.]*?(?:[Ee]rror|Exception)|ERROR|FAILED|FAIL)\b.{5,300})", re.MULTILINE)
_PLAN_HEADING = re.compile(r"^#{1,2} (.{4,200})", re.MULTILINE)
_PLAN_LABEL = re.compile(r"(?:implementation )?plan ?[:：—–-] *", re.IGNORECASE)
_POLITE = re.compile(
    r"(?:(?:ok|okay|yes|yep|hey|hi|so|now|and|also|please|let'?s|help me|(?:can|could|would) (?:you"
    r"|we)(?! be\b| like\b)"
    r"|i(?: want| need|'d like) you to|(?:do you think )?(?:it would be|would it be"
    r"|is it) possible to|but|fine),? )++",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(r".{5,60}?(?:[:,]| [-—–]) (?=.{20})")
_POINTERS = frozenset({"this", "that", "it", "these", "those", "them"})
_MOST_LINES = 40


def heading_of(plan: str) -> str:
    found = _PLAN_HEADING.search(plan, 0, 400)
    return _PLAN_LABEL.sub("", prose.plain(found[1]), count=1) if found else ""


def sentences(prompt: str) -> list[Sentence]:
    """The user's own words."""
    parts = _PASTE.split(prompt)
    own = "\n".join(parts[::2])
    text = _ATTACHED.sub("", own if own.strip() else "\n".join(parts))
    text = _MENTION.sub("", _URL.sub(lambda url: _short_link(url[0]), text)).replace("PR PR #", "PR #")
    lines = _without_logs([line.lstrip("❯› ").removesuffix("\\") for line in text.split("\n")])
    if len(lines) > _MOST_LINES:
        del lines[_MOST_LINES - 5 : -5]
    return prose.sentences("\n".join(_with_examples(lines)))


def _without_logs(lines: list[str]) -> list[str]:
    """Where several lines are a program's, so are those between them."""
    pasted = [index for index, line in enumerate(lines) if _MACHINE_LINE.match(line)]
    if len(pasted) >= 2 and "```" not in "".join(lines):
        return [*lines[: pasted[0]], "", *lines[pasted[-1] + 1 :]]
    return [line for line in lines if not _MACHINE_LINE.match(line)]


def _with_examples(lines: list[str]) -> list[str]:
    """Short bare lines after a colon are what the colon promised."""
    for index, line in enumerate(lines):
        if line.rstrip().endswith(":") and cues.length(line) > 3:
            following = (" ".join(example.split()) for example in lines[index + 1 : index + 9])
            examples = list(takewhile(lambda example: len(example) < 50, following))
            if any(examples) and all(example[0].isalpha() for example in examples if example):
                return [
                    *lines[:index],
                    f"{line.rstrip()} {'; '.join(e for e in examples if not cues.is_assent(e))}",
                    *lines[index + 1 + len(examples) :],
                ]
    return lines


def _short_link(url: str) -> str:
    bare = url.rstrip(".,;:!?)")
    if numbered := _NUMBERED.search(bare):
        number = numbered[2] if not numbered[2].isdigit() else f"#{numbered[2]}"
        return ("PR " if numbered[1] == "pull" else "") + number + url[len(bare) :]
    return url if len(url) <= 60 else "/".join(bare.split("/")[2:6]).partition("?")[0][:80] + url[len(bare) :]


def gist(prompt: str, limit: int) -> str:
    """A pasted plan's heading; else the opening sentence and those that ask for something."""
    if len(prompt) > 400 and (heading := heading_of(prompt)):
        return prose.finished(prose.fit(heading, limit))
    said = [s for s in sentences(prompt) if not (cues.is_assent(s.text) or s.is_folded or _is_pointer(s))]
    said = [s for s in said if not is_small_talk(s)] or said
    if not said and not cues.is_assent(prompt) and (errors := _ERROR.findall(prompt)):
        return prose.finished(f"Look into: {prose.fit(prose.plain(errors[-1]), limit - 12)}")
    said = [s for s in said if s is said[0] or not (s.is_question() and s.text.startswith("Or "))]
    texts = [tidy(sentence.text) for sentence in said]
    if sum(map(len, texts)) + 2 * len(texts) <= limit:
        return prose.joined(texts, limit)
    prosaic = [index for index, sentence in enumerate(said) if not sentence.is_item] or [0]
    asks = [n for n in prosaic if "request" in said[n].cues] or [n for n in prosaic if said[n].is_question()]
    if not asks or asks[0] == 0:
        following = asks[1:] or [n for n in prosaic[1:3] if said[n].block <= said[0].block + 1]
        return prose.joined([texts[0], *(texts[n] for n in following)], limit)
    ask = prose.fit(texts[asks[0]], limit * 3 // 4)
    scene = prose.fit(texts[0], limit - len(ask) - 3)
    return prose.joined(["" if scene.endswith("…") else scene, ask, *(texts[n] for n in asks[1:])], limit)


def plainest(said: list[Sentence]) -> str:
    """The one sentence of a prompt that best says what is wanted without the conversation, if any does."""
    asks = [tidy(s.text) for s in said if not (s.is_item or s.introduces)]
    if cues.is_english(" ".join(s.text for s in said)):
        asks = [
            tidy(s.text) for s in said if not s.is_item and _opens_with_request(s) and not is_small_talk(s)
        ]
    else:
        asks = [text for text in asks[:2] if cues.length(text) >= 5 and "request" in cues.of(text)]
    asks = [text for text in asks if len(cues.specifics(text)) >= 2 and not points_back(text)]
    return max(asks, key=lambda text: min(len(cues.terms(text)), 6), default="")


def is_small_talk(sentence: Sentence) -> bool:
    is_greeting = sentence.text.endswith("!") and cues.length(sentence.text) <= 2  # in any language
    return (is_greeting or "small_talk" in sentence.cues) and len(cues.specifics(sentence.text)) <= 3


def points_back(text: str) -> bool:
    return not _POINTERS.isdisjoint(cues.words(text)[:3])


def _opens_with_request(sentence: Sentence) -> bool:
    start = cues.words(sentence.text)[:5]
    return "request" in cues.of(" ".join(start)) and {"don't", "dont", "never", "not"}.isdisjoint(start)


def _is_pointer(sentence: Sentence) -> bool:
    """Such as "see this:", before something that is left out."""
    return (
        sentence.introduces
        and ": " not in sentence.text
        and (sentence.block > 0 or cues.length(sentence.text) < 4)
    )


def tidy(text: str) -> str:
    """ "OK, can you fix X?" asks for the same as "Fix X"."""
    if (lead := _LEAD_IN.match(text)) and "small_talk" in cues.of(lead[0]):
        text = text[lead.end() :]
    if (polite := _POLITE.match(text)) and cues.length(text[polite.end() :]) > 1:
        rest = text[polite.end() :]
        text = rest.rstrip("? ") if re.search(r"(?i)\b(?:can|could|would|possible)\b", polite[0]) else rest
    return prose.capitalised(text)
