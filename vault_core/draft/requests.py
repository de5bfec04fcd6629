"""What a prompt asks for, without the logs, code and links that were pasted into it."""

import re

from vault_core.draft import cues, prose
from vault_core.draft.prose import Sentence

_PASTE = re.compile(r"</?pasted_content[^<>]{0,100}>")
_ATTACHED = re.compile(r"\[(?:Image|Pasted text) ?#?\d*[^\[\]]{0,40}\]:?")
_MENTION = re.compile(r"(?<!\S)@(?=[\w./-]{1,200}[./])")
_URL = re.compile(r"https?://[^\s<>`\"]++")
_NUMBERED = re.compile(r"/(pull|issues?|merge_requests|browse|tickets?)/([A-Z]{0,10}-?\d+)")
_MACHINE_LINE = re.compile(
    r"\s*+(?:at \S++ ?\(|File \"|Traceback|\[?\d{2,4}[-:/]\d\d[-:/]\d\d|[{}\[\]$]|\"[\w-]++\":|</?\w++[ >]|\S++:\d++[: ]"
    r"|(?:--- )?(?:FAIL|ERROR|WARN|INFO|DEBUG)|npm (?:ERR|error)|(?:import|from|def|const|function) \S++ ?[=({]).*"
    r"|.*[{};]\s*$"
)
_PLAN_HEADING = re.compile(r"^#{1,2} (.{4,200})", re.MULTILINE)
_PLAN_LABEL = re.compile(r"(?:implementation )?plan ?[:：—–-] *", re.IGNORECASE)
_MOST_LINES = 40


def heading_of(plan: str) -> str:
    found = _PLAN_HEADING.search(plan, 0, 400)
    return _PLAN_LABEL.sub("", prose.plain(found[1]), count=1) if found else ""


def sentences(prompt: str) -> list[Sentence]:
    """The user's own words."""
    parts = _PASTE.split(prompt)
    own = "\n".join(parts[::2])
    text = _ATTACHED.sub("", own if own.strip() else "\n".join(parts))
    text = _MENTION.sub("", _URL.sub(lambda url: _short_link(url[0]), text))
    lines = [line.lstrip("❯› ") for line in text.split("\n", 5 * _MOST_LINES)[: 5 * _MOST_LINES]]
    lines = [
        line
        for line in lines
        if line.startswith(("[private]", "[redacted]")) or not _MACHINE_LINE.match(line)
    ]
    if len(lines) > _MOST_LINES:
        del lines[_MOST_LINES - 5 : -5]
    return prose.sentences("\n".join(_with_examples(lines)))


def _with_examples(lines: list[str]) -> list[str]:
    """Short bare lines after a colon are what the colon promised."""
    for index, line in enumerate(lines):
        if line.rstrip().endswith(":") and cues.length(line) > 3:
            examples = [" ".join(example.split()) for example in lines[index + 1 : index + 7]]
            examples = examples[: examples.index("")] if "" in examples else examples
            if examples and all(len(example) < 50 and example[0].isalpha() for example in examples):
                return [
                    *lines[:index],
                    f"{line.rstrip()} {' / '.join(examples)}",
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
    """A pasted plan's heading; else the opening sentence, and those that ask for something."""
    if len(prompt) > 400 and (heading := heading_of(prompt)):
        return prose.finished(prose.fit(heading, limit))
    said = [s for s in sentences(prompt) if not cues.is_assent(s.text) and not _is_repeat_of_list(s)]
    if not said:
        return ""
    first, *rest = said
    asks = [sentence for sentence in rest if "request" in sentence.cues and not sentence.is_item][:2]
    nearby = [sentence for sentence in rest if sentence.block <= first.block + 1 and not sentence.is_item]
    chosen = [first, *(asks or ([] if "request" in first.cues and len(first.text) > 50 else nearby[:2]))]
    if len(prompt) <= limit:
        chosen = said
    texts = [prose.capitalised(sentence.text) for sentence in chosen]
    if asks and "request" not in first.cues:
        texts[0] = prose.fit(texts[0], max(limit * 2 // 5, limit - len(texts[1]) - 2))
        texts[1] = prose.fit(texts[1], limit - len(texts[0]) - 2)
    return prose.joined(texts, limit)


def _is_repeat_of_list(sentence: Sentence) -> bool:
    return sentence.is_item and bool(sentence.heading) and cues.length(sentence.heading) > 2
