"""The lists of a note: the likeliest lines of each kind, with each thing said once."""

from vault_core.draft import phrases, prose, wording
from vault_core.draft.story import Line, Story

# The least chance that a line is a good one, chosen by cross-validation.
_NAME = 0.5  # a commit's subject, or a pull request's title
DETAIL = 0.55  # from a commit's body
_REPORT, _REPORT_OF_A_COMMIT, _ONLY_REPORT = 0.5, 0.7, 0.3  # from a reply
_STEP = 0.33
_DECISION, _ANSWER = 0.4, 0.3
_LESSON, _LESSON_IN_MID_TURN = 0.5, 0.7

_MOST_DONE, _MOST_OTHERS = 8, 2
_SAME = 0.6  # of one line's terms are in another
_FEW_CALLS = 4


def next_steps(story: Story) -> list[str]:
    """They come from the session's end, as what an earlier reply left open is usually taken up."""
    if story.exchanges[-1].ending != "replied":
        return _open_tasks(story)
    closing = [line for line in story.of("reply", "recap") if _is_still_open(story, line)]
    stated = [line for line in closing if line.sentence.is_statement and phrases.STEP_LABEL.match(line.text)]
    likely = _likely(closing, "next", _STEP)
    steps = distinct(stated[-1:] + [line for line in likely if _sounds_open(line)], [], _MOST_OTHERS)
    found = [step for line in steps for step in _steps_in(story, line)]
    return found or _listed_steps(closing) or _open_tasks(story)


def _listed_steps(closing: list[Line]) -> list[str]:
    """The items under a heading such as "Next steps", which the scorer may rate low one by one."""
    items = [line for line in closing if line.sentence.opens_item and line.sentence.is_statement]
    listed = [line for line in items if phrases.STEP_HEADING.fullmatch(line.sentence.heading)]
    steps = (wording.as_step(line.text) for line in listed if not phrases.SETTLED.search(line.text))
    return list(filter(None, steps))[:3]


def _steps_in(story: Story, line: Line) -> list[str]:
    """A bare "Next steps:" has taken in its list."""
    items = [other for other in story.of("reply", since=line.turn) if other.sentence.opens_item]
    items = [
        item
        for item in items
        if line.text.startswith(f"{item.sentence.heading} ") and wording.is_in(item.text, line.text)
    ]
    is_list = items and phrases.STEP_LABEL.fullmatch(f"{items[0].sentence.heading} ")
    return [wording.as_step(step.text) for step in (items if is_list else [line])]


def _sounds_open(line: Line) -> bool:
    """A late "still" or "yet" is only an aside, above all in a list of changes."""
    start = " ".join(line.text.split("`")[::2])[:100]
    heading = "" if line.sentence.form == "paragraph" else line.sentence.heading
    is_open = phrases.OPEN.search(f"{heading} {start}") and not phrases.SETTLED.search(line.text)
    return bool(is_open and wording.as_step(line.text))


def _is_still_open(story: Story, line: Line) -> bool:
    """A step holds through turns that only commit the work, unless it was about committing."""
    later = story.exchanges[line.turn + 1 :]
    only_committed = all(exchange.turn.commits and not exchange.edited for exchange in later)
    return not later or (only_committed and not phrases.COMMITTING.search(line.text))


def _open_tasks(story: Story) -> list[str]:
    """A list that the latest edits did not touch, or that was left in mid-task, has been abandoned."""
    tasks = story.reading.tasks.values()
    if all(task.turn < story.exchanges[story.last_edited].turn.number for task in tasks):
        return []
    if story.exchanges[-1].ending == "replied" and any(task.status == "in_progress" for task in tasks):
        return []
    return [prose.plain(task.subject) for task in tasks if task.status in ("in_progress", "pending")][:3]


def done(story: Story, above: str) -> list[Line]:
    """Commits and pull requests, then their details and the work that has no commit."""
    names = distinct(_likely(story.names(), "done", _NAME), [], _MOST_DONE)
    reports = _new(_likely(story.of("reply", "commit"), "done", _ONLY_REPORT), above)
    reports = [line for line in reports if _tells_of_work(story, line) and not _was_reworked(story, line)]
    likely = [line for line in reports if line.scores["done"] >= _least_for(line, names)]
    kept = names + distinct(likely, names, _MOST_DONE - len(names))
    if not story.commits:
        short = {line.text: line for line in _new(_short_replies(story), above) if line not in kept}
        kept += list(short.values())[-_MOST_DONE:]
    return in_order(kept or distinct(reports, [], _MOST_OTHERS))


def _tells_of_work(story: Story, line: Line) -> bool:
    """As against the fault that the work put right, advice, word of a commit, or an answer in passing."""
    is_other = line.tells_cause or phrases.GIT.search(line.text) or phrases.NOT_A_STATE.match(line.text)
    return bool(line.terms) and not is_other and (story.exchanges[line.turn].worked or not story.has_edits)


def _was_reworked(story: Story, line: Line) -> bool:
    """A later turn says that it took out something that this line names."""
    names = line.text.split("`")[1::2]
    later = (other for other in story.of("reply", since=line.turn + 1) if phrases.UNDONE.search(other.text))
    return any(f"`{name}`" in other.text for other in later for name in names)


def _least_for(report: Line, names: list[Line]) -> float:
    """Work that has a name is told again by replies, and its commit's body tells it better."""
    if report.source == "commit":
        return DETAIL
    return _REPORT_OF_A_COMMIT if any(name.turn >= report.turn for name in names) else _REPORT


def _short_replies(story: Story) -> list[Line]:
    """A session of small turns, each answered in a sentence or two, needs no picking."""
    if any(exchange.turn.calls > _FEW_CALLS for exchange in story.exchanges):
        return []
    short = [line for line in story.of("reply") if line.place == 0 and line.following <= 1]
    return [line for line in short if len(line.terms) >= 2 and _tells_of_work(story, line)]


def dead_ends(story: Story, said: list[Line], above: str) -> list[Line]:
    """What Claude says in mid-turn is often about a slip that it puts right."""
    likely = [line for line in story.of("reply", "text") if phrases.STATED_DEAD_END.match(line.text)]
    likely += _likely(story.of("reply", "commit"), "lesson", _LESSON)
    likely += _likely(story.of("text"), "lesson", _LESSON_IN_MID_TURN)
    worked = [turn for turn, exchange in enumerate(story.exchanges) if exchange.worked]
    faults = [line for line in likely if line.tells_fault or line.tells_cause]
    faults = [line for line in faults if not worked or line.turn <= worked[-1]]  # after the work comes chat
    return _reasons(_new(faults, above), said)


def decisions(story: Story, said: list[Line], above: str) -> list[Line]:
    """The scorer is least sure of these, so a line must also give a reason or be the user's own answer."""
    told = story.of("reply", "commit")
    stated = [line for line in told if phrases.STATED_CHOICE.match(line.text)]
    likely = [line for line in _likely(told, "decision", _DECISION) if phrases.CHOICE.search(line.text)]
    answers = _likely(story.of("answer"), "decision", _ANSWER)
    answers = [line for line in answers if not phrases.PROCEDURE.search(line.text)]
    return _reasons(_new(stated + likely, above) + answers, said)


def _reasons(lines: list[Line], said: list[Line]) -> list[Line]:
    """A reason may name again the work that it explains, as long as it adds to it."""
    new = [line for line in lines if all(prose.share(line.terms, other.terms) < _SAME for other in said)]
    return in_order(distinct(new, [], _MOST_OTHERS))


def _likely(lines: list[Line], kind: str, least: float) -> list[Line]:
    """The likeliest first."""
    kept = [line for line in lines if line.scores[kind] >= least and line.sentence.is_whole]
    return sorted(kept, key=lambda line: -line.scores[kind])


def _new(lines: list[Line], above: str) -> list[Line]:
    """The statements that the text above the lists does not hold."""
    return [line for line in lines if line.sentence.is_statement and not wording.is_in(line.text, above)]


def distinct(lines: list[Line], said: list[Line], most: int) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if len(kept) < most and not any(_repeats(line, other) for other in said + kept):
            kept.append(line)
    return kept


def _repeats(line: Line, other: Line) -> bool:
    shared = max(prose.share(line.terms, other.terms), prose.share(other.terms, line.terms))
    return line.text == other.text or (shared >= _SAME and min(len(line.terms), len(other.terms)) > 2)


def in_order(lines: list[Line]) -> list[Line]:
    return sorted(
        lines, key=lambda line: (line.turn, line.source not in ("subject", "pull_request"), line.place)
    )


def worded(lines: list[Line]) -> list[str]:
    return [_label(line) + prose.finished(line.text) for line in lines]


def _label(line: Line) -> str:
    """An item under a file's name needs it."""
    heading = line.sentence.heading.rstrip(":")
    is_file = heading.startswith("`") and heading.endswith("`") and heading.count("`") == 2
    return f"{heading}: " if is_file and heading not in line.text else ""
