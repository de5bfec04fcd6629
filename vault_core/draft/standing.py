"""Left off: a closing statement, and the facts about how the work stands."""

import re

from vault_core.draft import facts, goal, prose, wording
from vault_core.draft.story import Line, Story

_LONGEST_STATEMENT = 240
_LEAVES_ROOM = 140  # after a longer statement, the brief would have no room to say what was committed
_MERGED = re.compile(r"\bmerged\b", re.I)


def left_off(story: Story, purpose: str, steps: list[str]) -> str:
    if unfinished := _waiting_plan(story) or _unfinished(story):
        known = prose.joined(_last_remark(story), *_facts(story, ""))
        before = _statement(story, purpose, steps) if len(story.exchanges) > 1 and not story.commits else ""
        return prose.joined(unfinished, known, before and f"Before that: {before}")
    said = _fresh_recap(story) or _statement(story, purpose, steps)
    if not said and not (story.commits and story.commits[-1][0] >= story.latest("edited")):
        return prose.joined(_last_request(story, purpose) or _as_said(story), *_facts(story, ""))
    if len(said) > _LEAVES_ROOM and not facts.uncommitted(story):
        return prose.joined(*facts.shipped(story, said), said)
    return prose.joined(said, *_facts(story, said and f"{purpose} {said}"))


def _facts(story: Story, said: str) -> list[str]:
    return [*facts.shipped(story, said), facts.uncommitted(story)]


def _waiting_plan(story: Story) -> str:
    last = story.exchanges[-1]
    if not last.turn.texts("proposal") or last.turn.texts("plan") or last.files:
        return ""
    heading = goal.plan_heading(story.of("plan", since=len(story.exchanges) - 1))
    return "A plan was proposed and not yet approved" + (f": “{heading}”" if heading else "")


def _unfinished(story: Story) -> str:
    """True of a turn that is still running as of one that was stopped."""
    last, turn = story.exchanges[-1], len(story.exchanges) - 1
    if last.ending == "replied":
        return ""
    plan = goal.plan_heading(story.of("plan", since=turn))
    request = plan or _request(story, turn)
    request = f"“{request}”" if request else last.turn.command and f"`/{last.turn.command}`"
    if not last.turn.calls:
        return request and f"No answer yet to {request}"
    return f"In mid-turn on {request}" if request else "In mid-turn"


def _request(story: Story, turn: int) -> str:
    asked = [line for line in story.of("prompt") if line.turn == turn and goal.is_clear(line)]
    asked = [line for line in asked if len(line.terms) >= 3 or line.following + line.place == 0]
    best = max(asked, key=lambda line: line.scores["goal"]).text.rstrip(".") if asked else ""
    return best if len(best) <= 170 else ""


def _last_request(story: Story, purpose: str) -> str:
    """For when the reply says nothing of what it answered."""
    request = _request(story, len(story.exchanges) - 1)
    return f"Last request: “{request}”" if request and request[1:] not in purpose else ""


def _last_remark(story: Story) -> str:
    """What Claude was doing when the transcript ends."""
    last = story.exchanges[-1]
    remark = (
        "" if last.turn.texts("proposal") else prose.plain("".join(last.texts("text")[-1:])).rstrip(":：")
    )
    is_telling = len(wording.specifics(prose.terms(remark))) >= 4 and wording.is_quotable(remark)
    return f"Last said: “{remark}”" if is_telling and len(remark) <= 220 else ""


def _fresh_recap(story: Story) -> str:
    """The client's own summary, if nothing was said after it. Its last sentence is a next step."""
    words = story.exchanges[-1].turn.words
    if not words or words[-1].kind != "recap":
        return ""
    lines = [
        line for line in story.of("recap", since=len(story.exchanges) - 1) if not wording.is_step(line.text)
    ]
    return prose.joined(*(line.text for line in lines[1:] or lines))


def _statement(story: Story, purpose: str, steps: list[str]) -> str:
    """From the latest reply that says something. After a bare "Pushed." that is the reply before it."""
    for turn in reversed(range(story.latest("edited"), len(story.exchanges))[-4:]):
        said = [line for line in story.of("reply") if line.turn == turn and _is_statement(story, line, steps)]
        if any(e.turn.commits or e.turn.pull_request for e in story.exchanges[turn:]):
            said = [
                line for line in said if _is_whole_reply(story, line) or _adds_to_commit(story, line, purpose)
            ]
            said = [line for line in said if _MERGED.search(line.text) or not _retells_commit(story, line)]
        elif _is_in_passing(story, turn):
            said = [line for line in said if _is_whole_reply(story, line) or _worth(line) >= 0.5]
        if said:
            return _with_sequel(max(said, key=_worth), said)
    return ""


def _worth(line: Line) -> float:
    """A reply tends to open with its summary, while an item is only a part of what was done."""
    chance = line.scores["left_off"] + line.scores["done"]
    if line.sentence.form != "paragraph":
        return chance / 2
    if wording.tells_cause(line.sentence):
        return chance / 4  # alone, it reads as if the fault were still there
    return chance + 0.3 if line.place <= 2 else chance


def _is_statement(story: Story, line: Line, steps: list[str]) -> bool:
    sentence = line.sentence
    if sentence.form == "heading" or sentence.is_question or wording.is_step(line.text):
        return False
    if sentence.is_lead_in and (len(line.terms) < 4 or wording.announces(line.text)):
        return False
    if any(line.text.rstrip(".。")[1:] in step for step in steps):
        return False
    return len(line.terms) >= (1 if _is_whole_reply(story, line) else 2) and _worth(line) >= 0.12


def _is_whole_reply(story: Story, line: Line) -> bool:
    """It opens the last reply, which has at most one sentence more."""
    return line.place == 0 and line.following <= 1 and line.turn == len(story.exchanges) - 1


def _is_in_passing(story: Story, turn: int) -> bool:
    """An answer to a question that came after the work."""
    return not story.exchanges[turn].worked and any(exchange.edited for exchange in story.exchanges[:turn])


def _adds_to_commit(story: Story, line: Line, purpose: str) -> bool:
    """A commit's subject beats a detail, or a remark that is not about the work."""
    topic = prose.terms(purpose).union(*(name.terms for name in story.of("subject", "pull_request")))
    is_summary = line.sentence.form == "paragraph" and not line.text.startswith("`") and _worth(line) >= 0.35
    return bool(_MERGED.search(line.text)) or (is_summary and len(line.terms & topic) >= 2)


def _retells_commit(story: Story, line: Line) -> bool:
    """The facts tell of it better."""
    return wording.is_about_git(line.text) or any(
        name.sentence.text in line.text for name in story.of("subject")
    )


def _with_sequel(best: Line, said: list[Line]) -> str:
    """With the next sentence of its paragraph, which often says what came of it."""
    sequel = next((line for line in said if line.sentence.before is best.sentence), None)
    if not sequel or sequel.sentence.is_lead_in or len(best.text + sequel.text) > _LONGEST_STATEMENT:
        return best.text
    return sequel.text if best.text[1:] in sequel.text else prose.joined(best.text, sequel.text)


def _as_said(story: Story) -> str:
    """A reply as short as "Fixed." is all there is to say."""
    replies = story.exchanges[-1].replies
    said = story.of("reply", since=len(story.exchanges) - 1)
    return said[0].text if said and len(replies[-1]) < 200 else ""
