"""Left off: a closing statement or the turn that was under way, and the facts about the work."""

from vault_core.draft import facts, goal, phrases, prose, statement, wording
from vault_core.draft.story import Story

_LEAVES_ROOM = 140  # after a longer statement, the brief would have no room to say what was committed


def left_off(story: Story, purpose: str, steps: list[str]) -> str:
    said = statement.fresh_recap(story) or statement.closing(story, purpose, steps)
    uncommitted = facts.uncommitted(story)
    if under_way := _waiting_plan(story) or _unfinished_turn(story):
        before = f"Before that: {said}" if said and len(story.exchanges) > 1 and not story.commits else ""
        return prose.joined(under_way, facts.shipped(story), uncommitted, before)
    said = said or _without_statement(story, purpose)
    if uncommitted:
        earlier = facts.shipped(story)
        return prose.joined(said, uncommitted, earlier and f"Earlier: {earlier}")
    shipped = facts.shipped(story, said, purpose)
    return prose.joined(shipped, said) if len(said) > _LEAVES_ROOM else prose.joined(said, shipped)


def _without_statement(story: Story, purpose: str) -> str:
    """What the last edits were for, unless a commit says so. Failing that, a reply as short as "Done."."""
    checked = statement.checked(story)
    if story.commits and story.commits[-1][0] >= story.last_edited:
        return checked
    turn = story.last_edited if story.exchanges[story.last_edited].edited else len(story.exchanges) - 1
    if (request := _request(story, turn)) and request[1:] not in purpose:
        return prose.joined(f"Last worked on “{request}”", checked)
    said = story.of("reply", since=turn)
    return checked or (said[0].text if said and said[0].opens_short_text and said[0].is_whole else "")


def _waiting_plan(story: Story) -> str:
    last = story.exchanges[-1]
    if not last.turn.texts("proposal") or last.turn.texts("plan") or last.files:
        return ""
    heading = goal.plan_heading(story.of("plan", since=len(story.exchanges) - 1))
    return "A plan was proposed and not yet approved" + (f": “{heading}”" if heading else "")


def _unfinished_turn(story: Story) -> str:
    """True of a turn that is still running as of one that was stopped."""
    last = story.exchanges[-1]
    if last.ending == "replied":
        return ""
    turn = len(story.exchanges) - 1
    asked = goal.plan_heading(story.of("plan", since=turn)) or _request(story, turn)
    asked = f"“{asked}”" if asked else last.turn.command and f"`/{last.turn.command}`"
    if not last.turn.calls:
        return asked and f"No answer yet to {asked}"
    return prose.joined(f"In mid-turn on {asked}" if asked else "In mid-turn", _last_remark(story))


def _request(story: Story, turn: int) -> str:
    """If it can be understood alone."""
    asked = [line for line in story.of("prompt") if line.turn == turn and goal.is_clear(line)]
    asked = [line for line in asked if len(line.terms) >= 3 or phrases.ORDER.search(line.text)]
    best = max(asked, key=lambda line: line.scores["goal"]).text.rstrip(".。") if asked else ""
    return best if len(best) <= 170 else ""


def _last_remark(story: Story) -> str:
    """What Claude was doing when the transcript ends."""
    sentences = prose.sentences("".join(story.exchanges[-1].texts("text")[-1:]))
    remark = prose.joined(*(sentence.text for sentence in sentences))
    is_telling = len(remark) <= 220 and len(wording.specifics(remark)) >= 4 and wording.is_quotable(remark)
    return f"Last said: “{remark}”" if is_telling else ""
