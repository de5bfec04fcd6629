"""The lines under Next steps, Done, Decisions and Dead ends."""

from vault_core.draft import prose, wording
from vault_core.draft.scorer import SOURCES
from vault_core.draft.story import Line, Story

# The least chance at which a line is taken, chosen by cross-validation.
_LEAST = {
    "remark": 0.7,
    "next": 0.12,
    "name": 0.3,
    "detail": 0.4,
    "done": 0.32,
    "decision": 0.38,
    "lesson": 0.32,
}
_MOST = {"next": 3, "done": 5, "others": 4, "short": 8, "decision": 2, "lesson": 2}
_NAMES = ("subject", "pull_request")


def next_steps(story: Story) -> list[str]:
    """Mostly from the last reply: what an earlier one left open has usually been taken up."""
    last = len(story.exchanges) - 1
    if story.exchanges[last].ending != "replied":
        return _open_tasks(story)
    said = [line for line in story.of("recap", "reply", since=last) if _is_whole(line)]
    stated = [line for line in story.of("reply", "recap") if _is_stated_step(story, line)]
    likely = _likely(said, "next", _LEAST["next"])
    likely = [line for line in likely if wording.sounds_open(line.text) and len(line.terms) >= 4]
    lines = _distinct(stated[-1:] + likely, [], _MOST["next"])
    steps = [prose.capitalised(wording.without_step_label(line.text)).rstrip(".。") for line in lines]
    return steps or _open_tasks(story)


def _is_stated_step(story: Story, line: Line) -> bool:
    """A "Next: ..." holds through turns that only commit the work, unless it was about committing."""
    later = story.exchanges[line.turn + 1 :]
    only_committed = all(exchange.turn.commits and not exchange.edited for exchange in later)
    is_open = not later or (only_committed and not wording.is_about_git(line.text))
    return is_open and wording.is_step(line.text) and _is_whole(line)


def _open_tasks(story: Story) -> list[str]:
    """A list that was not touched in the latest work, or was left in mid-task, has been abandoned."""
    tasks = story.reading.tasks.values()
    if all(task.turn < story.exchanges[story.latest("edited")].turn.number for task in tasks):
        return []
    if story.exchanges[-1].ending == "replied" and any(task.status == "in_progress" for task in tasks):
        return []
    return [prose.plain(task.subject) for task in tasks if task.status in ("in_progress", "pending")][:3]


def done(story: Story, left_off: str) -> list[Line]:
    """Commits and pull requests first, then what replies and commit bodies report."""
    names = [line for line in story.of(*_NAMES) if not wording.is_chore(line.sentence.text)]
    names = _likely(names, "done", _LEAST["name"])
    last_named = max((line.turn for line in names), default=-1)
    told = _likely(story.of("reply", "commit"), "done", _LEAST["done"])
    told = [line for line in told if _reports_work(story, line)]
    told = [line for line in told if not _is_in(line, left_off)]
    reported = _likely([line for line in told if line.turn > last_named], "done", _LEAST["done"])
    details = _likely(told, "done", _LEAST["detail"])
    named = _distinct(names, [], _MOST["done"])
    others = [line for line in reported + details if not _was_taken_back(story, line)]
    others = [line for line in others if not _restates_commit(line, named)]
    kept = named + _distinct(others, named, _MOST["others"] - len(named))
    if named:
        return kept
    return kept + [line for line in _short_reports(story, left_off) if line not in kept]


def _short_reports(story: Story, left_off: str) -> list[Line]:
    """A turn of work that was answered in a sentence or two needs no picking."""
    replies = [
        line for line in story.of("reply") if line.place == 0 and line.following <= 1 and _is_whole(line)
    ]
    reports = [
        line
        for line in replies
        if line.terms and not line.sentence.is_question and not _is_in(line, left_off)
    ]
    reports = [line for line in reports if _reports_work(story, line) and not _was_taken_back(story, line)]
    return list({line.text: line for line in reports}.values())[-_MOST["short"] :]


def _is_in(line: Line, text: str) -> bool:
    return line.text.rstrip(".:。!")[1:] in text


def _restates_commit(line: Line, names: list[Line]) -> bool:
    """A commit's body often opens by saying its subject again at length."""
    is_opening = line.source == "commit" and line.place == 0 and line.sentence.form == "paragraph"
    return is_opening and any(
        name.turn == line.turn and prose.share(name.terms, line.terms) >= 0.4 for name in names
    )


def _was_taken_back(story: Story, line: Line) -> bool:
    return any(wording.takes_back(later.text, line.text) for later in story.of("reply", since=line.turn + 1))


def _reports_work(story: Story, line: Line) -> bool:
    """As against a fault that the work put right, a detail of an answer, or word of a commit."""
    is_answer = not story.exchanges[line.turn].worked
    is_detail = is_answer and (line.sentence.form != "paragraph" or any(e.edited for e in story.exchanges))
    if is_detail or wording.tells_cause(line.sentence) or wording.addresses_user(line.text):
        return False
    return line.scores["lesson"] < 0.25 and not wording.is_about_git(line.text)


def reasons(story: Story, kind: str, said: list[Line]) -> list[Line]:
    """Decisions or lessons. What Claude says in mid-turn is often about a slip that it then puts right."""
    lines = _likely(story.of(*SOURCES[kind]), kind, _LEAST[kind])
    lines = [line for line in lines if line.source != "text" or line.scores[kind] >= _LEAST["remark"]]
    if kind == "decision":
        lines += [line for line in story.of("reply", "commit") if wording.states_choice(line.text)]
    return _distinct([line for line in lines if _gives_reason(line)], said, _MOST[kind])


def _gives_reason(line: Line) -> bool:
    if line.sentence.is_question or wording.is_about_git(line.text[:40]):
        return False
    return line.source == "answer" or wording.gives_reason(line.text)


def worded(lines: list[Line]) -> list[str]:
    return [prose.finished(line.text) for line in sorted(lines, key=lambda line: line.turn)]


def _is_whole(line: Line) -> bool:
    return line.sentence.form != "heading" and not line.sentence.is_lead_in


def _likely(lines: list[Line], kind: str, least: float) -> list[Line]:
    likely = [line for line in lines if line.scores[kind] >= least and _is_whole(line)]
    return sorted(likely, key=lambda line: -line.scores[kind])


def _distinct(lines: list[Line], said: list[Line], most: int) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if len(kept) < most and not any(_repeats(line, other) for other in said + kept):
            kept.append(line)
    return kept


def _repeats(line: Line, other: Line) -> bool:
    return max(prose.share(line.terms, other.terms), prose.share(other.terms, line.terms)) >= 0.7
