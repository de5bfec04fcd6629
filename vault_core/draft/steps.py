"""Next steps. They come from the session's end, as what an earlier reply left open is usually taken up."""

from vault_core.draft import phrases, picking, prose
from vault_core.draft.story import Line, Story

_LEAST_CHANCE, _MOST = 0.15, 3


def next_steps(story: Story) -> list[str]:
    if story.exchanges[-1].ending != "replied":
        return _open_tasks(story)
    stated = [line for line in story.of("reply", "recap") if _is_stated(story, line)]
    closing = story.of("reply", "recap", since=len(story.exchanges) - 1)
    likely = [line for line in picking.likely(closing, "next", _LEAST_CHANCE) if _sounds_open(line)]
    steps = picking.distinct(stated[-1:] + likely, [], _MOST)
    return [_as_step(line) for line in steps] or _open_tasks(story)


def _is_stated(story: Story, line: Line) -> bool:
    """A "Next: ..." holds through turns that only commit the work, unless it was about committing."""
    later = story.exchanges[line.turn + 1 :]
    if not phrases.STEP_LABEL.match(line.text) or not line.sentence.is_whole:
        return not later and bool(phrases.PROMISE.match(line.text))
    only_committed = all(exchange.turn.commits and not exchange.edited for exchange in later)
    return not later or (only_committed and not phrases.GIT.search(line.text))


def _sounds_open(line: Line) -> bool:
    """Not a quoted example, a matter that is settled, or a question."""
    if line.text.startswith(('"', "“")) or line.sentence.is_question or phrases.SETTLED.search(line.text):
        return False
    # A late "still" or "yet" is only an aside, above all in a list of changes.
    words = " ".join(line.text.split("`")[::2])
    said = words[:90] if line.sentence.form == "paragraph" else f"{line.sentence.heading} {words[:50]}"
    return bool(phrases.OPEN.search(said)) and len(line.terms) >= 3


def _as_step(line: Line) -> str:
    label = phrases.STEP_LABEL.match(line.text)
    return prose.capitalised(line.text[label.end() :] if label else line.text).rstrip(".。")


def _open_tasks(story: Story) -> list[str]:
    """A list that the latest edits did not touch, or that was left in mid-task, has been abandoned."""
    tasks = story.reading.tasks.values()
    if all(task.turn < story.exchanges[story.last_edited].turn.number for task in tasks):
        return []
    if story.exchanges[-1].ending == "replied" and any(task.status == "in_progress" for task in tasks):
        return []
    return [prose.plain(task.subject) for task in tasks if task.status in ("in_progress", "pending")][:_MOST]
