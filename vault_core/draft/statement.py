"""Claude's closing statement: the sentence or two that best say what was achieved or found."""

from vault_core.draft import facts, phrases, picking, prose
from vault_core.draft.story import Line, Story

_LONGEST = 240
_ANY, _BESIDE_COMMIT = 0.12, 0.35  # the least worth of a statement
_IN_PASSING = 0.3  # the least chance for an answer that came after the work


def fresh_recap(story: Story) -> str:
    """The client's own summary, if nothing was said after it. It opens with the goal."""
    words = story.exchanges[-1].turn.words
    if not words or words[-1].kind != "recap":
        return ""
    recap = story.of("recap", since=len(story.exchanges) - 1)
    said = [line.text for line in recap if not phrases.STEP_LABEL.match(line.text)]
    return prose.joined(*(said[1:] or said))


def closing(story: Story, purpose: str, steps: list[str]) -> str:
    """From the latest reply that says something. After a bare "Pushed." that is the reply before it."""
    latest = story.of("reply", since=max(story.last_edited, len(story.exchanges) - 4))
    lines = [line for line in latest if _is_statement(story, line, steps)]
    for turn in sorted({line.turn for line in lines}, reverse=True):
        said = [line for line in lines if line.turn == turn]
        if best := max((line for line in said if _is_news(story, line, purpose)), key=_worth, default=None):
            return _with_neighbour(best, said)
    return ""


def checked(story: Story) -> str:
    """Claude's word that the checks pass, if it came after the last edit."""
    said = [line for line in story.of("reply", since=story.last_edited) if phrases.PASSING.search(line.text)]
    said = [line for line in said if len(line.text) <= 100 and not phrases.GIT.search(line.text)]
    return said[-1].text if said and not facts.failing_checks(story) else ""


def _worth(line: Line) -> float:
    """A reply tends to open with its summary."""
    chance = line.scores["left_off"] + line.scores["done"]
    return 2 * chance + 0.15 if line.place <= 2 else chance


def _is_statement(story: Story, line: Line, steps: list[str]) -> bool:
    """An item is only a part of what was done. A cause alone reads as if the fault were still there."""
    if line.sentence.form != "paragraph" or line.sentence.is_question or not line.is_whole:
        return False
    is_cause = line.tells_cause or (line.tells_fault and " because" in line.text)
    if is_cause and story.exchanges[line.turn].edited:
        return False
    if any(
        kind.match(line.text) for kind in (phrases.STEP_LABEL, phrases.INSTRUCTION, phrases.STATED_CHOICE)
    ):
        return False
    if line.scores["next"] > max(0.1, line.scores["left_off"]):
        return False
    is_retold = _is_committed(story, line) and _retells_commit(story, line)
    return bool(line.terms) and not is_retold and not picking.is_in(line, " ".join(steps))


def _is_committed(story: Story, line: Line) -> bool:
    return any(e.turn.commits or e.turn.pull_request for e in story.exchanges[line.turn :])


def _retells_commit(story: Story, line: Line) -> bool:
    """The facts tell of it better, though they miss a merge that was made elsewhere."""
    subjects = (subject.sentence.text for subject in story.of("subject"))
    is_retold = phrases.GIT.search(line.text) or any(subject in line.text for subject in subjects)
    return bool(is_retold) and "merged" not in line.text.lower()


def _is_news(story: Story, line: Line, purpose: str) -> bool:
    if line.opens_short_text and line.turn == len(story.exchanges) - 1:
        return True
    if _is_committed(story, line):
        # A commit's subject says more than a remark about something else.
        topic = prose.terms(purpose).union(*(name.terms for name in story.of("subject", "pull_request")))
        is_on_topic = len(line.terms & topic) >= 2 or "merged" in line.text.lower()
        return is_on_topic and _worth(line) >= _BESIDE_COMMIT
    if not story.exchanges[line.turn].worked and story.exchanges[story.last_edited].edited:
        return line.scores["left_off"] >= _IN_PASSING
    return len(line.terms) >= 2 and _worth(line) >= _ANY


def _with_neighbour(best: Line, said: list[Line]) -> str:
    """With the sentence before it in its paragraph, which gives its context, or else the one after it."""
    pairs = [(line, best) for line in said if best.sentence.before is line.sentence and len(line.terms) >= 2]
    pairs += [(best, line) for line in said if line.sentence.before is best.sentence]
    texts = (b.text if picking.is_in(a, b.text) else prose.joined(a.text, b.text) for a, b in pairs)
    return next((text for text in texts if len(text) <= _LONGEST), best.text)
