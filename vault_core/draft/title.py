"""The title: the best name that the work was given."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import goal, phrases, prose
from vault_core.draft.story import Story

_LONGEST = 80
_CLAUSE_END = re.compile(r"`[^`]*+`|(, | so | because | but | and then | — | - |; | \(|，|。)")
_SIDE_CLAUSE = ("Before ", "After ", "While ", "When ", "If ", "Since ", "To ")


def title(story: Story, purpose: str) -> str:
    asked, planned = next(prose.split(purpose), ""), goal.plan_heading(goal.first_plan(story))
    given = (story.title("user"), story.title("client"))
    is_one_piece = len(story.of("pull_request")) == 1 or len(story.commits) <= 2
    names = (
        *(name for name in given if " " in name or not planned),  # a plan's session may be named-like-this
        planned,
        goal.name_of_work(story) if is_one_piece else "",
        asked if len(asked) <= _LONGEST and phrases.ORDER.search(asked) else "",
        goal.name_of_work(story),
        asked,
        _most_edited(story),
    )
    return shorten(_first_clauses(next(filter(None, names), "")), _LONGEST).rstrip(".。") or "Session"


def _most_edited(story: Story) -> str:
    edited = [(edits.count, path) for exchange in story.exchanges for path, edits in exchange.files]
    return f"Work on {max(edited)[1]}" if edited else ""


def _first_clauses(text: str) -> str:
    if len(text) <= _LONGEST or text.startswith(_SIDE_CLAUSE):
        return text
    ends = [found.start() for found in _CLAUSE_END.finditer(text) if found[1]]
    return text[: max((end for end in ends if 25 <= end <= _LONGEST), default=len(text))]
