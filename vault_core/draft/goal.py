"""What the session was for, and its title."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import prose, wording
from vault_core.draft.story import Line, Story

_LONGEST_TITLE, _LONGEST_GOAL = 80, 420
_CLAUSE_END = re.compile(r"`[^`]*+`|(, | so | because | but | and then | — | - |; | \(|，|。)")
_PLAN = re.compile(r"^(?:(?:implementation )?plan(?: to| for)?:? |計畫：)|:? (?:implementation )?plan$", re.I)
_GOAL_LABEL = re.compile(r"^(?:the )?goal(?::| was| is)(?: to)? ", re.I)
_LIKELY, _UNLIKELY = 0.3, 0.08  # chances that a line states the goal


def goal(story: Story) -> str:
    """The first piece of work, then later ones that are about something else."""
    first = _from_plan(story) or _from_recap(story) or _from_request(story) or _from_name(story)
    first = first or _as_typed(story)
    later = _later_work(story, prose.terms(first))
    whole = prose.joined(first, f"Then: {'; '.join(later)}") if later else prose.joined(first)
    return whole if len(whole) <= _LONGEST_GOAL else prose.joined(first)


def title(story: Story, goal: str) -> str:
    pull_requests, subjects = story.of("pull_request"), _telling(story.of("subject"))
    first_sentence = next(prose.split(goal), "")
    names = (
        story.title("user"),
        story.title("client"),
        _plan_heading(story),
        _best_name(pull_requests) if len(pull_requests) <= 2 else "",
        _best_name(subjects) if len(subjects) <= 2 else "",
        first_sentence if len(first_sentence) <= _LONGEST_TITLE else "",
        _best_name(pull_requests or subjects),
        first_sentence,
    )
    return shorten(_first_clause(next(filter(None, names), "Session")), _LONGEST_TITLE).rstrip(".。")


def _first_clause(text: str) -> str:
    ends = [found.start() for found in _CLAUSE_END.finditer(text) if found[1]]
    fitting = [end for end in ends if 25 <= end <= _LONGEST_TITLE]
    return text[: fitting[-1]] if fitting and len(text) > _LONGEST_TITLE else text


def _chance(line: Line) -> float:
    return line.scores["goal"]


def _telling(names: list[Line]) -> list[Line]:
    return [line for line in names if line.scores["done"] >= 0.5]


def _best_name(names: list[Line]) -> str:
    return prose.without_commit_type(max(names, key=_chance).text) if names else ""


def _first_work(story: Story) -> int:
    """The first turn that changed something. What was asked up to then is what the session set out to do."""
    turns = (turn for turn, exchange in enumerate(story.exchanges) if exchange.edited)
    return next(turns, len(story.exchanges))


def _plan_heading(story: Story) -> str:
    headings = [line for line in story.of("plan") if line.sentence.form == "heading" and line.place <= 1]
    early = [line for line in headings if line.turn <= _first_work(story) and prose.length(line.text) > 2]
    return prose.capitalised(_PLAN.sub("", early[-1].text)) if early else ""


def _from_plan(story: Story) -> str:
    """Its heading says what, and its first paragraph says why."""
    if not (heading := _plan_heading(story)):
        return ""
    plan = [line for line in story.of("plan") if line.turn <= _first_work(story)]
    opening = [line for line in plan if line.turn == plan[-1].turn and line.place <= 5]
    why = [line for line in opening if line.sentence.form == "paragraph" and not line.sentence.is_lead_in]
    return prose.joined(heading, max(why, key=_chance).text if why else "")


def _from_recap(story: Story) -> str:
    """A recap opens with what the session is about."""
    openings = [line for line in story.of("recap") if line.place == 0 and line.following]
    text = _GOAL_LABEL.sub("", openings[0].text) if openings else ""
    return re.split("; |；", text)[0]


def _from_request(story: Story) -> str:
    """The likeliest sentence of the early prompts, with a neighbour that also tells."""
    asked = [line for line in story.of("prompt") if line.turn <= _first_work(story) and is_clear(line)]
    if not asked:
        return ""
    best = max(asked, key=_chance)
    name = _from_name(story)
    if _chance(best) < (_LIKELY if name else 0):
        return ""
    beside = [line for line in asked if line.turn == best.turn and abs(line.place - best.place) == 1]
    beside = [line for line in beside if _chance(line) >= _UNLIKELY and len(line.text + best.text) < 260]
    both = sorted([best, *sorted(beside, key=_chance)[-1:]], key=lambda line: line.place)
    return prose.joined(*(line.text for line in both))


def is_clear(request: Line) -> bool:
    """As against "yes", "do it" or "that one", which mean nothing without the reply before them."""
    is_whole = not request.sentence.is_lead_in and not wording.points_back(request.text)
    return is_whole and len(request.terms) >= 3


def _from_name(story: Story) -> str:
    names = story.of("pull_request") or _telling(story.of("subject"))
    return story.title("client") or _best_name([line for line in names if line.turn == names[0].turn])


def _as_typed(story: Story) -> str:
    """With nothing better, the first request is the goal, however little it says."""
    for turn, exchange in enumerate(story.exchanges):
        said = next((line.text for line in story.of("prompt") if line.turn == turn), "")
        if exchange.is_request and exchange.turn.command:
            return f"Run `/{exchange.turn.command}` {said}".strip()
        if exchange.is_request and said:
            return said
    return ""


def _later_work(story: Story, said: frozenset[str]) -> list[str]:
    found: list[Line] = []
    later = story.of("prompt", "plan", "pull_request", since=_first_work(story) + 1)
    for line in sorted(later, key=_chance, reverse=True):
        is_work = line.source != "prompt" or story.exchanges[line.turn].edited
        is_new = prose.share(line.terms, said) < 0.4 and all(line.turn != other.turn for other in found)
        if _chance(line) >= _LIKELY and is_work and is_new and is_clear(line) and len(line.text) <= 130:
            found.append(line)
            said |= line.terms
    in_order = sorted(found[:2], key=lambda line: line.turn)
    return [_PLAN.sub("", prose.without_commit_type(line.text)).rstrip(".。") for line in in_order]
