"""Decisions and Dead ends. The scorer is least sure of these, so a line must also give a reason."""

from vault_core.draft import phrases, picking
from vault_core.draft.scorer import SOURCES
from vault_core.draft.story import Line, Story

_DECISION, _LESSON, _IN_MID_TURN = 0.38, 0.32, 0.7  # least chances
_MOST = 2


def decisions(story: Story, said: list[Line], above: str) -> list[Line]:
    stated = [line for line in story.of("reply", "commit") if phrases.STATED_CHOICE.match(line.text)]
    return _new(_likely(story, "decision", _DECISION) + stated, said, above)


def dead_ends(story: Story, said: list[Line], above: str) -> list[Line]:
    return _new(_likely(story, "lesson", _LESSON), said, above)


def _likely(story: Story, kind: str, least: float) -> list[Line]:
    """What Claude says in mid-turn is often about a slip that it then puts right."""
    lines = picking.likely(story.of(*SOURCES[kind]), kind, least)
    return [line for line in lines if line.source != "text" or line.scores[kind] >= _IN_MID_TURN]


def _new(lines: list[Line], said: list[Line], above: str) -> list[Line]:
    kept = [line for line in lines if _gives_reason(line) and not picking.is_in(line, above)]
    return picking.distinct(kept, said, _MOST)


def _gives_reason(line: Line) -> bool:
    if line.sentence.is_question or phrases.GIT.search(line.text[:40]):
        return False
    return line.source == "answer" or bool(phrases.REASON.search(line.text))
