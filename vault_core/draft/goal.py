"""Goal and title: what the session was for, and why."""

import re

from vault_core.brief.text import shorten
from vault_core.draft import asking, facts, lists, phrases, prose, wording
from vault_core.draft.asking import chance
from vault_core.draft.story import Line, Story

_LONGEST_TITLE = 80
_CLEAR_NAME = 0.7  # the least chance for one commit of a long session to name all of its work
_GOAL_LABEL = re.compile(r"^(?:the )?goal(?::| was| is)(?: to)? |^(?:you|we)(?:'re| are| were) ", re.I)


def goal(story: Story) -> str:
    """The main piece of work, then up to two others."""
    name = _name_of_work(story)
    main = (
        _from_plan(story)
        or _from_retelling(story)
        or (_from_name(story, name) if name else _from_request(story))
    )
    others = "; ".join(_other_work(story, prose.terms(main)))
    return prose.joined(main, others and f"Also: {others}")


def title(story: Story, purpose: str) -> str:
    """A name of one word says too little alone."""
    given, planned = story.title("user"), asking.plan_heading(asking.first_plan(story))
    if name := _name_of_work(story):
        is_partial = _is_one_of_many(story, name)
        named = f"{shorten(name.text, _LONGEST_TITLE - 10)}, and more" if is_partial else name.text
    else:
        named = next(prose.split(purpose), "")
        if not named or named.startswith("Asked: “"):
            named = _files(story) or named.removeprefix("Asked: “").rstrip("”")
    text = given if prose.length(given) > 1 else planned or named.replace("`", "")
    text = shorten(text, _LONGEST_TITLE).rstrip(".。") or "Session"
    return f"{text} ({given[:30]})" if prose.length(given) == 1 and not planned else text


def _from_plan(story: Story) -> str:
    """Its heading says what, and its first paragraphs say why: best with what is wrong today."""
    plan = asking.first_plan(story)
    why = [
        line
        for line in plan
        if line.sentence.form == "paragraph" and line.place <= 7 and asking.is_clear(line)
    ]
    why = [line for line in why if chance(line) >= asking.LIKELY / 4 or line.sentence.heading == "Context"]
    best = next((line for line in why if line.tells_fault), why[0] if why else None)
    heading = asking.plan_heading(plan)
    return heading and prose.joined(heading, asking.with_neighbour(best, why) if best else "")


def _from_retelling(story: Story) -> str:
    """A recap opens with what the session is about, as does the summary that a transcript may start at."""
    openings = [line for line in story.of("recap") if line.place == 0 and line.following]
    openings = [line for line in openings if line.turn >= story.first_edited or not story.has_edits]
    openings = [line for line in openings if chance(line) >= asking.LIKELY]
    openings += [line for line in story.of("summary") if line.sentence.is_whole and len(line.terms) >= 3]
    return _plainly(max(openings, key=chance)) if openings else ""


def _from_name(story: Story, name: Line) -> str:
    """The work's name and why it was done. A short order for the same work stays in the user's words."""
    request = asking.opening_request(story)
    asked = asking.with_neighbour(request, story.of("prompt")) if request else ""
    if _is_one_of_many(story, name):
        names = lists.distinct(sorted(story.names(), key=_worth_as_name, reverse=True), [], 2)
        return prose.joined(f"The work included: {'; '.join(line.text for line in names)}", _quoted(asked))
    why, terms = _reason(story, name), wording.specifics(asked)
    if request and asking.is_order(story, request):
        is_same = prose.share(name.terms, terms) >= 0.3
        return prose.joined(asked, why) if is_same else prose.joined(name.text, _quoted(asked), why)
    is_likely = request and chance(request) >= asking.LIKELY and not phrases.LOOSE_END.search(asked)
    return prose.joined(
        name.text, why or (_quoted(asked) if is_likely and len(terms - name.terms) >= 2 else "")
    )


def _from_request(story: Story) -> str:
    """A doubtful request is only quoted, after what is certain. With nothing better, any request will do."""
    command = asking.first_command(story)
    if not (request := asking.opening_request(story)):
        said = (line.text for line in story.of("prompt") if story.exchanges[line.turn].is_request)
        asked = next(said, "")
        if not command and phrases.LOOSE_END.search(asked):
            return prose.joined(_files(story), _quoted(prose.finished(asked)))
        return f"{command} {asked}".strip()
    asked = asking.with_neighbour(request, story.of("prompt"))
    is_likely = (
        chance(request) >= asking.LIKELY or asking.is_order(story, request) or len(story.exchanges) == 1
    )
    if (not is_likely or asking.comes_before_work(story, request)) and (work := command or _files(story)):
        return prose.joined(work, _quoted(asked))
    return _quoted(asked) if "?" in asked or "？" in asked else asked


def _other_work(story: Story, said: frozenset[str]) -> list[str]:
    """The largest pull requests, plans and orders since the last commit, if they are about something else."""
    plans = [
        line for line in story.of("plan") if asking.plan_heading([line]) and chance(line) >= asking.LIKELY
    ]
    unnamed = max([story.first_edited, *(name.turn for name in story.names())]) + 1
    orders = [line for line in story.of("prompt", since=unnamed) if asking.is_order(story, line)]
    orders = [line for line in orders if not phrases.PROCEDURE.search(line.text)]
    lines = story.of("pull_request") + plans + orders
    lines = [line for line in lines if len(line.terms) >= 3 and prose.share(line.terms, said) < 0.4]
    lines.sort(key=lambda line: (line.source != "prompt", story.exchanges[line.turn].weight), reverse=True)
    return [_plainly(line).rstrip(".。") for line in lists.in_order(lists.distinct(lines, [], 2))]


def _name_of_work(story: Story) -> Line | None:
    """The client's title comes from the first prompt, so it counts only if the work is named like it."""
    titles = [line for line in story.of("title") if story.is_about_work(line) or story.first_edited == 0]
    return max(titles + story.names(), key=_worth_as_name, default=None)


def _worth_as_name(line: Line) -> tuple[bool, float]:
    return not _is_aside(line), chance(line) * line.scores.get("done", 0.9)


def _is_aside(name: Line) -> bool:
    """Commits of docs and tests mostly go with other work."""
    return name.source == "subject" and name.sentence.heading in ("docs", "test", "chore")


def _is_one_of_many(story: Story, name: Line) -> bool:
    """As against a commit that holds the session's work, and that any others only follow up."""
    if name.source != "subject":
        return False
    if _is_aside(name) and any(not path.endswith(".md") for e in story.exchanges for path, _ in e.files):
        return chance(name) < _CLEAR_NAME
    others = len(lists.distinct([line for line in story.names() if not _is_aside(line)], [name], 2))
    if others == 2 or sum(exchange.edited for exchange in story.exchanges) > 4:
        return chance(name) < _CLEAR_NAME
    return others == 1 and chance(name) < _CLEAR_NAME / 2


def _reason(story: Story, name: Line) -> str:
    """A commit's body opens with why it was made, unless it goes straight to the changes that Done lists."""
    why = ""
    for place, line in enumerate(story.body(name)[:2]):
        is_reason = line.sentence.form == "paragraph" and line.scores["done"] < lists.DETAIL
        is_whole = line.place == place and not line.sentence.is_lead_in
        if not (is_reason and is_whole) or (why and len(why + line.text) > asking.LONGEST):
            break
        why = prose.joined(why, line.sentence.text)
    return why


def _files(story: Story) -> str:
    edited = {path: edits for exchange in story.exchanges for path, edits in exchange.files}
    return f"Work on {facts.named(edited)}" if edited else ""


def _quoted(request: str) -> str:
    return request and f"Asked: “{request}”"


def _plainly(line: Line) -> str:
    if line.source == "plan":
        return asking.plan_heading([line])
    return prose.capitalised(re.split("; |；", _GOAL_LABEL.sub("", line.text))[0])
