"""Decisions and dead ends: why things are as they are."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from vault_core.draft import cues, outcome, prose, requests
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story

_LONGEST = 230
_TRAILER = re.compile(
    r"^(?:[A-Z][\w]*-[\w-]+: |🤖|Generated with |(?:Fixes|Closes|Refs):? #).*", re.MULTILINE
)
_RECOMMENDED = re.compile(r" ?[(（](?:recommended|推奨|推荐)[)）]", re.IGNORECASE)

_NARRATION = re.compile(r"^(?:Now )?(?:let me|let's|I'll|I need to|we need to) ", re.IGNORECASE)

# What each cue adds to the case for a sentence.
_FOR_DECISION = {
    "choice": 4.5, "intent": 2.8, "contrast": 2.4, "advice": 2.3, "reason": 1.6, "result": 0.8,
    "passing": -2, "next": -1, "cause": -0.5,
}  # fmt: skip
_FOR_DEAD_END = {
    "abandoned": 4,
    "obstacle": 1.5,
    "change_of_course": 1.5,
    "cause": 1,
    "reason": 0.5,
    "next": -2,
}
_MOST_OF_A_TURN = 3
_ENOUGH = 3.0


class Reason(NamedTuple):
    text: str
    weight: float
    turn: int


def decisions(story: Story) -> list[Reason]:
    found: list[Reason] = []
    for exchange in (story.earlier, *story.exchanges):
        found += _chosen_by_user(exchange)
    for exchange, message in story.commits:
        found += _from_commit(exchange, message)
    for exchange in story.searched:
        found += [*_stated(exchange, story), *_picked(exchange, story)]
    return [reason for reason in _best(found)[:16] if not story.is_undone(reason.text, reason.turn)]


def dead_ends(story: Story) -> list[Reason]:
    found: list[Reason] = []
    for exchange in story.searched:
        found += [*_given_up(exchange), *_complained_of(exchange, story), *_taken_out(exchange, story)]
    for exchange, message in story.commits:
        for sentence in _body(exchange, message):
            if sentence.cues & {"abandoned", "reversal"} and (text := outcome.in_context(sentence, _LONGEST)):
                found.append(Reason(text, 5, exchange.turn.number))
    return _best(found)


def _best(found: list[Reason]) -> list[Reason]:
    """The later counts for more, and one talkative turn does not crowd out the others."""
    taken: Counter[int] = Counter()
    ranked = []
    latest = max((reason.turn for reason in found), default=0)
    for reason in sorted(found, key=lambda reason: (-reason.weight, -reason.turn)):
        if reason.weight >= _ENOUGH and reason.text:
            taken[reason.turn] += 1
            if taken[reason.turn] <= _MOST_OF_A_TURN or reason.weight >= 4.2:
                ranked.append(
                    (reason.weight - taken[reason.turn] * 0.7 - min(latest - reason.turn, 40) / 20, reason)
                )
    return [reason for _, reason in sorted(ranked, key=lambda entry: -entry[0])]


def _weight(sentence: Sentence, weights: dict[str, float]) -> float:
    return sum(weights.get(cue, 0) for cue in sentence.cues)


def _chosen_by_user(exchange: Exchange) -> Iterator[Reason]:
    """Answers to questions, reasons for refusing a tool, and standing rules."""
    number = exchange.turn.number
    for answer in exchange.texts("answer"):
        question, _, choice = answer.partition("\n")
        asked = list(prose.split(prose.plain(question)))
        question = next((text for text in reversed(asked) if text.endswith(("?", "？"))), "".join(asked[-1:]))
        if question and (choice := _RECOMMENDED.sub("", prose.plain(choice))):
            yield Reason(f"{prose.fit(question, 120)} → {prose.fit(choice, 130)}", 4.2, number)
    for objection in exchange.texts("objection"):
        said = requests.gist(objection, 160)
        hints = cues.of(objection) & {"constraint", "contrast", "negative"}
        if (hints or not cues.is_english(said)) and cues.length(said) >= 3:
            yield Reason(f"User: {said}", 4.2, number)
    for sentence in exchange.asked if not requests.heading_of(exchange.prompt) else ():
        is_rule = "constraint" in sentence.cues or {"request", "contrast"} <= sentence.cues
        if is_rule and not sentence.is_question() and cues.length(sentence.text) >= 4:
            yield Reason(f"User: {prose.capitalised(prose.fit(sentence.text, 180))}", 5, number)


def _picked(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """Claude offered alternatives, the user named one in a few words, and work followed."""
    reply, answer = exchange.reply, next(iter(story.after(exchange)), None)
    if not (
        reply and reply[-1].is_question() and "alternatives" in reply[-1].cues and answer and answer.edited
    ):
        return
    named = cues.terms(answer.request) & cues.terms(reply[-1].text)
    if named and cues.length(answer.prompt) <= 8:
        advice = (
            s for s in reply if s.cues & {"advice", "reason"} and named & cues.terms(s.text) and _is_claim(s)
        )
        why = next((outcome.in_context(sentence, 170) for sentence in advice), "")
        chosen = (
            f"User: {answer.request} {why}" if why else f"{prose.fit(reply[-1].text, 150)} → {answer.request}"
        )
        yield Reason(chosen, 4.5, answer.turn.number)


def _body(exchange: Exchange, message: str) -> list[Sentence]:
    return prose.sentences(exchange.local(_TRAILER.sub("", message.partition("\n")[2])), wrapped=True)


def _from_commit(exchange: Exchange, message: str) -> Iterator[Reason]:
    """In any language, a commit's body says why. With no cue, its first sentence is taken to."""
    body = [s for s in _body(exchange, message) if outcome.is_statement(s) and not s.introduces]
    argued = [s for s in body if _weight(s, _FOR_DECISION) >= 1.5 and "abandoned" not in s.cues]
    if best := max(argued, key=lambda sentence: _weight(sentence, _FOR_DECISION), default=None):
        yield Reason(_with_subject(message, best), 2 + _weight(best, _FOR_DECISION), exchange.turn.number)
    elif body and not body[0].is_item:
        yield Reason(_with_subject(message, body[0]), _ENOUGH, exchange.turn.number)


def _with_subject(message: str, sentence: Sentence) -> str:
    subject = prose.capitalised(prose.without_commit_type(message.partition("\n")[0]))
    if (
        sentence.is_item
        or cues.share(cues.terms(subject), cues.terms(sentence.text)) >= 0.5
        or len(subject) > 100
    ):
        return outcome.in_context(sentence, _LONGEST)
    return f"{prose.finished(subject)} {prose.fit(sentence.text, _LONGEST + 20 - len(subject))}"


def _stated(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """A reply after work reports a choice; one without work only weighs it, unless it gives a verdict."""
    accepted = any(e.worked and not e.request for e in story.after(exchange)[:1])
    is_weighing = exchange.request.endswith(("?", "？"))
    plans = [sentence for plan in exchange.texts("plan") for sentence in exchange.parse(plan)]
    for said, bonus in (
        (exchange.reply, 0.7 if exchange.worked else -0.7),
        (exchange.remarks, -0.6),
        (plans, 0),
    ):
        for sentence in said:
            weight = _weight(sentence, _FOR_DECISION) + bonus + (accepted and "advice" in sentence.cues) * 1.5
            if not sentence.before and outcome.is_under(sentence, "decision_heading"):
                weight += 3
            if (
                "reason" in sentence.cues
                and "result" not in sentence.cues
                and not cues.is_english(sentence.text)
            ):
                weight += _FOR_DECISION["result"]  # whose verbs the lists know only in English
            if not (exchange.worked or is_weighing or said is plans or sentence.cues & {"choice", "advice"}):
                continue
            if weight >= _ENOUGH and _is_claim(sentence) and "abandoned" not in sentence.cues:
                is_label = sentence.is_item and not sentence.before and len(sentence.text) < 60
                text = (
                    outcome.explained(sentence, said) if is_label else outcome.in_context(sentence, _LONGEST)
                )
                yield Reason(prose.impersonal(text), weight, exchange.turn.number)


def _is_claim(sentence: Sentence) -> bool:
    is_supposed = cues.words(sentence.text)[:1] in (["if"], ["when"], ["unless"])
    return (
        outcome.is_statement(sentence)
        and not sentence.is_folded
        and not is_supposed
        and not outcome.is_planned(sentence)
    )


def _given_up(exchange: Exchange) -> Iterator[Reason]:
    """An approach is called off outright, or a setback is followed by a change of course."""
    said = [*exchange.remarks, *exchange.reply]
    for sentence, following in pairwise([*said, None]):
        if sentence is None or not _is_claim(sentence):
            continue
        if not sentence.before and outcome.is_under(sentence, "dead_end_heading"):
            yield Reason(outcome.explained(sentence, said), 5, exchange.turn.number)
        setbacks = {"abandoned", "reversal", "obstacle", "negative"} if exchange.turn.calls else {"abandoned"}
        if sentence.cues & setbacks and (text := outcome.in_context(sentence, _LONGEST)):
            weight = _weight(sentence, _FOR_DEAD_END) + 3 * ("reversal" in sentence.cues and exchange.edited)
            if following and (course := _new_course(sentence, following)):
                weight, text = weight + _ENOUGH, f"{prose.finished(prose.fit(text, 150))} {course}"
            yield Reason(prose.impersonal(text), weight, exchange.turn.number)


def _new_course(setback: Sentence, following: Sentence) -> str:
    if following.before is not setback or "change_of_course" not in following.cues - setback.cues:
        return ""
    course = prose.fit(_NARRATION.sub("Went on to ", following.text), 110)
    return course if "change_of_course" in cues.of(course) else ""


def _taken_out(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """Something that this session added was removed again, or the other way round."""
    earlier = [e for e in story.exchanges[: story.exchanges.index(exchange)] if e.edited or e.subjects][-6:]
    lines = [
        line for e in earlier for line in (*e.subjects, *(s.text for s in e.reply if "addition" in s.cues))
    ]
    if removal := next((r for r in exchange.removals if any(map(r.undoes, lines))), None):
        said = (*exchange.asked[:4], *exchange.remarks[:4])
        faults = (
            s for s in said if s.cues & {"negative", "obstacle"} and not s.cues & {"leaning", "request"}
        )
        why = next(
            (prose.capitalised(s.text) for s in faults if _is_claim(s) and s.text.endswith((".", "。"))), ""
        )
        what = "Removed, then put back" if removal.is_restored else "Tried, then dropped"
        yield Reason(f"{what}: {removal.name}. {prose.fit(why, 150)}".strip(), 4.6, exchange.turn.number)


def _complained_of(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """The user says that the last change did not work: that change, and the cause that was then found."""
    if not any("complaint" in sentence.cues for sentence in exchange.asked[:3]):
        return
    index = story.exchanges.index(exchange)
    tried = next((e for e in reversed(story.exchanges[max(0, index - 2) : index]) if e.edited), None)
    if tried is None:
        return
    said = [s for s in (*exchange.remarks, *exchange.reply) if _is_claim(s) and cues.length(s.text) >= 6]
    said = [s for s in said if "cause" in s.cues or not s.cues & {"leaning", "result"}]
    cause = next((s for s in said if "cause" in s.cues), said[0] if said else None)
    about = cues.terms(f"{exchange.request} {cause.text if cause else ''}")
    changes = [s for s in outcome.report(tried, is_latest=False) if len(cues.terms(s.text)) >= 2][:14]
    changes = [s for s in changes if "result" in s.cues] or changes[:1]
    attempt = max(changes, key=lambda s: len(about & cues.terms(s.text)), default=None)
    if attempt and (len(tried.reply) <= 3 or len(about & cues.terms(attempt.text)) >= 1 + (len(changes) > 3)):
        text = prose.fit(prose.impersonal(attempt.text), 120).rstrip(".。")
        why = prose.fit(cause.text, 140) if cause else ""
        yield Reason(
            f"{text}, but the user said that it did not work. {why}".strip(), 4.5, exchange.turn.number
        )
