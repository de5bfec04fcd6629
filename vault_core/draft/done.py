"""Done: commits and pull requests first, then what replies and commit bodies report."""

import re

from vault_core.draft import phrases, picking, prose, wording
from vault_core.draft.story import Line, Story

# The least chance for a name, for a report of work that has no name, and for a detail of named work.
_NAME, _REPORT, _DETAIL = 0.3, 0.32, 0.4
_MOST_NAMES, _MOST_WITH_REPORTS, _MOST_SHORT_REPORTS = 5, 4, 8
_CODE_NAME = re.compile(r"`[^`]{3,}`")


def done(story: Story, left_off: str) -> list[Line]:
    names = picking.distinct(picking.likely(story.names(), "done", _NAME), [], _MOST_NAMES)
    reports = [line for line in _likely_reports(story, names) if _holds(story, line, left_off)]
    kept = names + picking.distinct(reports, names, _MOST_WITH_REPORTS - len(names))
    if names:
        return kept
    short = [line for line in _short_reports(story) if line not in kept and _holds(story, line, left_off)]
    return kept + short[-_MOST_SHORT_REPORTS:]


def _likely_reports(story: Story, names: list[Line]) -> list[Line]:
    last_named = max((line.turn for line in names), default=-1)
    unnamed = picking.likely(story.of("reply", "commit", since=last_named + 1), "done", _REPORT)
    details = picking.likely(story.of("reply", "commit"), "done", _DETAIL)
    return [line for line in unnamed + details if not _restates_commit(line, names)]


def _short_reports(story: Story) -> list[Line]:
    """A turn that was answered in a sentence or two needs no picking."""
    short = [line for line in story.of("reply") if line.opens_short_text and line.is_whole]
    return list({line.text: line for line in short if not line.sentence.is_question}.values())


def _holds(story: Story, line: Line, left_off: str) -> bool:
    is_new = bool(line.terms) and not picking.is_in(line, left_off)
    return (
        is_new and _tells_of_work(line) and not _is_in_passing(story, line) and not _was_undone(story, line)
    )


def _tells_of_work(line: Line) -> bool:
    """As against the fault that the work put right, advice to the user, or word of a commit."""
    if wording.tells_cause(line.sentence) or line.scores["lesson"] >= 0.25:
        return False
    return not phrases.TO_THE_USER.search(line.text) and not phrases.GIT.search(line.text)


def _is_in_passing(story: Story, line: Line) -> bool:
    """Answers are what was done only in a session that edited nothing, and then without their details."""
    if story.exchanges[line.turn].worked:
        return False
    return line.sentence.form != "paragraph" or any(exchange.edited for exchange in story.exchanges)


def _was_undone(story: Story, line: Line) -> bool:
    names = _CODE_NAME.findall(line.text)
    later = (other.text for other in story.of("reply", since=line.turn + 1))
    return any(any(name in text for name in names) and phrases.REMOVAL.search(text) for text in later)


def _restates_commit(line: Line, names: list[Line]) -> bool:
    """A commit's body often opens by saying its subject again at length."""
    if line.source != "commit" or line.place > 0 or line.sentence.form != "paragraph":
        return False
    return any(name.turn == line.turn and prose.share(name.terms, line.terms) >= 0.4 for name in names)
