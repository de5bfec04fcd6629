"""Some models print their reasoning in tags among their words. It is no part of what they said."""

import re

from vault_core.redact.pattern import Pattern

# Code comes first, so that a tag which is only being written about is passed over.
_CODE_OR_TAG = Pattern(
    r"(?i)(?P<code>```(?s:.*?)```|`[^`\n]++`)"
    r"|<(?P<closes>/)?(?P<name>(?:\w{1,10}:)?(?:think(?:ing)?|thoughts?|reasoning|scratchpad))"
    r"(?: [^<>]{0,80})?>"
)


def without_thinking(text: str) -> str:
    """A block may lack its end, when the reply was cut off, or its start, which some servers leave out."""
    if "<" not in text:
        return text
    kept: list[str] = []
    done = position = 0
    unclosed: set[str] = set()
    while tag := _CODE_OR_TAG.regex.search(text, position):
        position = tag.end()
        if tag["code"] or tag["name"] in unclosed:
            continue
        if tag["closes"]:
            if not _is_in_a_sentence(text, tag):
                kept, done = [], position
        elif (end := text.find(f"</{tag['name']}>", position)) >= 0:
            kept.append(text[done : tag.start()])
            done = position = end + len(tag["name"]) + 3
        elif _is_in_a_sentence(text, tag):
            unclosed.add(tag["name"])
        else:
            return "".join(kept) + text[done : tag.start()]
    return "".join(kept) + text[done:]


def _is_in_a_sentence(text: str, tag: re.Match[str]) -> bool:
    """As in "it strips <think> tags"."""
    before = text[max(0, tag.start() - 2) : tag.start()]
    return before[:1].isalpha() and before[1:] == " " and text[tag.end() : tag.end() + 1] in " .,"
