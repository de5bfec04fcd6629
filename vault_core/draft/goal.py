"""What the session was for."""

import re

from vault_core.draft import phrases, prose, wording
from vault_core.draft.story import Line, Story

_LONGEST = 420
_WITH_NEIGHBOUR = 185  # characters. Of a longer pair, the brief might show only the neighbour
_PLAN = re.compile(r"^(?:(?:implementation )?plan(?: to| for)?:? |計畫：)|:? (?:implementation )?plan$", re.I)
_GOAL_LABEL = re.compile(r"^(?:the )?goal(?::| was| is)(?: to)? |^(?:you|we)(?:'re| are| were) ", re.I)
_LIKELY, _POSSIBLE, _UNLIKELY = 0.3, 0.2, 0.08  # chances that a line states the goal


def goal(story: Story) -> str:
    """The first piece of work, then later ones that are about something else."""
    first = _from_plan(story) or _from_recap(story) or _from_name_and_request(story) or _as_typed(story)
    later = _later_work(story, prose.terms(first))
    whole = prose.joined(first, f"Then: {'; '.join(later)}") if later else prose.joined(first)
    return whole if len(whole) <= _LONGEST else prose.joined(first)


def _chance(line: Line) -> float:
    return line.scores["goal"]


def name_of_work(story: Story) -> str:
    """The pull request or commit that best names the first piece of work. Code counts before docs."""
    names = story.names()
    files = [path for exchange in story.exchanges for path, _ in exchange.files]
    if sum(path.endswith(".md") for path in files) * 2 < len(files):
        names = [line for line in names if line.sentence.heading != "docs"]
    names = [line for line in names if line.sentence.heading not in ("docs", "chore", "test")] or names
    first = next((line.turn for line in names if line.source == "pull_request"), len(story.exchanges))
    names = [line for line in names if line.turn <= first]
    return max(names, key=lambda line: _chance(line) + line.scores["done"] / 4).text if names else ""


def _first_work(story: Story) -> int:
    """The first turn that changed something. What was asked up to then is what the session set out to do."""
    turns = (turn for turn, exchange in enumerate(story.exchanges) if exchange.edited)
    return next(turns, len(story.exchanges))


def first_plan(story: Story) -> list[Line]:
    """The last one before the work began, as it replaced any others."""
    early = [line for line in story.of("plan") if line.turn <= _first_work(story)]
    return [line for line in early if line.turn == early[-1].turn]


def plan_heading(plan: list[Line]) -> str:
    headings = [line for line in plan if line.sentence.form == "heading" and line.place <= 1 and line.terms]
    name = _PLAN.sub("", headings[0].text) if headings else ""
    return prose.capitalised(name) if prose.length(name) > 1 else ""


def _from_plan(story: Story) -> str:
    """Its heading says what, and its first paragraph says why."""
    plan = first_plan(story)
    why = [line for line in plan if line.sentence.form == "paragraph" and is_clear(line) and line.place <= 7]
    why = [line for line in why if _chance(line) >= _UNLIKELY or line.sentence.heading == "Context"]
    heading = plan_heading(plan)
    return heading and prose.joined(heading, max(why, key=_chance).text if why else "")


def _from_recap(story: Story) -> str:
    """A recap opens with what the session is about."""
    openings = [line for line in story.of("recap") if line.place == 0 and line.following]
    text = _GOAL_LABEL.sub("", openings[0].text) if openings else ""
    return re.split("; |；", text)[0]


def _from_name_and_request(story: Story) -> str:
    """A name is better worded than most requests, but a request may say more, or why."""
    name = story.title("client") or name_of_work(story)
    asked = [line for line in story.of("prompt") if line.turn <= _first_work(story) and is_clear(line)]
    best = max(asked, key=_chance, default=None)
    if not name:
        is_goal = best and (_chance(best) >= _UNLIKELY or phrases.ORDER.match(best.text))
        return _with_neighbour(best, asked) if best and is_goal else ""
    if not best or phrases.LOOSE_END.search(best.text):
        return name
    shared = prose.share(wording.specifics(name), best.terms)
    if _can_replace_name(story, best, shared):
        return _with_neighbour(best, asked)
    adds_something = shared < 0.8 and len(best.terms - prose.terms(name)) >= 4
    return prose.joined(name, best.text) if adds_something and _chance(best) >= _POSSIBLE else name


def _can_replace_name(story: Story, request: Line, shared: float) -> bool:
    """An order that says what the name does, or says enough by itself. `shared` is of the name's terms."""
    if not phrases.ORDER.search(request.text):
        return False
    if shared >= (0.5 if len(request.text) <= 60 else 0.8):
        return True
    is_full = _chance(request) >= _LIKELY and len(request.terms) >= 4
    return is_full and not story.title("client") and not 0 < shared < 0.5


def _with_neighbour(best: Line, asked: list[Line]) -> str:
    """A request often takes two sentences: what is wrong, and what to do."""
    least = min(_UNLIKELY, _chance(best) / 2)
    beside = [line for line in asked if line.turn == best.turn and abs(line.place - best.place) == 1]
    beside = [line for line in beside if _chance(line) >= least or phrases.ORDER.match(line.text)]
    beside = [line for line in beside if len(line.text + best.text) < _WITH_NEIGHBOUR]
    both = sorted([best, *sorted(beside, key=_chance)[-1:]], key=lambda line: line.place)
    return prose.joined(*(line.text for line in both))


def is_clear(request: Line) -> bool:
    """As against "yes", "do it" or "that one", which mean nothing without the reply before them."""
    is_whole = not request.sentence.is_lead_in and not phrases.POINTS_BACK.match(request.text)
    return is_whole and len(request.terms) >= 2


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
        is_likely = _chance(line) >= _LIKELY or (line.source == "pull_request" and line.scores["done"] >= 0.8)
        if is_likely and is_work and is_new and is_clear(line) and len(line.text) <= 130:
            found.append(line)
            said |= line.terms
    in_order = sorted(found[:2], key=lambda line: line.turn)
    return [_PLAN.sub("", prose.capitalised(line.text)).rstrip(".。") for line in in_order]
