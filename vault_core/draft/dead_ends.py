"""Dead ends: what was tried and given up."""

import re
from collections.abc import Iterator
from itertools import pairwise

from vault_core.draft import cues, outcome, prose, reasons
from vault_core.draft.prose import Sentence
from vault_core.draft.reasons import LONGEST, Reason
from vault_core.draft.story import Exchange, Story

_NARRATION = re.compile(r"^(?:Now )?(?:let me|let's|I'll|I need to|we need to) ", re.IGNORECASE)
_NO_COURSE = cues.terms("went try different another simpler better way instead take")
_LOOKING = re.compile(r"Went on to (?:check|look|see|read|search|think)\b")
_TEST = re.compile(r"(?:^|[/_.-])(?:tests?|specs?|e2e)[/_.]")
_WEIGHTS = {
    "abandoned": 4,
    "obstacle": 1.5,
    "change_of_course": 1.5,
    "attempt": 1.5,
    "cause": 1,
    "reason": 0.5,
    "next": -2,
}


def dead_ends(story: Story) -> list[Reason]:
    found: list[Reason] = []
    for exchange in story.searched:
        found += [*_given_up(exchange), *_complained_of(exchange, story), *_taken_out(exchange, story)]
    for exchange, message in story.commits:
        for sentence in reasons.body(exchange, message):
            if sentence.cues & {"abandoned", "reversal"} and (text := outcome.in_context(sentence, LONGEST)):
                found.append(Reason(text, 5, exchange.turn.number))
    return reasons.best(found)


def _given_up(exchange: Exchange) -> Iterator[Reason]:
    """An approach is called off outright, or a setback is followed by a change of course."""
    said = [*exchange.remarks, *exchange.reply]
    setbacks = {"abandoned", "reversal", "obstacle", "negative"} if exchange.turn.calls else {"abandoned"}
    for sentence, following in pairwise([*said, None]):
        if sentence is None or not (reasons.is_claim(sentence) or _turns_midway(sentence)):
            continue
        if not sentence.before and outcome.is_under(sentence, "dead_end_heading"):
            yield Reason(outcome.explained(sentence, said), 5, exchange.turn.number)
        is_dropped = exchange.edited and (
            "reversal" in sentence.cues or {"removal", "attempt"} <= sentence.cues
        )
        is_setback = sentence.cues & setbacks or (
            following and {"attempt", "change_of_course", "narration"} <= following.cues
        )
        if (is_dropped or is_setback) and (text := outcome.in_context(sentence, LONGEST)):
            text, weight = prose.impersonal(text), reasons.weight(sentence, _WEIGHTS) + 3 * is_dropped
            if following and (course := _new_course(sentence, following)):
                weight += reasons.ENOUGH
                text = prose.in_a_row(prose.fit(text, 150), course * _names_a_course(course))
            elif is_dropped and (why := sentence.before) and why.cues & setbacks and why.text not in text:
                text = prose.in_a_row(prose.fit(why.text, 130), prose.fit(text, 130))
            if len(cues.specifics(text) - _NO_COURSE) >= 2:
                yield Reason(text, weight, exchange.turn.number)


def _turns_midway(sentence: Sentence) -> bool:
    """ "The driver has no savepoints, let me use two transactions instead." """
    return (
        {"obstacle", "change_of_course"} <= sentence.cues
        and not (_NARRATION.match(sentence.text) or sentence.cues & {"offer"})
        and "narration" in sentence.cues
    )


def _new_course(setback: Sentence, following: Sentence) -> str:
    is_near = following.before is setback or ("obstacle" in setback.cues and "narration" in following.cues)
    if not is_near or "change_of_course" not in following.cues - setback.cues or following.is_question():
        return ""
    course = prose.fit(_NARRATION.sub("Went on to ", following.text).replace("Went on to go ", "Went "), 110)
    return course if "change_of_course" in cues.of(course) else ""


def _names_a_course(course: str) -> bool:
    """ "Let me try a different approach" shows that there was a dead end, and no more."""
    return bool(cues.specifics(course) - _NO_COURSE) and not _LOOKING.match(course)


def _taken_out(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """Something that this session added was removed again, or the other way round."""
    earlier = [e for e in story.exchanges[: story.exchanges.index(exchange)] if e.edited or e.subjects][-6:]
    lines = [
        line for e in earlier for line in (*e.subjects, *(s.text for s in e.reply if "addition" in s.cues))
    ]
    if removal := next((r for r in exchange.removals if any(map(r.undoes, lines))), None):
        said = (*exchange.asked[:4], *exchange.remarks[:4])
        faults = (
            s.text
            for s in said
            if s.cues & {"negative", "obstacle"}
            and not s.cues & {"leaning", "request", "contrast"}
            and reasons.is_claim(s)
        )
        why = next((prose.capitalised(text) for text in faults if text.endswith((".", "。"))), "")
        what = "Removed, then put back" if removal.is_restored else "Tried, then dropped"
        yield Reason(
            prose.in_a_row(f"{what}: {removal.name}", prose.fit(why, 150)), 4.6, exchange.turn.number
        )


def _complained_of(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """The user says that the last change did not work: that change, and the cause that was then found."""
    index = story.exchanges.index(exchange)
    tried = next((e for e in reversed(story.exchanges[max(0, index - 2) : index]) if e.edited), None)
    if not (tried and exchange.complains) or (tried.files and all(map(_TEST.search, tried.files))):
        return
    cause = _cause(exchange)
    about = cues.terms(f"{exchange.request} {cause.text if cause else ''}")
    changes = [s for s in outcome.report(tried, is_latest=False) if len(cues.specifics(s.text)) >= 2][:14]
    changes = [s for s in changes if "result" in s.cues] or changes[:1]
    attempt = max(changes, key=lambda s: len(about & cues.terms(s.text)), default=None)
    if attempt and (len(changes) <= 2 or len(about & cues.terms(attempt.text)) >= 1 + (len(changes) > 3)):
        text = f"Did not fix it: {prose.fit(outcome.standing_alone(attempt), 120)}"
        yield Reason(
            prose.in_a_row(text, prose.fit(cause.text, 140) if cause else ""), 7, exchange.turn.number
        )


def _cause(exchange: Exchange) -> Sentence | None:
    """The one that is called so, else the first thing that Claude remarked on."""
    said = [
        s for s in (*exchange.remarks, *exchange.reply) if reasons.is_claim(s) and cues.length(s.text) >= 6
    ]
    first = [s for s in said[:1] if s in exchange.remarks and not s.cues & {"leaning", "result", "abandoned"}]
    return next(iter([s for s in said if "cause" in s.cues] + first), None)
