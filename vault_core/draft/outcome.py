"""What a reply reports, in sentences that stand alone."""

import re

from vault_core.draft import cues, prose
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange

LONGEST_LINE = 190
_NOT_A_REPORT = {"offer", "pleasantry", "narration"}
_FILED_ELSEWHERE = ("dead_end_heading", "blocked", "tour_heading", "trial_heading")
_CHANGE = re.compile(
    r"(?:^|: | [-—–] )(?:\w+ly |also |all |both )?"
    r"(?:(?!based)\w+[^\We]ed|built|made|wrote|rewrote|set|split|ran|new)\b"
    r"|\bnow \S| (?:is|are|has been|have been) (?:\w+ )?(?:(?!used)\w+ed|complete|done|open|set up)\b"
    r"|^(?:\S+ ){1,4}\w+ed[.!]?$",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,2}[.)] ")
_BRACKETS = re.compile(r" \([^()]*+\)")
_LABEL = re.compile(r"[^`:—–]{3,40}?(?::| [-—–]) (?=[A-Z][a-z]+ed )")


def is_statement(sentence: Sentence) -> bool:
    """It says something, and does not ask, promise or point at what follows."""
    if sentence.is_question() or sentence.cues & _NOT_A_REPORT or sentence.text.startswith("("):
        return False
    if "announcement" in sentence.cues and (
        sentence.introduces or cues.length(sentence.text) < 8 or sentence.text.startswith("Here")
    ):
        return False
    is_bare_lead_in = sentence.introduces and ": " not in sentence.text
    if is_bare_lead_in and cues.is_english(sentence.text) and not reports_change(sentence):
        return False
    return cues.length(sentence.text) >= (4 if is_bare_lead_in else 3 if sentence.is_item else 1)


def reports_change(sentence: Sentence) -> bool:
    """In English: "Added a test", "`cart.py` - added a test", "Totals now round", "The test is added"."""
    return bool(_CHANGE.search(_BRACKETS.sub("", prose.impersonal(sentence.text))))


def is_under(sentence: Sentence, cue: str) -> bool:
    """It is an item below a short heading that has the cue."""
    return (
        sentence.is_item and cue in cues.of_heading(sentence.heading) and cues.length(sentence.heading) <= 4
    )


def is_planned(sentence: Sentence) -> bool:
    heading = cues.of_heading(sentence.heading)
    return sentence.is_unticked or (sentence.is_item and bool(heading & {"next_heading", "offer"}))


def is_vague(sentence: Sentence) -> bool:
    """Such as "Both issues are fixed" or "All tests pass"."""
    least = 2 if cues.length(sentence.text.rstrip("。")) < 3 or sentence.introduces else 1
    return "praise" in sentence.cues or len(cues.specifics(sentence.text)) < least


def is_cause(sentence: Sentence) -> bool:
    return sentence.opens_section and "cause" in cues.of_heading(sentence.heading)


def is_numbered(sentence: Sentence) -> bool:
    """It opens a section such as "2. Tokens never expire", whose heading is the point."""
    return sentence.opens_section and bool(_NUMBER.match(sentence.heading))


def report(exchange: Exchange, *, is_latest: bool) -> list[Sentence]:
    """A reply's statements, in order. Of an earlier reply, only those that time does not undo."""
    kept: list[Sentence] = []
    for sentence in exchange.reply:
        if not is_statement(sentence) or is_planned(sentence) or sentence.is_row or sentence.is_folded:
            continue
        if any(is_under(sentence, cue) for cue in _FILED_ELSEWHERE):
            continue
        if not is_latest and (sentence.cues & {"passing", "next", "try"}):
            continue
        follows_on = bool(kept) and kept[-1] is sentence.before
        if (
            "leaning" not in sentence.cues
            or follows_on
            or not (sentence.before or _is_filler(sentence, exchange))
        ):
            kept.append(sentence)
    telling = [sentence for sentence in kept if cues.terms(sentence.text)]
    return telling if telling or exchange.files else kept


def _is_filler(sentence: Sentence, exchange: Exchange) -> bool:
    return cues.length(sentence.text) < 5 and len(exchange.reply) > 2


def opening(said: list[Sentence], enough: int, limit: int) -> list[str]:
    """The first statements that say something, until they come to about `enough` characters."""
    telling = [s for s in said if not (is_vague(s) or s.is_nested or "localhost" in s.text)]
    telling = [s for s in telling if not is_cause(s)] or telling
    taken: list[Sentence] = []
    texts: list[str] = []
    for sentence in telling or said[:2]:
        room = limit - (length := sum(len(text) + 2 for text in texts))
        text = standing_alone(sentence)
        if length > enough or (len(text) > room and room < 90):
            break
        is_third_item = sentence.is_item and sum(s.is_item for s in taken) >= 2
        is_orphan = "leaning" in sentence.cues and taken and sentence.before is not taken[-1]
        text = prose.fit(text, room)
        if not (is_third_item or is_orphan or (taken and text.endswith("…"))):
            taken.append(sentence)
            texts.append(text)
    return texts


def standing_alone(sentence: Sentence) -> str:
    """An item with no verb needs its heading, and one with a verb of its own needs no label."""
    if needs_heading(sentence) or is_cause(sentence) or is_numbered(sentence):
        return f"{_NUMBER.sub('', sentence.heading, count=1)}: {sentence.text}"
    label = _LABEL.match(sentence.text) if sentence.is_item else None
    rest = sentence.text[label.end() :] if label else ""
    return rest if len(cues.specifics(rest)) >= 3 else prose.impersonal(sentence.text)


def needs_heading(item: Sentence) -> bool:
    """As in "Removed: the old parser"."""
    hints = cues.of_heading(item.heading)
    is_verb = "result" in hints and "announcement" not in hints and cues.length(item.heading) <= 2
    return item.is_item and is_verb and "result" not in item.cues


def explained(sentence: Sentence, reply: list[Sentence]) -> str:
    """A few words that head an item say little without the sentence after them."""
    text = standing_alone(sentence)
    following = next((s for s in reply if s.before is sentence and is_statement(s)), None)
    if following and len(text) < 60 and not following.cues & {"passing", "next"}:
        return prose.in_a_row(text, prose.fit(following.text, LONGEST_LINE - len(text)))
    return prose.fit(text, LONGEST_LINE)


def in_context(sentence: Sentence, limit: int = 240) -> str:
    """A sentence that leans on the one before it brings that one along, or is not used."""
    if "leaning" not in sentence.cues and cues.length(sentence.text) >= 4:
        return prose.fit(sentence.text, limit)
    before = sentence.before
    if before is None or not is_statement(before) or "leaning" in before.cues:
        return ""
    first = prose.fit(before.text, limit // 2)
    return prose.in_a_row(first, prose.fit(sentence.text, limit - len(first) - 2))
