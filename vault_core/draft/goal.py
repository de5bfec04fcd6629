"""Goal and title: what the session was for, and why."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import phrases, prose, wording
from vault_core.draft.story import Line, Story

_LONGEST, _LONGEST_TITLE = 420, 80
_WITH_NEIGHBOUR = 185  # characters. Of a longer pair, the brief might show only the neighbour
_PLAN = re.compile(r"^(?:(?:implementation )?plan(?: to| for)?:? |計畫：)|:? (?:implementation )?plan$", re.I)
_GOAL_LABEL = re.compile(r"^(?:the )?goal(?::| was| is)(?: to)? |^(?:you|we)(?:'re| are| were) ", re.I)
_LIKELY, _POSSIBLE, _UNLIKELY = 0.3, 0.15, 0.08  # chances that a line states the goal


def goal(story: Story) -> str:
    """The first piece of work, then later ones that are about something else."""
    first = _from_plan(story) or _from_retelling(story) or _from_name_and_request(story) or _as_typed(story)
    later = _later_work(story, prose.terms(first))
    whole = prose.joined(first, f"Then: {'; '.join(later)}") if later else prose.joined(first)
    return whole if len(whole) <= _LONGEST else prose.joined(first)


def title(story: Story, purpose: str) -> str:
    asked, planned = next(prose.split(purpose), ""), plan_heading(_first_plan(story))
    given = (story.title("user"), story.title("client"))
    edited = [(edits.count, path) for exchange in story.exchanges for path, edits in exchange.files]
    work = _name_of_work(story)
    is_one_piece = len(story.of("pull_request")) == 1 or len(story.commits) <= 2
    is_short_order = len(asked) <= _LONGEST_TITLE and phrases.ORDER.search(asked)
    names = (
        *(name for name in given if " " in name or not planned),  # a plan's session may be named-like-this
        planned,
        work.text if work and (is_one_piece or not is_short_order) else asked,
        f"Work on {max(edited)[1]}" if edited else "Session",
    )
    return shorten(next(filter(None, names)), _LONGEST_TITLE).rstrip(".。") or "Session"


def _chance(line: Line) -> float:
    return line.scores["goal"]


def _name_of_work(story: Story) -> Line | None:
    """The pull request or commit that best names the first piece of work."""
    names = story.names()
    first = next((line.turn for line in names if line.source == "pull_request"), len(story.exchanges))
    names = [line for line in names if line.turn <= first]
    return max(names, key=lambda line: _chance(line) + line.scores["done"] / 4, default=None)


def _first_plan(story: Story) -> list[Line]:
    """The last one before the work began, as it replaced any others."""
    early = [line for line in story.of("plan") if line.turn <= story.first_edited]
    return [line for line in early if line.turn == early[-1].turn]


def plan_heading(plan: list[Line]) -> str:
    headings = [line for line in plan if line.sentence.form == "heading" and line.place <= 1 and line.terms]
    name = _PLAN.sub("", headings[0].text) if headings else ""
    return prose.capitalised(name) if prose.length(name) > 1 else ""


def _from_plan(story: Story) -> str:
    """Its heading says what, and its first paragraph says why: best with what is wrong today."""
    plan = _first_plan(story)
    why = [line for line in plan if line.sentence.form == "paragraph" and is_clear(line) and line.place <= 7]
    why = [line for line in why if _chance(line) >= _UNLIKELY or line.sentence.heading == "Context"]
    heading = plan_heading(plan)
    return heading and prose.joined(heading, _first_fault(why) or (max(why, key=_chance).text if why else ""))


def _first_fault(lines: list[Line]) -> str:
    return next((line.text for line in lines if line.tells_fault and line.sentence.form == "paragraph"), "")


def _from_retelling(story: Story) -> str:
    """A recap opens with what the session is about, as does the summary that a transcript may start at."""
    openings = [line for line in story.of("recap") if line.place == 0 and line.following]
    openings += [line for line in story.of("summary") if line.is_whole and len(line.terms) >= 3]
    text = _GOAL_LABEL.sub("", openings[0].text) if openings else ""
    return re.split("; |；", text)[0]


def _from_name_and_request(story: Story) -> str:
    """A name is better worded than most requests. The request, or else the commit, may say why."""
    work = _name_of_work(story)
    name = story.title("client") or (work.text if work else "")
    asked = [line for line in story.of("prompt") if line.turn <= story.first_edited and is_clear(line)]
    best = max(asked, key=_chance, default=None)
    if not name:
        is_goal = best and (_chance(best) >= _UNLIKELY or phrases.ORDER.match(best.text))
        return _with_neighbour(best, asked) if best and is_goal else ""
    why = _first_fault(story.body(work)[:2]) if work else ""
    if not best or phrases.LOOSE_END.search(best.text):
        return prose.joined(name, why)
    shared = prose.share(wording.specifics(name), best.terms)
    is_order = bool(phrases.ORDER.search(best.text))
    says_the_same = shared >= (0.5 if is_order and len(best.text) <= 60 else 0.8)
    is_other_work = is_order and not shared and best.text.isascii() and not story.title("client")
    if says_the_same or (is_other_work and _chance(best) >= _LIKELY and len(best.terms) >= 4):
        return _with_neighbour(best, asked)
    is_about_it = _chance(best) >= (_POSSIBLE if shared else _LIKELY)
    if not why and is_about_it and len(best.terms - prose.terms(name)) >= 3:
        why = f"Asked: “{_with_neighbour(best, asked)}”"
    return prose.joined(name, why)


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
    later = story.of("prompt", "plan", "pull_request", since=story.first_edited + 1)
    for line in sorted(later, key=_chance, reverse=True):
        is_work = line.source != "prompt" or story.exchanges[line.turn].edited
        is_new = prose.share(line.terms, said) < 0.4 and all(line.turn != other.turn for other in found)
        is_likely = _chance(line) >= _LIKELY or (line.source == "pull_request" and line.scores["done"] >= 0.8)
        if is_likely and is_work and is_new and is_clear(line) and len(line.text) <= 130:
            found.append(line)
            said |= line.terms
    in_order = sorted(found[:2], key=lambda line: line.turn)
    return [_PLAN.sub("", prose.capitalised(line.text)).rstrip(".。") for line in in_order]
