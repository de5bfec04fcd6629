"""Decisions and dead ends: why things are as they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault_core.draft import cues, outcome, prose, requests
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story

_LONGEST = 230
_TRAILER = re.compile(
    r"^(?:[A-Z][\w]*-[\w-]+: |🤖|Generated with |(?:Fixes|Closes|Refs):? #).*", re.MULTILINE
)
_RECOMMENDED = re.compile(r" ?[(（](?:recommended|推奨|推荐)[)）]", re.IGNORECASE)

# What each cue adds to the case for a sentence.
_FOR_DECISION = {
    "choice": 4,
    "contrast": 2.5,
    "reason": 1.5,
    "advice": 2.5,
    "cause": 1,
    "passing": -2,
    "next": -2,
}
_FOR_DEAD_END = {
    "abandoned": 4,
    "obstacle": 1.5,
    "change_of_course": 1.5,
    "cause": 1,
    "reason": 0.5,
    "next": -2,
}
_ENOUGH = 3.0


class Reason(NamedTuple):
    text: str
    weight: float
    turn: int


def decisions(story: Story) -> list[Reason]:
    found = []
    for exchange in (story.earlier, *story.exchanges):
        found += [*_chosen_by_user(exchange), *_from_commits(exchange)]
    for exchange in story.searched:
        found += _stated(exchange, story)
    return _best(found)


def dead_ends(story: Story) -> list[Reason]:
    found: list[Reason] = []
    for exchange in story.searched:
        found += [*_given_up(exchange), *_complained_of(exchange, story)]
    for exchange in (story.earlier, *story.exchanges):
        for sentence in _commit_sentences(exchange):
            if "abandoned" in sentence.cues and (text := outcome.in_context(sentence, _LONGEST)):
                found.append(Reason(text, 5, exchange.turn.number))
    return _best(found)


def _best(found: list[Reason]) -> list[Reason]:
    return sorted((r for r in found if r.weight >= _ENOUGH and r.text), key=lambda r: (-r.weight, -r.turn))


def _weight(sentence: Sentence, weights: dict[str, float]) -> float:
    return sum(weights.get(cue, 0) for cue in sentence.cues)


def _chosen_by_user(exchange: Exchange) -> Iterator[Reason]:
    """Answers to questions, reasons for refusing a tool, and standing rules."""
    number = exchange.turn.number
    for answer in exchange.texts("answer"):
        question, _, choice = answer.partition("\n")
        question = [*prose.split(prose.plain(question))][-1:]
        if question and (choice := _RECOMMENDED.sub("", prose.plain(choice))):
            yield Reason(f"{prose.fit(question[0], 120)} → {prose.fit(choice, 110)}", 4.2, number)
    for objection in exchange.texts("objection"):
        if cues.length(said := requests.gist(objection, 160)) >= 4:
            yield Reason(f"The user stopped a step: “{said.rstrip('.')}”", 3.2, number)
    for sentence in exchange.asked if not requests.heading_of(exchange.prompt) else ():
        if "constraint" in sentence.cues and not sentence.is_question() and cues.length(sentence.text) >= 4:
            yield Reason(f"User: {prose.capitalised(prose.fit(sentence.text, 180))}", 5, number)


def _commit_sentences(exchange: Exchange) -> Iterator[Sentence]:
    for commit in exchange.turn.commits[-6:]:
        yield from _body(exchange, commit.message.text)


def _body(exchange: Exchange, message: str) -> list[Sentence]:
    return prose.sentences(exchange.local(_TRAILER.sub("", message.partition("\n")[2])), wrapped=True)


def _from_commits(exchange: Exchange) -> Iterator[Reason]:
    """In any language, a commit's body says why. With no cue, its first sentence is taken to."""
    for commit in exchange.turn.commits[-6:]:
        body = [
            s for s in _body(exchange, commit.message.text) if outcome.is_statement(s) and not s.introduces
        ]
        argued = [s for s in body if _weight(s, _FOR_DECISION) >= 1.5 and "abandoned" not in s.cues]
        for sentence in argued[:2]:
            weight = 2 + _weight(sentence, _FOR_DECISION)
            yield Reason(_with_subject(commit.message.text, sentence), weight, exchange.turn.number)
        if not argued and body and not body[0].is_item:
            yield Reason(_with_subject(commit.message.text, body[0]), _ENOUGH, exchange.turn.number)


def _with_subject(message: str, sentence: Sentence) -> str:
    subject = prose.capitalised(prose.without_commit_type(message.partition("\n")[0]))
    if cues.share(cues.terms(subject), cues.terms(sentence.text)) >= 0.6 or len(subject) > 100:
        return outcome.in_context(sentence, _LONGEST)
    return f"{prose.finished(subject)} {prose.fit(sentence.text, _LONGEST + 20 - len(subject))}"


def _stated(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """A reply after work reports a choice; one without work only weighs it, unless it gives a verdict."""
    accepted = any(e.worked and not e.request for e in story.after(exchange)[:1])
    plans = [sentence for plan in exchange.texts("plan") for sentence in exchange.parse(plan)]
    for said, bonus in (
        (exchange.reply, 0.7 if exchange.worked else -0.7),
        (exchange.remarks, -0.6),
        (plans, 0),
    ):
        for sentence in said:
            weight = _weight(sentence, _FOR_DECISION) + bonus + (accepted and "advice" in sentence.cues) * 1.5
            if sentence.is_item and not sentence.before and "choice" in cues.of_heading(sentence.heading):
                weight += 3
            if weight >= _ENOUGH and _is_claim(sentence) and "abandoned" not in sentence.cues:
                yield Reason(outcome.in_context(sentence, _LONGEST), weight, exchange.turn.number)


def _is_claim(sentence: Sentence) -> bool:
    is_supposed = cues.words(sentence.text)[:1] in (["if"], ["when"], ["unless"])
    return outcome.is_statement(sentence) and not is_supposed and not outcome.is_planned(sentence)


def _given_up(exchange: Exchange) -> Iterator[Reason]:
    """An approach is called off outright, or an obstacle is followed by a change of course."""
    said = [*exchange.remarks, *exchange.reply]
    for sentence, following in zip(said, [*said[1:], None], strict=False):
        weight = _weight(sentence, _FOR_DEAD_END)
        if not sentence.cues & {"abandoned", "obstacle"} or not _is_claim(sentence):
            continue
        text = outcome.in_context(sentence, _LONGEST)
        if following and following.before is sentence and "change_of_course" in following.cues and text:
            weight += 2
            text = prose.joined([text, following.text], _LONGEST + 30)
        if not exchange.turn.calls and "abandoned" not in sentence.cues:
            continue
        yield Reason(text, weight, exchange.turn.number)


def _complained_of(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """The user says that the last change did not work: that change, and the cause that was then found."""
    if not any("complaint" in sentence.cues for sentence in exchange.asked[:3]):
        return
    index = story.exchanges.index(exchange)
    tried = next((e for e in reversed(story.exchanges[max(0, index - 2) : index]) if e.edited), None)
    if tried is None:
        return
    said = [s for s in (*exchange.remarks, *exchange.reply) if _is_claim(s) and cues.length(s.text) >= 6]
    cause = next((s for s in said if "cause" in s.cues), said[0] if said else None)
    attempt = outcome.opening(outcome.report(tried, is_latest=False), 1, 110)
    if attempt:
        why = prose.fit(cause.text, 140) if cause else ""
        yield Reason(f"Did not work: {attempt} {why}".strip(), 4.5, exchange.turn.number)
