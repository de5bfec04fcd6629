"""Goal and title: what the session was for, and why."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import facts, phrases, picking, prose, wording
from vault_core.draft.story import Line, Story

_LONGEST_TITLE, _WITH_NEIGHBOURS, _FITS_BRIEF = 80, 300, 160  # characters
_MOST_LATER = 3
_PLAN = re.compile(r"^(?:(?:implementation )?plan(?: to| for)?:? |計畫：)|:? (?:implementation )?plan$", re.I)
_GOAL_LABEL = re.compile(r"^(?:the )?goal(?::| was| is)(?: to)? |^(?:you|we)(?:'re| are| were) ", re.I)
_UNLIKELY = 0.08  # the least chance that a line states the goal


def goal(story: Story) -> str:
    """The first piece of work, then the largest later ones."""
    first = _from_plan(story) or _from_retelling(story) or _from_request(story) or _as_typed(story)
    later = "; ".join(f"“{name}”" for name in _later_work(story, prose.terms(first)))
    return prose.joined(first, later and f"Then: {later}")


def title(story: Story, purpose: str) -> str:
    """A name of one word says too little alone, and one commit of many does not name the session."""
    given, planned, work = story.title("user"), plan_heading(_first_plan(story)), _name_of_work(story)
    asked = prose.capitalised(best.text) if (best := _best_request(story)) else next(prose.split(purpose), "")
    is_long = len(asked) > _LONGEST_TITLE
    edited = {path: edits for exchange in story.exchanges for path, edits in exchange.files}
    if work and (len(story.of("pull_request")) == 1 or len(story.names()) <= 2):
        asked = work.text
    elif work and (is_long or not phrases.ORDER.search(asked)):
        asked = f"{shorten(work.text, _LONGEST_TITLE - 10)}, and more"
    elif edited and (asked.endswith("?") or not asked or (is_long and re.search(r"Then: |\? ", purpose))):
        asked = f"Work on {facts.named(edited)}".replace("`", "")
    names = (*(name for name in (given, _client_title(story)) if prose.length(name) > 1), planned, asked)
    name = shorten(next(filter(None, names), ""), _LONGEST_TITLE).rstrip(".。") or "Session"
    return f"{name} ({given[:30]})" if prose.length(given) == 1 and not planned else name


def _client_title(story: Story) -> str:
    """It comes from the first prompt, so it is stale if the work began later and is named otherwise."""
    name, best = story.title("client"), _best_request(story)
    work = story.names() or ([best] if best else [])
    shared = max((prose.share(wording.specifics(name), line.terms) for line in work), default=1)
    return "" if shared < 0.3 and story.has_edits and story.first_edited >= 2 else name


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
    best = next((line for line in why if line.tells_fault), max(why, key=_chance, default=None))
    return heading and prose.joined(heading, _with_neighbours(best, why) if best else "")


def _from_retelling(story: Story) -> str:
    """A recap opens with what the session is about, as does the summary that a transcript may start at."""
    openings = [line for line in story.of("recap") if line.place == 0 and line.following]
    openings = [line for line in openings if line.turn >= story.first_edited or not story.has_edits]
    openings += [line for line in story.of("summary") if line.sentence.is_whole and len(line.terms) >= 3]
    text = _GOAL_LABEL.sub("", openings[0].text) if openings else ""
    return re.split("; |；", text)[0]


def _from_request(story: Story) -> str:
    """In the user's words. The work's name goes with a request that does not say what it is about."""
    work, best = _name_of_work(story), _best_request(story)
    name = _client_title(story) or (work.text if work else "")
    body = sorted(story.body(work)[:2] if work else [], key=lambda line: not line.tells_fault)
    why = next(
        (line.text for line in body if line.sentence.form == "paragraph" and line.sentence.is_whole), ""
    )
    if not best or (name and phrases.LOOSE_END.search(best.text)) or (why and not _is_telling_request(best)):
        return prose.joined(name, why)
    asked = _with_neighbours(best, story.of("prompt"))
    if name and prose.share(wording.specifics(name), prose.terms(asked)) < 0.3:
        asked = asked if len(asked + name) <= _FITS_BRIEF else prose.joined(best.text)
        if _client_title(story) or (work and work.source == "pull_request"):  # these name all of the work
            return prose.joined(name, f"Asked: “{asked}”")
        return prose.joined(f"Asked: “{asked}”", f"The work included: {name}")
    is_plain = phrases.ORDER.search(asked) or (best.turn == 0 and not name and "?" not in asked)
    return asked if is_plain else f"Asked: “{asked}”"


def _best_request(story: Story) -> Line | None:
    """Of the requests up to the first edit, one that is near it and shares the words of the work."""
    done = [line.text for line in story.names()] + [path for e in story.exchanges for path, _ in e.files]
    topic = prose.terms(" ".join(done + [r for e in story.exchanges if e.edited for r in e.replies][:1]))

    def worth(line: Line) -> float:
        kind = 1.5 if phrases.ORDER.search(line.text) else 0.6 if line.sentence.is_question else 1
        return _chance(line) * (kind * (0.4 + prose.share(line.terms, topic))) ** 2 * 1.4**line.turn

    asked = [line for line in story.of("prompt") if is_clear(line) and line.turn <= story.first_edited]
    return max(asked, key=worth if story.has_edits else _chance, default=None)


def _with_neighbours(best: Line, lines: list[Line]) -> str:
    """A request often takes several sentences: what is wrong, and what to do."""
    near = [line for line in lines if line.turn == best.turn and 0 < abs(line.place - best.place) <= 2]
    kept = [best]
    for line in sorted(near, key=lambda line: abs(line.place - best.place)):
        is_adjacent = any(abs(line.place - other.place) == 1 for other in kept)
        fits = sum(len(other.text) for other in [*kept, line]) <= _WITH_NEIGHBOURS
        if is_adjacent and fits and len(line.terms) >= 2 and not line.sentence.is_lead_in:
            kept.append(line)
    # One sentence may hold another already, as its context or its list.
    texts = [line.text.rstrip(".。") for line in kept]
    kept = [line for line in kept if sum(line.text.rstrip(".。") in text for text in texts) == 1] or [best]
    return prose.joined(*(line.text for line in picking.in_order(kept)))


def request(story: Story, turn: int) -> str:
    """What a turn was for, if that can be understood alone."""
    if heading := plan_heading([line for line in story.of("plan") if line.turn == turn]):
        return heading
    asked = [line for line in story.of("prompt") if line.turn == turn and is_clear(line)]
    asked = [line for line in asked if not phrases.LOOSE_END.search(line.text) and len(line.text) <= 170]
    asked = [line for line in asked if _is_telling_request(line)]
    return prose.capitalised(max(asked, key=_chance).text.rstrip(".。")) if asked else ""


def _is_telling_request(line: Line) -> bool:
    is_likely = _chance(line) >= _UNLIKELY or bool(phrases.ASKS.search(line.sentence.text))
    return bool(phrases.ORDER.search(line.text)) or (is_likely and len(line.terms) >= 4)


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
    """The pieces with the most edits and commits, if they are about something else."""
    found: dict[int, str] = {}
    titles = {line.turn: line.text for line in story.of("pull_request")}
    turns = range(story.first_edited + 1, len(story.exchanges))
    for turn in sorted(turns, key=lambda turn: -story.exchanges[turn].weight):
        name = (story.exchanges[turn].edited and request(story, turn)) or titles.get(turn, "")
        terms = wording.specifics(name)
        is_specific = len(terms) >= 4 or (len(terms) >= 2 and any(mark in name for mark in "/._`"))
        if is_specific and prose.share(terms, said) < 0.4 and not phrases.GIT.search(name):
            found[turn] = name
            said |= terms
    return [found[turn] for turn in sorted(list(found)[:_MOST_LATER])]
