"""Left off: a closing statement, and the facts about how the work stands."""

import re

from vault_core.draft import facts, goal, prose, wording
from vault_core.draft.story import Line, Story

_LONGEST_STATEMENT = 300
_ABOUT_GIT = re.compile(
    r"\b(?:commit(?:ted|s)?|push(?:ed)?|(?=[a-f]*\d)[0-9a-f]{7,10})\b|/pull/\d|^PR\b|コミット|プッシュ|提交|推送",
    re.I | re.ASCII,
)
_MERGED = re.compile(r"\bmerged\b", re.I)


def left_off(story: Story, steps: list[str]) -> str:
    last = story.exchanges[-1]
    if last.ending != "replied" and (unfinished := _unfinished(story)):
        before = _statement(story, steps, most=1)
        return prose.joined(unfinished, *_facts(story, ""), before and f"Before that: {before}")
    said = _fresh_recap(story) or _statement(story, steps, most=2)
    known = _facts(story, said)
    first, *rest = list(prose.split(said)) or [""]
    if not said and not any(known):
        return prose.joined(_as_said(story))
    # The brief has room for about two sentences, so a long statement lets the facts in after its first.
    return prose.joined(said, *known) if len(said) < 130 else prose.joined(first, *known, *rest)


def _facts(story: Story, said: str) -> list[str]:
    pull_request, uncommitted = facts.pull_request(story), facts.uncommitted(story)
    is_told = pull_request.rpartition(" ")[2] in said
    commit = facts.last_commit(story, said)
    if uncommitted:
        return [uncommitted, "" if is_told else pull_request]
    is_latest = bool(story.commits) and story.commits[-1][0] >= story.latest("edited") - 1
    return ["" if is_told else pull_request, commit if is_latest and not _MERGED.search(said) else ""]


def _unfinished(story: Story) -> str:
    """True of a turn that is still running as of one that was stopped."""
    last, turn = story.exchanges[-1], len(story.exchanges) - 1
    if last.turn.texts("proposal") and not last.turn.texts("plan") and not last.files:
        headings = [line.text for line in story.of("plan", since=turn) if line.sentence.form == "heading"]
        return f"A plan was proposed and not yet approved: “{headings[0]}”" if headings else "A plan was proposed and not yet approved"
    asked = [line for line in story.of("prompt", since=turn) if len(line.text) <= 170 and goal.is_clear(line)]
    request = f"“{max(asked, key=lambda line: line.scores['goal']).text.rstrip('.')}”" if asked else ""
    request = request or (last.turn.command and f"`/{last.turn.command}`")
    if not last.turn.calls:
        return request and f"No answer yet to {request}"
    return f"In mid-turn on {request}" if request else "In mid-turn"


def _fresh_recap(story: Story) -> str:
    """The client's own summary, if nothing was said after it. Its last sentence is a next step."""
    words = story.exchanges[-1].turn.words
    if not words or words[-1].kind != "recap":
        return ""
    lines = [line for line in story.of("recap", since=len(story.exchanges) - 1) if not wording.is_step(line.text)]
    return prose.joined(*(line.text for line in lines[1:] or lines))


def _statement(story: Story, steps: list[str], most: int) -> str:
    """From the latest reply that says something. After a bare "Pushed." that is the reply before it."""
    oldest = story.latest("edited") if any(exchange.edited for exchange in story.exchanges) else 0
    for turn in reversed(range(oldest, len(story.exchanges))[-4:]):
        said = [line for line in story.of("reply") if line.turn == turn and _is_statement(story, line, steps)]
        if said:
            return _best_of(said, most)
    return ""


def _worth(line: Line) -> float:
    return line.scores["left_off"] + line.scores["done"] + (0.1 if line.place <= 1 else 0)


def _best_of(said: list[Line], most: int) -> str:
    best, *others = sorted(said, key=_worth, reverse=True)
    kept = [best]
    for line in others:
        is_new = prose.share(line.terms, best.terms) < 0.5 and prose.share(best.terms, line.terms) < 0.8
        if len(kept) < most and is_new and _worth(line) >= 0.2 and len(best.text + line.text) <= _LONGEST_STATEMENT:
            kept.append(line)
    return prose.joined(*(line.text for line in sorted(kept, key=lambda line: line.place)))


def _is_statement(story: Story, line: Line, steps: list[str]) -> bool:
    """A reply's word on a commit gives way to the facts, which say it better."""
    sentence = line.sentence
    if sentence.form == "heading" or sentence.is_question or sentence.is_lead_in or wording.is_step(line.text):
        return False
    if story.commits and _ABOUT_GIT.search(line.text) and not _MERGED.search(line.text):
        return False
    is_step = any(line.text.rstrip(".。")[1:] in step for step in steps)
    return len(line.terms) >= 3 and _worth(line) >= 0.1 and not is_step


def _as_said(story: Story) -> str:
    """A reply as short as "Fixed." is all there is to say."""
    replies = story.exchanges[-1].replies
    said = story.of("reply", since=len(story.exchanges) - 1)
    return said[0].text if said and len(replies[-1]) < 200 else ""
