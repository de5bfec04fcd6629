"""Decisions: why things are as they are."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from vault_core.draft import cues, outcome, prose, requests
from vault_core.draft.prose import Sentence
from vault_core.draft.story import Exchange, Story

LONGEST = 230
_TRAILER = re.compile(
    r"^(?:[A-Z][\w]*-[\w-]+: |🤖|Generated with |(?:Fixes|Closes|Refs):? #).*", re.MULTILINE
)
_RECOMMENDED = re.compile(r" ?[(（](?:recommended|推奨|推荐)[)）]", re.IGNORECASE)

_ROUTINE = re.compile(r"(?:tests?|style)[(:]")
_NO_SUBJECT = re.compile(r"(?!As |Is |Was |This |Thus )[A-Z][a-z]+s (?:the|an?) ")
_FOR_NOW = re.compile(r"\b(?:yet|forget|worry|commit|push)\b")
_CODE = re.compile(r"`([^`]{4,})`")

# What each cue adds to the case for a sentence.
_WEIGHTS = {
    "choice": 4.5, "intent": 3.2, "contrast": 2.4, "advice": 2.3, "reason": 1.6, "result": 0.8,
    "passing": -2, "next": -1, "cause": -0.5, "benefit": -1,
}  # fmt: skip
_ARGUES = {"choice", "intent", "contrast", "advice", "reason"}
_MOST_OF_A_TURN = 3
_MOST_WEAK = 5  # a change with no stated reason is listed only while there are fewer decisions than this
ENOUGH, _STRONG = 3.0, 4.2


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
        found += [*_stated(exchange, story), *_picked(exchange, story), *_corrected(exchange, story)]
    kept = [reason for reason in best(found)[:16] if not story.is_undone(reason.text, reason.turn)]
    argued = [r for r in kept[_MOST_WEAK:] if r.weight >= _STRONG or "reason" in cues.of(r.text)]
    return kept[:_MOST_WEAK] + argued


def best(found: list[Reason]) -> list[Reason]:
    """The later counts for more, and one talkative turn does not crowd out the others."""
    taken: Counter[int] = Counter()
    ranked: list[tuple[float, Reason]] = []
    latest = max((reason.turn for reason in found), default=0)
    found = [reason for reason in found if reason.weight >= ENOUGH and reason.text]
    for reason in sorted(found, key=lambda reason: (-reason.weight, -reason.turn))[:60]:
        if any(_is_retold(reason, other) for _, other in ranked):
            continue
        taken[reason.turn] += 1
        if taken[reason.turn] <= _MOST_OF_A_TURN or reason.weight >= _STRONG:
            age = min(latest - reason.turn, 40)
            ranked.append((reason.weight - taken[reason.turn] * 0.7 - age / 20, reason))
    return [reason for _, reason in sorted(ranked, key=lambda entry: -entry[0])]


def _is_retold(one: Reason, other: Reason) -> bool:
    """A remark, the reply and the commit each tell of the same choice in their own words."""
    fewer, more = sorted((cues.specifics(one.text), cues.specifics(other.text)), key=len)
    names = set(_CODE.findall(one.text)) & set(_CODE.findall(other.text))
    if abs(one.turn - other.turn) > (4 if names else 1) or " → " in one.text:
        return False
    return len(fewer & more) >= 3 - 2 * bool(names) and cues.share(fewer, more) >= (0.25 if names else 0.35)


def weight(sentence: Sentence, weights: dict[str, float] = _WEIGHTS) -> float:
    return sum(weights.get(cue, 0) for cue in sentence.cues)


def _chosen_by_user(exchange: Exchange) -> Iterator[Reason]:
    """Answers to questions, reasons for refusing a tool, and standing rules."""
    number = exchange.turn.number
    for answer in exchange.texts("answer"):
        question, _, choice = answer.partition("\n")
        asked = list(prose.split(prose.plain(question)))
        question = next((text for text in reversed(asked) if text.endswith(("?", "？"))), "".join(asked[-1:]))
        choice = _RECOMMENDED.sub("", prose.plain(choice))
        if question and choice and not _is_about_process(question, choice):
            yield Reason(
                f"{prose.fit(question, 120)} → {prose.joined(list(prose.split(choice)), 130)}", 4.2, number
            )
    for objection in exchange.texts("objection"):
        said = requests.gist(objection, 160)
        hints = cues.of(objection) & {"constraint", "contrast", "negative"}
        if (hints or not cues.is_english(said)) and cues.length(said) >= 3 and "?" not in said:
            yield Reason(f"User: {said}", 4.2, number)
    for sentence in exchange.asked if not requests.heading_of(exchange.prompt) else ():
        is_rule = "constraint" in sentence.cues or {"request", "contrast"} <= sentence.cues
        is_lasting = len(cues.specifics(sentence.text)) >= 2 and not _FOR_NOW.search(sentence.text)
        if is_rule and is_lasting and not sentence.is_question() and cues.length(sentence.text) >= 4:
            yield Reason(f"User: {prose.fit(requests.tidy(sentence.text), 180)}", 5, number)


def _is_about_process(question: str, choice: str) -> bool:
    """ "How shall I go on?" "Start now." A plain yes to a question that names something is a decision."""
    label = choice.partition(": ")[0]
    return cues.is_assent(label) and (question.startswith("How ") or len(cues.specifics(question)) < 2)


def _corrected(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """The user stopped an edit, or opened with "no", and other work followed."""
    answer = next(iter(story.after(exchange)), None)
    if not (answer and answer.edited and answer.asked and len(answer.prompt) <= 240) or answer.complains:
        return
    was_stopped = exchange.edited and exchange.ending == "interrupted"
    hints = cues.of(answer.prompt)
    objects = hints & {"negative", "contrast"} or not cues.is_english(answer.prompt)
    is_statement = not any(sentence.is_question() for sentence in answer.asked)
    if (
        (was_stopped or "correction" in hints)
        and objects
        and is_statement
        and len(cues.specifics(answer.request)) >= 4
    ):
        yield Reason(f"User: {answer.request}", 5.1, answer.turn.number)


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
            s for s in reply if s.cues & {"advice", "reason"} and named & cues.terms(s.text) and is_claim(s)
        )
        why = next((outcome.in_context(sentence, 170) for sentence in advice), "")
        asked = why or prose.fit(reply[-1].text, 150)
        yield Reason(f"{asked} → {answer.request}", 4.5, answer.turn.number)


def body(exchange: Exchange, message: str) -> list[Sentence]:
    return prose.sentences(exchange.local(_TRAILER.sub("", message.partition("\n")[2])), wrapped=True)


def _from_commit(exchange: Exchange, message: str) -> Iterator[Reason]:
    """In any language, a commit's body says why. With no cue, its first sentence is taken to."""
    if _ROUTINE.match(message):
        return
    said = [s for s in body(exchange, message) if outcome.is_statement(s) and not s.introduces]
    argued = [s for s in said if weight(s) >= 1.5 and "abandoned" not in s.cues]
    if why := max(argued, key=weight, default=None):
        yield Reason(_with_subject(message, why), 2 + weight(why), exchange.turn.number)
    elif said and not said[0].is_item and ": " not in said[0].text[:20]:
        yield Reason(_with_subject(message, said[0]), ENOUGH, exchange.turn.number)


def _with_subject(message: str, sentence: Sentence) -> str:
    subject = prose.capitalised(prose.without_commit_type(message.partition("\n")[0]))
    is_whole = sentence.is_item or cues.share(cues.specifics(subject), cues.terms(sentence.text)) >= 0.6
    if (is_whole and not sentence.text.partition(" ")[0].endswith("s")) or len(
        subject
    ) > 100:  # "Prevents a leak"
        return outcome.in_context(sentence, LONGEST)
    return prose.in_a_row(subject, prose.fit(sentence.text, LONGEST + 20 - len(subject)))


def _stated(exchange: Exchange, story: Story) -> Iterator[Reason]:
    """A reply after work reports a choice; one without work only weighs it, unless it gives a verdict."""
    accepted = any(e.worked and not e.request for e in story.after(exchange)[:1])
    is_weighing = exchange.request.endswith(("?", "？"))
    plans = [
        sentence
        for plan in (*exchange.texts("plan"), exchange.pasted_plan)
        for sentence in exchange.parse(plan)
    ]
    for said, bonus in (
        (exchange.reply, 0.7 if exchange.worked else -0.7),
        (exchange.remarks, -0.6),
        (plans, 0),
    ):
        for sentence in said:
            is_verdict = sentence.cues & {"choice", "advice", "intent"}
            if not (exchange.worked or is_weighing or said is plans or is_verdict):
                continue
            explains_code = exchange.worked and said is exchange.reply and "`" in sentence.text
            case = _case_for(sentence, explains_code) + bonus + (accepted and "advice" in sentence.cues) * 1.5
            if case >= ENOUGH and is_claim(sentence) and "abandoned" not in sentence.cues:
                is_label = sentence.is_item and not sentence.before and len(sentence.text) < 60
                text = (
                    outcome.explained(sentence, said) if is_label else outcome.in_context(sentence, LONGEST)
                )
                lost_its_point = sentence.cues & _ARGUES and not cues.of(text) & _ARGUES  # in the cutting
                if cues.specifics(text) and not (lost_its_point or _NO_SUBJECT.match(text)):
                    yield Reason(prose.impersonal(text), case, exchange.turn.number)


def _case_for(sentence: Sentence, explains_code: bool) -> float:
    if outcome.is_under(sentence, "tour_heading"):
        return 0
    case = weight(sentence) + 3 * (not sentence.before and outcome.is_under(sentence, "decision_heading"))
    if (
        "reason" in sentence.cues
        and "result" not in sentence.cues
        and (explains_code or not cues.is_english(sentence.text))
    ):
        case += _WEIGHTS["result"]  # whose verbs the lists cannot all know
    return case


def is_claim(sentence: Sentence) -> bool:
    is_supposed = cues.words(sentence.text)[:1] in (["if"], ["even"], ["when"], ["unless"])
    return (
        outcome.is_statement(sentence)
        and not sentence.is_folded
        and not is_supposed
        and not outcome.is_planned(sentence)
    )
