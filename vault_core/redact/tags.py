"""Finds the text in <private> tags, and tells a tag from a mention of one. When in doubt, it hides.

Tags may nest. One that is never closed hides the rest of the text.
"""

from collections.abc import Iterator

from vault_core.redact.pattern import Pattern, Span

TAG = Pattern(r"(?i)<(/?)private(?:\s++\w{1,30}=[^<>]{0,200}+|\s*+)>")
_CODE = Pattern(r"(?s)```.*?```|``[^\n]{1,400}?``|`[^`\n]++`")
# The tag is a string of its own, or a noun in a sentence.
_TALKED_ABOUT = Pattern(
    r"""(?xi)(?<=([`"'/]))</?private>\\?\1 | </?private>\s{0,8}(?:``|`(?<=[ ]`))
    | <private>[ ](?:tag|block|marker|section|element|span)s?\b
    | (?<=[a-z][ ])<private>(?:[.,](?!\S)|`|[ ](?:to|and|or|is|in|for|hides)[ ]|[ ][\w/*-]{1,40}\.[a-z]{2,3}`)
    | <private>(?:\.\.\.|…)?</private> | (?:(?<=<private>\.\.\.)|(?<=<private>…)|(?<=<private>))</private>"""
)


def private_parts(text: str) -> Iterator[Span]:
    if "<" not in text:
        return
    code_spans = (match.span() for match in _CODE.regex.finditer(text))
    code = (0, 0)
    depth = start = 0
    mention = None
    for tag in TAG.regex.finditer(text):
        at, end = tag.span()
        while code[1] <= at:
            code = next(code_spans, (len(text), len(text)))
        if code[0] < at and _TALKED_ABOUT.regex.match(text, at):
            mention = mention if tag[1] or depth else at
        elif not tag[1]:
            start = start if depth else at
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, end
                mention = None
        elif mention is not None:  # It is closed, so it was a real tag after all.
            yield mention, end
            mention = None
    if depth:
        yield start, len(text)
