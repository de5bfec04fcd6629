"""Keyword tags and wikilinks for a full transcript's body, as `rendering.render` wrote it."""

import re
from collections import Counter
from collections.abc import Iterable

from vault_core.notes import markdown

MIN_NAME = 4
MOST_TAGS = 6
_MIN_MENTIONS = 2
_TAGGED_CHARS = 500_000

# English only.
_KEYWORDS = {
    "python": "python pytest pip django flask fastapi", "javascript": "javascript npm nodejs",
    "typescript": "typescript tsx tsc", "react": "react jsx nextjs", "rust": "rust cargo",
    "golang": "golang goroutine", "java": "java maven gradle", "css": "css tailwind",
    "docker": "docker dockerfile", "kubernetes": "kubernetes kubectl helm", "terraform": "terraform",
    "database": "database sql postgres postgresql mysql sqlite mongodb redis",
    "api": "api endpoint graphql webhook", "auth": "oauth jwt login authentication",
    "testing": "tests pytest jest vitest", "debugging": "bug debug traceback crash",
    "refactoring": "refactor refactoring", "performance": "performance latency benchmark profiling",
    "security": "security vulnerability xss csrf", "deployment": "deploy deployment",
    "git": "rebase merge", "docs": "documentation readme", "obsidian": "obsidian",
}  # fmt: skip
_WORD = re.compile(r"[a-z0-9]+")
# Headings, table rows, code spans, escapes and addresses.
_PASSED_OVER = r"^#.*|^[^\n|]*+\|.*|(?P<ticks>`+)[^\n]+?(?P=ticks)|\\.|://\S+"
_LETTER = r"0-9A-Za-z_\u00c0-\u2dff"  # scripts beyond these put no spaces between words
_LINKABLE = re.compile(r"[^\W_][\w .,'-]*[^\W_]")


def tags(body: str) -> list[str]:
    # Without paths, whose folders would be counted at every tool call.
    tokens = (token for token in body[:_TAGGED_CHARS].lower().split() if "/" not in token)
    words = Counter(_WORD.findall(" ".join(tokens)))
    counts = Counter({tag: sum(words[word] for word in cues.split()) for tag, cues in _KEYWORDS.items()})
    return [tag for tag, count in counts.most_common(MOST_TAGS) if count >= _MIN_MENTIONS]


def link(body: str, names: Iterable[str]) -> str:
    """Make the first mention of each name a wikilink."""
    lowered = body.lower()
    words = {word[0] for word in _WORD.finditer(lowered)}
    wanted = {
        name.lower(): name
        for name in names
        if len(name) >= MIN_NAME and _LINKABLE.fullmatch(name)
        if words.issuperset(_WORD.findall(name.lower())) and name.lower() in lowered
    }
    if not wanted:
        return body
    choices = "|".join(map(re.escape, sorted(wanted, key=len, reverse=True)))
    mention = rf"(?<![{_LETTER}/.@#!\[\]-])(?P<name>{choices})(?![{_LETTER}/@(\[\]-]|\.\w)"
    pattern = re.compile(f"{_PASSED_OVER}|{mention}", re.IGNORECASE | re.MULTILINE)

    def linked(found: re.Match[str]) -> str:
        if not (name := wanted.pop((found["name"] or "").lower(), "")):
            return found[0]
        return f"[[{name}]]" if name == found[0] else f"[[{name}|{found[0]}]]"

    return markdown.outside_fences(body, lambda prose: pattern.sub(linked, prose) if wanted else prose)
