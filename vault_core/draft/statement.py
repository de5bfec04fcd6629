"""Claude's closing statement: the sentence or two that best say how the work stands."""

from vault_core.draft import phrases, picking, prose, wording
from vault_core.draft.story import Line, Story

_LONGEST = 240
# The least worth of any statement, of one beside a commit, and of an answer that came after the work.
_ANY, _BESIDE_COMMIT, _IN_PASSING = 0.12, 0.35, 0.5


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
    for turn in reversed(range(story.last_edited, len(story.exchanges))[-4:]):
        said = [line for line in story.of("reply") if line.turn == turn and _is_statement(line, steps)]
        if said := [line for line in said if _is_worth_saying(story, line, purpose)]:
            return _with_neighbour(max(said, key=_worth), said)
    return ""


def _worth(line: Line) -> float:
    """A reply tends to open with its summary, while an item is only a part of what was done."""
    chance = line.scores["left_off"] + line.scores["done"]
    if line.sentence.form != "paragraph":
        return chance / 2
    if wording.tells_cause(line.sentence):
        return chance / 4  # alone, it reads as if the fault were still there
    return chance + 0.3 if line.place <= 2 else chance


def _is_statement(line: Line, steps: list[str]) -> bool:
    sentence = line.sentence
    if sentence.form == "heading" or sentence.is_question or phrases.STEP_LABEL.match(line.text):
        return False
    if line.text.startswith("Run ") or (sentence.is_lead_in and _needs_its_list(line)):
        return False
    return bool(line.terms) and _worth(line) >= _ANY and not picking.is_in(line, " ".join(steps))


def _needs_its_list(line: Line) -> bool:
    return (
        len(line.terms) < 4 or prose.is_unspaced(line.text) or bool(phrases.ANNOUNCES_LIST.search(line.text))
    )


def _is_worth_saying(story: Story, line: Line, purpose: str) -> bool:
    is_committed = any(e.turn.commits or e.turn.pull_request for e in story.exchanges[line.turn :])
    if is_committed and "merged" in line.text.lower():
        return True
    if is_committed and _retells_commit(story, line):
        return False
    if line.opens_short_text and line.turn == len(story.exchanges) - 1:
        return True
    if is_committed:
        return _sums_up_work(story, line, purpose)
    is_in_passing = not story.exchanges[line.turn].worked and story.exchanges[story.last_edited].edited
    return len(line.terms) >= 2 and (not is_in_passing or _worth(line) >= _IN_PASSING)


def _retells_commit(story: Story, line: Line) -> bool:
    """The facts tell of it better."""
    subjects = (subject.sentence.text for subject in story.of("subject"))
    return bool(phrases.GIT.search(line.text)) or any(subject in line.text for subject in subjects)


def _sums_up_work(story: Story, line: Line, purpose: str) -> bool:
    """A commit's subject says more than a detail does, or a remark about something else."""
    topic = prose.terms(purpose).union(*(name.terms for name in story.of("subject", "pull_request")))
    is_detail = line.sentence.form != "paragraph" or line.text.startswith("`")
    return not is_detail and _worth(line) >= _BESIDE_COMMIT and len(line.terms & topic) >= 2


def _with_neighbour(best: Line, said: list[Line]) -> str:
    """With the sentence before it in its paragraph, which gives its context, or else the one after it."""
    pairs = [(line, best) for line in said if best.sentence.before is line.sentence and _worth(line) >= 0.3]
    pairs += [(best, line) for line in said if line.sentence.before is best.sentence and line.is_whole]
    for first, second in pairs:
        both = second.text if picking.is_in(first, second.text) else prose.joined(first.text, second.text)
        if len(both) <= _LONGEST:
            return both
    return best.text
