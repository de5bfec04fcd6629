"""Left off: a closing statement or the turn that was under way, and the facts about the work."""

from vault_core.draft import facts, goal, prose, statement, wording
from vault_core.draft.story import Story

_LEAVES_ROOM = 140  # after a longer statement, the brief would have no room to say what was committed


def left_off(story: Story, purpose: str, steps: list[str]) -> str:
    said = statement.fresh_recap(story) or statement.closing(story, purpose, steps)
    uncommitted = facts.uncommitted(story)
    if under_way := _waiting_plan(story) or _unfinished_turn(story):
        before = f"Before that: {said}" if said and len(story.exchanges) > 1 and not story.commits else ""
        return prose.joined(under_way, *facts.shipped(story, ""), uncommitted, before)
    if not said:
        is_committed = story.commits and story.commits[-1][0] >= story.last_edited
        lead = "" if is_committed else _last_request(story, purpose) or _short_reply(story)
        return prose.joined(lead, *facts.shipped(story, ""), uncommitted)
    if len(said) > _LEAVES_ROOM and not uncommitted:
        return prose.joined(*facts.shipped(story, said), said)
    return prose.joined(said, *facts.shipped(story, f"{purpose} {said}"), uncommitted)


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
    asked = goal.plan_heading(story.of("plan", since=len(story.exchanges) - 1)) or _request(story)
    asked = f"“{asked}”" if asked else last.turn.command and f"`/{last.turn.command}`"
    if not last.turn.calls:
        return asked and f"No answer yet to {asked}"
    return prose.joined(f"In mid-turn on {asked}" if asked else "In mid-turn", _last_remark(story))


def _request(story: Story) -> str:
    """Of the last turn, if it can be understood alone."""
    asked = [line for line in story.of("prompt", since=len(story.exchanges) - 1) if goal.is_clear(line)]
    asked = [line for line in asked if len(line.terms) >= 3 or line.following + line.place == 0]
    best = max(asked, key=lambda line: line.scores["goal"]).text.rstrip(".。") if asked else ""
    return best if len(best) <= 170 else ""


def _last_remark(story: Story) -> str:
    """What Claude was doing when the transcript ends."""
    sentences = prose.sentences("".join(story.exchanges[-1].texts("text")[-1:]))
    remark = prose.joined(*(sentence.text for sentence in sentences))
    is_telling = len(remark) <= 220 and len(wording.specifics(remark)) >= 4 and wording.is_quotable(remark)
    return f"Last said: “{remark}”" if is_telling else ""


def _last_request(story: Story, purpose: str) -> str:
    """For when the reply says nothing of what it answered."""
    request = _request(story)
    return f"Last request: “{request}”" if request and request[1:] not in purpose else ""


def _short_reply(story: Story) -> str:
    """A reply as short as "Done." is all there is to say."""
    said = story.of("reply", since=len(story.exchanges) - 1)
    return said[0].text if said and said[0].opens_short_text and said[0].is_whole else ""
