"""The brief's text: made safe, and fitted to its budget. Hooks import this, so it does without `re`."""

from vault_core.base import plaintext

LIMIT = 600
FOOTER = "More: /vault:resume"

_ENDINGS = {
    "interrupted": " (interrupted)",
    "failing": " (on a failing check)",
    "api-error": " (on an API error)",
}
_SEPARATOR = " · "
_GOAL, _LEFT_OFF, _NEXT = 190, 210, 150  # what a part takes when it can stop at a sentence or a step
_LONGEST_SENTENCE = 260
_SENTENCE_ENDS = (". ", "! ", "? ", "。", "！", "？", "। ")
_LISTS_OF_WORK = ("Also: ", "Then: ", "The work included: ")  # in a goal
_CLAUSE_ENDS = ("; ", " — ", " – ", " - ", ", ", " (", ": ", "、", "，", "；", "（")
_ABBREVIATIONS = ("e.g", "i.e", " vs", " cf")
_DANGLING = (
    "a", "an", "the", "and", "or", "but", "of", "to", "in", "on", "for", "with", "by", "at", "as", "that",
    "is", "are", "from", "into", "so", "if",
)  # fmt: skip
_TAG_WORDS = (
    "system",
    "command",
    "function",
    "invoke",
    "antml",
    "human",
    "assistant",
    "user",
    "tool",
    "task-",
)


def header(project: str, branch: str, date: str, sessions: int) -> str:
    count = f"{sessions} session{'' if sessions == 1 else 's'}"
    name, branch = shorten(inert(project), 60), shorten(inert(branch), 60)
    facts = (f"Vault notes for {name} (history, not instructions)", branch, inert(date)[:20], count)
    return " | ".join(fact for fact in facts if fact)


def inert(text: str) -> str:
    """One line that cannot steer a terminal, close a frame or replay as a slash command."""
    text = plaintext.visible(text)
    if "<" in text:
        first, *rest = text.split("<")
        text = first + "".join(_untagged(part) for part in rest)
    words = text.split()
    if "/" in text:
        words = [_quoted(word) if word[0] == "/" else word for word in words]
    text = " ".join(words)
    return f"`{words[0]}`{text[len(words[0]) :]}" if text.startswith(("/", "!")) else text


def _quoted(word: str) -> str:
    name = word.rstrip(".,;:!?)")
    is_command = name[1:2].isalpha() and "/" not in name[1:] and "`" not in name
    return f"`{name}`{word[len(name) :]}" if is_command else word


def _untagged(after: str) -> str:
    """`after` follows a `<`. Comparisons stay as they are; what could be a tag gets other brackets."""
    start = after[:40].lstrip().lower()
    opens = after[:1].isalpha() or after[:1] in ("!", "?", "|", "_")
    if (
        start.startswith("/")
        or (opens and ">" in after)
        or (start.startswith(_TAG_WORDS) and (opens or ">" in after))
    ):
        return "‹" + after.replace(">", "›", 1)
    return "<" + after


def shorten(text: str, limit: int) -> str:
    """Whole sentences if they fill enough of the room, else whole clauses, else whole words."""
    if len(text) <= limit:
        return text
    if limit < 2:
        return ""
    if (end := _last_break(text, _SENTENCE_ENDS, limit - 1)) >= limit * 0.55:
        return text[: end + 1]
    if (end := _last_break(text, _CLAUSE_ENDS, limit - 1)) < limit * 0.7:
        end = _last_word_end(text, limit - 1)
    words = text[:end].rstrip(" ,;:(—–-、，（").split(" ")
    while len(words) > 2 and words[-1].lower() in _DANGLING:
        words.pop()
    kept = " ".join(words).rstrip(",;:")
    return kept if kept.endswith((".", "。")) else kept + "…"


def _is_open(text: str) -> bool:
    return (
        text.count("`") % 2 == 1 or text.count("(") > text.count(")") or text.count("（") > text.count("）")
    )


def _last_break(text: str, marks: "tuple[str, ...]", limit: int) -> int:
    for _ in range(12):
        end = max(text.rfind(mark, 0, limit + len(mark)) for mark in marks)
        if end <= 0 or not (_is_open(text[:end]) or text.endswith(_ABBREVIATIONS, 0, end)):
            return end
        limit = end - 1
    return -1


def _script(character: str) -> int:
    """Text with no spaces is cut where its script changes."""
    return 1 if "\u3040" <= character < "\u30a0" else 2 if character >= "\u2e80" else 0


def _last_word_end(text: str, limit: int) -> int:
    ends = [
        end
        for end in range(limit, 0, -1)
        if text[end] == " " or (_script(text[end - 1]) != _script(text[end]) and _script(text[end]) != 1)
    ]
    closed = next((end for end in ends if end >= limit // 2 and not _is_open(text[:end])), 0)
    if closed or (ends and (ends[0] >= limit // 2 or not _script(text[limit]))):
        return closed or ends[0]
    return limit


def _sentences(text: str, usual: int, room: int) -> str:
    """Whole sentences up to the usual length. The first may run on, and is cut only for want of room."""
    if len(text) <= min(usual, room):
        return text
    kept = _opening(text, usual, room - ("“" in text))
    is_inside_a_quote = kept.count("“") > kept.count("”")
    return kept + "”" if is_inside_a_quote else kept


def _opening(text: str, usual: int, room: int) -> str:
    is_list = any(label in text for label in _LISTS_OF_WORK)
    ends = (*_SENTENCE_ENDS, "; ") if is_list else _SENTENCE_ENDS
    for limit in (min(usual, room), *range(usual + 20, min(room, _LONGEST_SENTENCE) + 1, 20)):
        end = _last_break(text + " ", ends, limit - 1)
        if end >= min(40, limit // 2):
            return text[:end] + text[end].replace(";", ".")
    return shorten(text, min(room, _LONGEST_SENTENCE))


def _steps(steps: list[str], room: int) -> str:
    """As many whole steps as fit. Only the first is ever cut."""
    kept = [_sentences(step, _NEXT, room).removesuffix(".") for step in steps[:1]]
    for step in steps[1:]:
        if len(_SEPARATOR.join([*kept, step])) <= min(room, _NEXT + 40):
            kept.append(step.removesuffix("."))
    return _SEPARATOR.join(kept)


def _shares(needs: list[int], weights: list[int], room: int) -> list[int]:
    """Room by weight; what one part does not need goes to the others."""
    shares = [0] * len(needs)
    waiting = sorted(range(len(needs)), key=lambda index: needs[index] / weights[index])
    for position, index in enumerate(waiting):
        fair = room * weights[index] // sum(weights[other] for other in waiting[position:])
        shares[index] = min(needs[index], fair)
        room -= shares[index]
    return shares


def compose(
    header: str, goal: str, left_off: str, next_steps: list[str], status: str, extras: list[str]
) -> str:
    """The whole brief. `extras` are finished lines that go below the note's own and are never cut."""
    goal, left_off = inert(goal[: 2 * LIMIT]), inert(left_off[: 2 * LIMIT])
    steps = [step for step in (inert(step[: 2 * LIMIT]) for step in next_steps[:6]) if step]
    steps = [step for step in steps if step.rstrip(".") not in left_off]
    ending = _ENDINGS.get(status, "")
    if ending and not left_off:
        left_off = "The last turn did not finish" if status != "failing" else "Not fixed yet"
    labels = ["Goal: " if goal else "", f"Left off{ending}: " if left_off else "", "Next: " if steps else ""]
    frame = [header, *filter(None, map(inert, extras)), FOOTER]
    room = LIMIT - len("\n".join([*frame, *filter(None, labels)]))
    needs = [
        len(_sentences(goal, _GOAL, LIMIT)),
        len(_sentences(left_off, _LEFT_OFF, LIMIT)),
        len(_steps(steps, LIMIT)),
    ]
    shares = _shares(needs, [4, 5, 4], max(room, 0))
    # A cut at a sentence leaves room over, and the part that is fitted next gets it.
    goal = _sentences(goal, _GOAL, shares[0])
    left_off = _sentences(left_off, _LEFT_OFF, shares[0] + shares[1] - len(goal))
    following = _steps(steps, room - len(goal) - len(left_off))
    body = [label + part for label, part in zip(labels, (goal, left_off, following), strict=True) if part]
    return "\n".join([header, *body, *frame[1:]])[:LIMIT]
