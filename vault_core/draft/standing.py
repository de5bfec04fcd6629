"""Left off: a closing statement or the turn that was under way, and the facts about the work."""

from vault_core.draft import facts, goal, phrases, prose, statement, wording
from vault_core.draft.story import Story

_LEAVES_ROOM = 140  # after a longer statement, the brief would have no room to say what was committed


def left_off(story: Story, purpose: str, steps: list[str]) -> str:
    said = statement.fresh_recap(story) or statement.closing(story, purpose, steps)
    state, earlier = facts.uncommitted(story), facts.shipped(story, f"{said} {purpose}")
    state, earlier = (state, earlier and f"Earlier: {earlier}") if state else (earlier, "")
    if under_way := _waiting_plan(story) or _unfinished_turn(story):
        before = f"Before that: {said}" if said and len(story.exchanges) > 1 else ""
        return prose.joined(under_way, state, earlier, before)
    if refused := facts.refused_edits(story):
        return prose.joined(refused, state, said and f"Claude said: “{said}”")
    checks = "" if phrases.PASSING.search(said) else facts.passing_checks(story)
    if not statement.is_telling(said):
        said = prose.joined(_last_work(story, purpose), said)
    both = (state, said) if len(said) > _LEAVES_ROOM else (said, state)
    return prose.joined(*both, checks, earlier)


def _last_work(story: Story, purpose: str) -> str:
    """What the last edits were for, unless a commit or the goal says so."""
    if story.commits and story.commits[-1][0] >= story.last_edited:
        return ""
    turn = story.last_edited if story.has_edits else len(story.exchanges) - 1
    asked = goal.request(story, turn)
    return f"Last worked on “{asked}”" if asked[1:] not in purpose else ""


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
    asked = goal.request(story, turn)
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
