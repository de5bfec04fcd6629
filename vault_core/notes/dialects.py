"""Rewrites the markup of Obsidian, Logseq and tables as plain markdown. The file itself never changes."""

import re

from vault_core.base import plaintext
from vault_core.notes import markdown
from vault_core.redact.pattern import Pattern

_LONGEST_LINE = 4000
_HIDDEN = Pattern(
    r"(?s)(?<!`)(?:<!--(?:(?!<!--).)*?-->|(?<!\w)%%.{0,2000}?%%|</?details>)"
    r"|:LOGBOOK:(?:(?!:LOGBOOK:).)*?:END:"
    r"| ?[📅✅⏳🛫➕] ?\d{4}-\d\d-\d\d"  # the dates of Obsidian's Tasks plugin
)
_TOML_FRONT = Pattern(r"(?s)\A\+\+\+\n(.*?)\n\+\+\+\n")
# Tags, an image, links to the days before and after or to a heading, a cancelled task, or a time in Logseq.
_SAYS_NOTHING = Pattern(
    r"\s*+(?:(?:#[^\s#]++\s*+)++|!\[.*[)\]]\s*"
    r"|(?=.*[<←→«»]|.*\]\] *\|)[<>|←→«»\s]*+(?:\[\[[^\]]*+\]\][<>|←→«»\s]*+)++"
    r"|(?:[-*+]|\d+\.) \[[^\]]*+\]\(#[^)]*+\)\s*"
    r"|[-*+] (?:\[-\]|CANCELL?ED) .*|(?:SCHEDULED|DEADLINE): <.*)"
)
# A template's blank that nobody filled in, alone or after a short label.
_BLANK = Pattern(
    r"[-*+>\d.\s]*+(?:\[[ x]\] )?[*_]*+(?:\w++(?: \w++)?[*_]*+:[*_]*+ )?"
    r"(?:\[[^\W\d][^][]++\]|\{++[^{}\"]++\}++|<(?!http)[^<>]++>)[*_\s]*+"
)
_PROPERTY = Pattern(r"\s*(?:- )?([\w-]++):: (.*)")
_LOGSEQ_PROPERTIES = ("id", "collapsed", "heading", "alias", "type", "icon", "public", "background-color")
_TASK = Pattern(r"^(\s*[-*+] )(?:(DONE)|TODO|DOING|NOW|LATER|WAITING) (?:\[#[ABC]\] )?")
_OUTLINE_HEADING = Pattern(r"^\s*- (?=#{1,6} )")
_CALLOUT = Pattern(r"> ?\[!(\w+)\][-+]? *(.*)")
_WHOLE_CALLOUT = Pattern(r"(?m)^> ?\[!.*(?:\n>.*)*")
_OTHER_BOLD = Pattern(r"(?:__|<summary>)([^_<]{1,60})(?:__|</summary>)\s*")
_TABLE_RULE = Pattern(r"\s*\|[:| ]*+-[-:| ]*+")
_FINISHED = Pattern(r"(?i)[✅✔✓].*|done|completed?|fixed|merged")
_UNFINISHED = Pattern(r"(?i)[⬜⏳🚧].*|\W*(?:to.?do|in progress|wip|pending|open|not started|blocked)")


def plain_markdown(text: str) -> str:
    """Code blocks are left out. Properties and callouts become labels, and tasks get a box."""
    text = _TOML_FRONT.regex.sub(lambda front: re.sub(r'(?m) = "?(.*?)"?$', r":: \1", front[1]) + "\n", text)
    lines = text.split("\n")
    code = plaintext.fenced(lines)
    prose = "\n".join(line[:_LONGEST_LINE] for number, line in enumerate(lines) if number not in code)
    prose = _WHOLE_CALLOUT.regex.sub(lambda callout: re.sub(r"\n> ?(?!\[!| \[!)", "\n", callout[0]), prose)
    lines = _HIDDEN.regex.sub("", prose).split("\n")
    kept = [
        _plain_line(line)
        for line, below in zip(lines, [*lines[1:], ""], strict=True)
        if not (_SAYS_NOTHING.regex.fullmatch(line) or _BLANK.regex.fullmatch(line))
        and not _is_table_head(line, below)
    ]
    return markdown.without_links("\n".join(line for line in kept if line is not None))


def _is_table_head(line: str, below: str) -> bool:
    return any(map(_TABLE_RULE.regex.fullmatch, (line, below)))


def _plain_line(line: str) -> str | None:
    if found := _PROPERTY.regex.fullmatch(line):
        return None if found[1] in _LOGSEQ_PROPERTIES else f"{found[1]}: {found[2]}"
    if callout := _CALLOUT.regex.match(line):
        return f"\n{(callout[2] or callout[1]).rstrip(': ')}:"
    if bold := _OTHER_BOLD.regex.fullmatch(line):
        return f"**{bold[1]}**"
    if line.lstrip().startswith("|"):
        return _table_row([cell.strip() for cell in line.split("|") if cell.strip(" 0123456789#")])
    line = _OUTLINE_HEADING.regex.sub("", line)
    return _TASK.regex.sub(lambda task: f"{task[1]}[{'x' if task[2] else ' '}] ", line)


def _table_row(cells: list[str]) -> str:
    """A row with a status is a task. Any other keeps its bar, and its first cell may be a label."""
    first, *rest = cells or [""]
    if first.strip("*").lower() != "status":
        if any(map(_FINISHED.regex.fullmatch, rest)):
            return f"- [x] {first}"
        if any(map(_UNFINISHED.regex.fullmatch, rest)):
            return f"- [ ] {first}"
    return f"| {first}: {', '.join(rest)}" if rest else f"| {first}"
