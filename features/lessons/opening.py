"""The rules and the most frequent fixes, for the start of a session or a subagent. Hooks import this."""

from vault_core.base import files, folders
from vault_core.state import problems
from vault_features.lessons import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vault_features.lessons.cache import Fields, Listener

LIMIT = 899  # with a brief of 600 and a line break, an opening stays within 1,500 characters
MOST_FIXES = 5
RULES = "The user's standing rules for this project. Follow them:"
FIXES = f"Errors that keep coming up here, with what worked {cache.HISTORY}:"
_ITEM_KEYS = ("id", "text", "line", "readers", "path", "stamp")
_MORE_RULES = "- More rules did not fit here. `vaultline lessons` lists them all."
_TOO_MANY = (
    "Vaultline: {} of your {} rules did not fit in what Claude is told. "
    "Shorten or dismiss some with `vaultline lessons`, or move them to CLAUDE.md."
)


class Lessons:
    def __init__(self, listener: "Listener", root: str = "") -> None:
        """What the CLAUDE.md in `root` says is left out."""
        self._listener, self._root = listener, root
        self._cached = _load(listener.key) if listener.key else {}
        self._left_out: tuple[int, int] | None = None
        self._statements: set[str] | None = None

    def is_behind(self, shared_folder: str) -> bool:
        """Whether a worker has to make the cache again."""
        cached = self._cached
        if not cached:
            ledger = folders.state("lessons", f"{self._listener.key}.json")
            return bool(files.stamp(ledger) or files.stamp(shared_folder))
        items = [*cached["rules"], *cached["fixes"]]
        return cached["stamp"] != cache.stamp(cached["sources"]) or not all(map(cache.is_unchanged, items))

    def text(self, *, only_new: bool = False) -> str:
        """A resumed conversation still holds what it was given, so it gets `only_new`."""
        if not (self._cached.get("rules") or self._cached.get("fixes")):
            return ""
        had = {entry[1] for entry in self._listener.given()} if only_new else set()
        rules, fixes = (
            [item for item in self._cached[kind] if self._is_for_now(item)] for kind in ("rules", "fixes")
        )
        fitting = _fitting(RULES, rules, LIMIT)
        if len(fitting) < len(rules):
            fitting = _fitting(RULES, rules, LIMIT - len(_MORE_RULES) - 1)
            self._left_out = (len(rules) - len(fitting), len(rules))
            fitting, fixes = [*fitting, {"id": "more", "line": _MORE_RULES}], []
        fixes = _fitting(FIXES, fixes[:MOST_FIXES], LIMIT - len(_listed(RULES, fitting)) - 1)
        fitting, fixes = ([item for item in items if item["id"] not in had] for items in (fitting, fixes))
        entries = [("rule", item["id"], item["line"]) for item in fitting]
        try:
            self._listener.note(entries + [("frequent", item["id"], item["line"]) for item in fixes])
        except OSError:
            pass  # they are given all the same
        return "\n".join(filter(None, [_listed(RULES, fitting), _listed(FIXES, fixes)]))

    def _is_for_now(self, item: "Fields") -> bool:
        # An editor or a sync may have saved its file again since the cache was made.
        is_current = cache.is_unchanged(item) or item["text"] in files.read_text(item["path"], 1 << 16)
        return is_current and self._listener.may_see(item) and not self._is_in_claude_md(item)

    def _is_in_claude_md(self, item: "Fields") -> bool:
        if self._statements is None:
            self._statements = statements_in(self._root)
        return is_among(item["text"], self._statements)

    def notices(self) -> list[str]:
        """For the user, after `text`."""
        lines = [_TOO_MANY.format(*self._left_out)] if self._left_out else []
        if self._cached.get("proposals") and problems.has_reader():
            file = folders.state("lessons", "mentioned", self._listener.key)
            mentioned = set(files.read_text(file).split())
            proposals = {item["id"] for item in self._cached["proposals"] if not self._is_in_claude_md(item)}
            if new := len(proposals - mentioned):
                files.write(file, "\n".join(mentioned | proposals).encode(), durable=False)
                what = "1 lesson is" if new == 1 else f"{new} lessons are"
                lines.append(f"Vaultline: {what} proposed. To review, run `vaultline lessons` in a terminal.")
        return lines


def rule_ids(key: str) -> set[str]:
    return {rule["id"] for rule in _load(key).get("rules", [])}


def _load(key: str) -> "Fields":
    """Empty if it is damaged, which must not cost the brief that the same hook gives."""
    cached = cache.load(key, cache.OPENING)
    try:
        texts = [cached["stamp"], *cached["sources"]]
        texts += [item[key] for item in cached["proposals"] for key in ("id", "text")]
        texts += [item[key] for item in cached["rules"] + cached["fixes"] for key in _ITEM_KEYS]
        return {} if "\0" in "".join(texts) else cached
    except (KeyError, TypeError):
        return {}


def _fitting(heading: str, items: "list[Fields]", room: int) -> "list[Fields]":
    kept: list[Fields] = []
    for item in items:
        if len(_listed(heading, [*kept, item])) <= room:
            kept.append(item)
    return kept


def _listed(heading: str, items: "list[Fields]") -> str:
    return "\n".join([heading, *(item["line"] for item in items)]) if items else ""


def _sentences(text: str) -> set[str]:
    """Bare of markup, to be compared. `plaintext.sentences` needs `re`, which is too slow for a hook."""
    for mark in "*`_":
        text = text.replace(mark, "")
    parts = text.lower().replace(". ", "\n").replace("! ", "\n").split("\n")
    return {" ".join(part.lstrip(" \t-+#>0123456789)").rstrip(" .!").split()) for part in parts} - {""}


def statements_in(root: str) -> set[str]:
    """The sentences of the CLAUDE.md files that Claude Code loads for this project."""
    if not root:
        return set()
    paths = [f"{root}/{name}" for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")]
    return _sentences(
        "\n".join(files.read_text(path, 1 << 16) for path in [*paths, folders.claude("CLAUDE.md")])
    )


def is_among(text: str, statements: set[str]) -> bool:
    """By whole sentences, as "use tabs" is not what "never use tabs" says."""
    return bool(statements) and _sentences(text) <= statements
