"""Decisions and Dead ends. The scorer is least sure of these, so a line must also sound like one."""

from vault_core.draft import phrases, picking
from vault_core.draft.scorer import SOURCES
from vault_core.draft.story import Line, Story

_DECISION, _LESSON, _IN_MID_TURN = 0.35, 0.3, 0.7  # least chances
_MOST = 2


def decisions(story: Story, said: list[Line], above: str) -> list[Line]:
    stated = [line for line in story.of("reply", "commit") if phrases.STATED_CHOICE.match(line.text)]
    likely = [line for line in _likely(story, "decision", _DECISION) if _is_choice(line)]
    return _new(likely + stated, said, above)


def dead_ends(story: Story, said: list[Line], above: str) -> list[Line]:
    faults = [line for line in _likely(story, "lesson", _LESSON) if line.tells_fault]
    return _new([line for line in faults if line.scores["lesson"] > line.scores.get("done", 0)], said, above)


def _likely(story: Story, kind: str, least: float) -> list[Line]:
    """What Claude says in mid-turn is often about a slip that it puts right. After the work comes chat."""
    lines = picking.likely(story.of(*SOURCES[kind]), kind, least)
    lines = [line for line in lines if line.source != "text" or line.scores[kind] >= _IN_MID_TURN]
    worked = [turn for turn, exchange in enumerate(story.exchanges) if exchange.worked]
    return [line for line in lines if not worked or line.turn <= worked[-1]]


def _is_choice(line: Line) -> bool:
    """An answer about how to commit is of no lasting use, and "because" may also give a fault's cause."""
    if line.source == "answer":
        return not phrases.GIT.search(line.text) and "branch" not in line.text
    is_lesson = line.scores["lesson"] >= line.scores["decision"] / 2 or line.tells_fault
    return bool(phrases.CHOICE.search(line.text)) and not is_lesson and len(line.terms) >= 8


def _new(lines: list[Line], said: list[Line], above: str) -> list[Line]:
    kept = [line for line in lines if not line.sentence.is_question and not picking.is_in(line.text, above)]
    return picking.in_order(picking.distinct(kept, said, _MOST))
