"""Left off: a closing statement or the turn that was under way, and the facts about the work."""

from vault_core.draft import asking, facts, lists, phrases, prose, wording
from vault_core.draft.story import Line, Story

_LEAVES_ROOM = 140  # after a longer statement, the brief would have no room to say what was committed
_LONGEST, _MOST = 500, 3  # characters and sentences of a statement
_LEAST_WORTH = 0.18
# The terms that a statement needs to say something, to do without a list, and to be more than word of git.
_TELLING, _WITHOUT_LIST, _MORE_THAN_GIT = 2, 4, 12


def left_off(story: Story, purpose: str, steps: list[str]) -> str:
    said = _fresh_recap(story) or _closing_statement(story, " ".join(steps))
    told = f"{said} {next(prose.split(purpose), '')}"  # the brief may cut the rest of the goal
    state, earlier = facts.uncommitted(story, said), facts.shipped(story, told)
    state, earlier = (state, earlier and f"Earlier: {earlier}") if state else (earlier, "")
    if under_way := _waiting_plan(story) or _unfinished_turn(story):
        before = f"Before that: {said}" if said and len(story.exchanges) > 1 else ""
        return prose.joined(under_way, state, earlier, before)
    if refused := facts.refused_edits(story):
        return prose.joined(refused, state, said and f"Claude said: “{said}”")
    checks = "" if phrases.PASSING.search(said) else facts.passing_checks(story)
    if len(wording.specifics(said)) < _TELLING:
        said = prose.joined(_last_work(story, purpose), said)
    both = (state, said) if len(said) > _LEAVES_ROOM or (story.commits and not earlier) else (said, state)
    return prose.joined(*both, checks, earlier)


def _fresh_recap(story: Story) -> str:
    """The client's own summary, if nothing was said after it. It opens with the goal."""
    words = story.exchanges[-1].turn.words
    if not words or words[-1].kind != "recap":
        return ""
    recap = story.of("recap", since=len(story.exchanges) - 1)
    said = [line.text for line in recap if not phrases.STEP_LABEL.match(line.text)]
    return prose.joined(*(said[1:] or said))


def _closing_statement(story: Story, steps: str) -> str:
    """The sentences that best say how the work stands, from the replies since the last edit."""
    last = len(story.exchanges) - 1
    of_work = story.last_edited if story.has_edits else last
    lines = story.of("reply", since=story.last_edited if story.has_edits else last - 1)
    lines = [line for line in lines if _is_statement(line) and _still_stands(story, line)]
    lines = [line for line in lines if not wording.is_in(line.text, steps)]
    states = [line for line in lines if line.sentence.form == "paragraph" or _is_item_on_state(line)]
    kept = _best(states, last, of_work)
    if not story.is_committed:
        # With no commit to name the work, it is told by the opening of its reply, or else by its list.
        kept = kept or [line for line in states if line.turn >= of_work][:1]
        if len(wording.specifics(_quoted(kept))) < _WITHOUT_LIST:
            kept += [line for line in lines if line.turn == of_work and _is_item_of_work(line)][:_MOST]
    latest = max((line.turn for line in kept), default=0)
    return _quoted([line for line in kept if line.turn == latest or not phrases.PENDING.search(line.text)])


def _best(lines: list[Line], last: int, of_work: int) -> list[Line]:
    """The likeliest comes with the sentence after it. A short reply is its own summary."""
    likely = [line for line in lines if len(line.terms) >= _TELLING and _worth(line) >= _LEAST_WORTH]
    kept = lists.distinct(sorted(likely, key=_worth, reverse=True), [], _MOST)
    kept += [line for line in lines if kept and line.sentence.before is kept[0].sentence]
    short = [line for line in lines if line.terms and line.place + line.following < _MOST]
    return kept + [line for line in short if line.turn == last or (not kept and line.turn == of_work)]


def _quoted(lines: list[Line]) -> str:
    """As many of the first as fit, in the order in which they were said."""
    kept: list[Line] = []
    for line in lines:
        fits = sum(len(other.text) for other in [*kept, line]) <= _LONGEST
        if fits and not any(line.sentence.text in other.text or other.text in line.text for other in kept):
            kept.append(line)
    return prose.joined(*(line.text for line in lists.in_order(kept)))


def _is_statement(line: Line) -> bool:
    is_question = line.sentence.opening.is_question or phrases.OFFER.match(line.text)
    return line.sentence.is_statement and not is_question and not phrases.NOT_A_STATE.match(line.text)


def _is_item_on_state(line: Line) -> bool:
    """Other items are details."""
    return line.sentence.opens_item and line.scores["left_off"] >= _LEAST_WORTH


def _is_item_of_work(line: Line) -> bool:
    return line.sentence.opens_item and not phrases.OPEN.search(line.sentence.heading)


def _worth(line: Line) -> float:
    """A sentence that sums up what was done, or what is still open, also says how things stand."""
    return line.scores["left_off"] + (line.scores["done"] + line.scores["next"]) * 0.7


def _still_stands(story: Story, line: Line) -> bool:
    """A commit outdates the answers before it and word of git, which events tell better anyway."""
    exchange = story.exchanges[line.turn]
    if line.tells_cause and exchange.edited:
        return False  # alone, it reads as if the fault were still there
    commits = [turn for turn, _ in story.commits if turn >= line.turn]
    if not commits and not story.is_committed:
        return True
    if commits and commits[-1] > line.turn and (not exchange.edited or phrases.GIT.search(line.text)):
        return False
    is_only_git = phrases.GIT.search(line.text) and len(line.terms) < _MORE_THAN_GIT
    has_subject = any(subject.sentence.text in line.text for subject in story.of("subject"))
    return not (is_only_git or has_subject) or "merged" in line.text.lower()


def _last_work(story: Story, purpose: str) -> str:
    """What the last edits were for, unless a commit or the goal says so."""
    if story.is_committed:
        return ""
    turn = story.last_edited if story.has_edits else len(story.exchanges) - 1
    asked = asking.of_turn(story, turn)
    return f"Last worked on “{asked}”" if asked[1:] not in purpose else ""


def _waiting_plan(story: Story) -> str:
    last = story.exchanges[-1]
    if not last.turn.texts("proposal") or last.turn.texts("plan") or last.files:
        return ""
    heading = asking.plan_heading(story.of("plan", since=len(story.exchanges) - 1))
    return "A plan was proposed and not yet approved" + (f": “{heading}”" if heading else "")


def _unfinished_turn(story: Story) -> str:
    """True of a turn that is still running as of one that was stopped."""
    last = story.exchanges[-1]
    if last.ending == "replied":
        return ""
    asked = asking.of_turn(story, len(story.exchanges) - 1)
    asked = f"“{asked}”" if asked else last.turn.command and f"`/{last.turn.command}`"
    if not last.turn.calls:
        return asked and f"No answer yet to {asked}"
    return prose.joined(f"In mid-turn on {asked}" if asked else "In mid-turn", _last_remark(story))


def _last_remark(story: Story) -> str:
    """What Claude was doing when the transcript ends."""
    sentences = prose.sentences("".join(story.exchanges[-1].texts("text")[-1:]))
    remark = prose.joined(*(sentence.text for sentence in sentences))
    is_telling = len(remark) <= 220 and len(wording.specifics(remark)) >= 4 and wording.is_quotable(remark)
    return f"Last said: “{remark}”" if is_telling else ""
