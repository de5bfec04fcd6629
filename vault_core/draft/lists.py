"""The lines under Next steps, Done, Decisions and Dead ends."""

from vault_core.draft import prose, wording
from vault_core.draft.story import Line, Story

# The least chance at which a line is taken, chosen by cross-validation.
_LEAST = {"next": 0.2, "done": 0.45, "decision": 0.38, "lesson": 0.42}
_MOST = {"next": 3, "done": 7, "decision": 2, "lesson": 2}
_NAMES = ("subject", "pull_request")


def next_steps(story: Story) -> list[str]:
    """Only from the last reply: what an earlier one left open has usually been taken up."""
    last = len(story.exchanges) - 1
    if story.exchanges[last].ending != "replied":
        return _open_tasks(story)
    said = [line for line in story.of("recap", "reply", since=last) if _is_whole(line)]
    stated = [line for line in said if wording.is_step(line.text)]
    likely = [line for line in said if wording.sounds_open(line.text) and line.scores["next"] >= _LEAST["next"]]
    lines = _distinct(stated[-1:] + sorted(likely, key=lambda line: -line.scores["next"]), [], _MOST["next"])
    steps = [prose.capitalised(wording.without_step_label(line.text)).rstrip(".。") for line in lines]
    return steps or _open_tasks(story)


def _open_tasks(story: Story) -> list[str]:
    """A list that was not touched in the latest work has been abandoned."""
    tasks = story.reading.tasks.values()
    if all(task.turn < story.exchanges[story.latest("worked")].turn.number for task in tasks):
        return []
    return [prose.plain(task.subject) for task in tasks if task.status in ("in_progress", "pending")][:3]


def done(story: Story) -> list[Line]:
    """Commits and pull requests first. A reply counts only for work that no commit has named since."""
    names = _likely(story.of(*_NAMES), "done")
    last_named = max((line.turn for line in names), default=-1)
    reported = _likely(story.of("reply", since=last_named + 1), "done")
    return _distinct(names + reported, [], _MOST["done"])


def reasons(story: Story, kind: str, said: list[Line]) -> list[Line]:
    """Decisions or lessons. What Claude says in mid-turn is often about a slip that it then puts right."""
    lines = [line for line in story.lines if kind in line.scores and not line.sentence.is_question]
    lasting = [line for line in lines if line.source != "text" or line.scores[kind] >= 0.65]
    return _distinct(_likely(lasting, kind), said, _MOST[kind])


def worded(lines: list[Line]) -> list[str]:
    in_order = sorted(lines, key=lambda line: line.turn)
    return [
        prose.finished(prose.without_commit_type(line.text) if line.source in _NAMES else line.text)
        for line in in_order
    ]


def _is_whole(line: Line) -> bool:
    return line.sentence.form != "heading" and not line.sentence.is_lead_in


def _likely(lines: list[Line], kind: str) -> list[Line]:
    likely = [line for line in lines if line.scores[kind] >= _LEAST[kind] and _is_whole(line)]
    return sorted(likely, key=lambda line: -line.scores[kind])


def _distinct(lines: list[Line], said: list[Line], most: int) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if len(kept) < most and not any(_repeats(line, other) for other in said + kept):
            kept.append(line)
    return kept


def _repeats(line: Line, other: Line) -> bool:
    return max(prose.share(line.terms, other.terms), prose.share(other.terms, line.terms)) >= 0.6
