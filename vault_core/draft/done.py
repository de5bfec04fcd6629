"""Done: commits and pull requests first, then what replies and commit bodies report."""

from vault_core.draft import phrases, picking, prose
from vault_core.draft.story import Line, Story

# The least chance for a name, for a report of work that has no name, and for a detail of named work.
_NAME, _REPORT, _DETAIL = 0.3, 0.33, 0.3
_NOT_A_SYMPTOM = 0.5  # for the opening of a body, which often tells what was wrong
_ONLY_REPORT = 0.25  # and for the one best report, when there is nothing else
_MOST_NAMES, _MOST_WITH_REPORTS, _MOST_SHORT_REPORTS = 6, 6, 8
_FEW_CALLS = 4


def done(story: Story, title: str, purpose: str, left_off: str) -> list[Line]:
    """Without what the title, the goal or Left off has said."""
    names = picking.distinct(picking.likely(story.names(), "done", _NAME), [], _MOST_NAMES)
    reports = picking.likely(story.of("reply", "commit"), "done", _ONLY_REPORT)
    reports = [line for line in reports if _holds(story, line, left_off) and line.text not in purpose]
    has_body = any(line.source == "commit" for line in reports)
    likely = [line for line in reports if _is_likely(line, names, has_body)]
    untold = [name for name in names if not picking.is_in(name.text, title) and name.text not in left_off]
    kept = picking.distinct(likely, names, _MOST_WITH_REPORTS - len(untold))
    if names:
        return picking.in_order(untold) + picking.in_order(kept)
    short = [line for line in _short_reports(story) if line not in kept and _holds(story, line, left_off)]
    return picking.in_order(kept + short[-_MOST_SHORT_REPORTS:] or reports[:1])


def _is_likely(line: Line, names: list[Line], has_body: bool) -> bool:
    """Work that has a name is told again by replies, and often by the opening of the commit's body."""
    if all(name.turn < line.turn for name in names):
        return line.scores["done"] >= _REPORT
    is_opening = line.place == 0 and line.sentence.form == "paragraph"
    is_retold = any(prose.share(name.terms, line.terms) >= 0.4 for name in names)
    is_change = phrases.ORDER.match(line.text) or phrases.CHANGE.search(line.text)
    if is_opening and (is_retold or (not is_change and line.scores["done"] < _NOT_A_SYMPTOM)):
        return False
    return (line.source == "commit" or not has_body) and line.scores["done"] >= _DETAIL


def _short_reports(story: Story) -> list[Line]:
    """A small turn that was answered in a sentence or two needs no picking."""
    short = [line for line in story.of("reply") if line.opens_short_text and len(line.terms) >= 2]
    short = [line for line in short if story.exchanges[line.turn].turn.calls <= _FEW_CALLS]
    return list({line.text: line for line in short if not line.sentence.is_question}.values())


def _holds(story: Story, line: Line, left_off: str) -> bool:
    is_new = bool(line.terms) and not picking.is_in(line.text, left_off)
    before = line.sentence.before
    if before and line.sentence.form == "item" and picking.is_in(before.text, left_off):
        return False  # the rest of an item has no subject without its start
    return is_new and _tells_of_work(line) and not _is_in_passing(story, line)


def _tells_of_work(line: Line) -> bool:
    """As against the fault that the work put right, advice to the user, or word of a commit."""
    if line.tells_cause or line.scores["lesson"] >= 0.25 or line.sentence.is_lead_in:
        return False
    return not phrases.INSTRUCTION.match(line.text) and not phrases.GIT.search(line.text)


def _is_in_passing(story: Story, line: Line) -> bool:
    """Answers are what was done only in a session that edited nothing, and then without their details."""
    return not story.exchanges[line.turn].worked and (line.sentence.form != "paragraph" or story.has_edits)
