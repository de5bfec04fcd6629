"""What the user asked for, and what a plan set out to do."""

import re

from vault_core.draft import phrases, prose, wording
from vault_core.draft.story import Line, Story

LIKELY = 0.25  # the least chance that a line states the goal
FITS_BRIEF, LONGEST = 160, 300  # characters
_PLAN = re.compile(r"^(?:(?:implementation )?plan(?: to| for)?:? |計畫：)|:? (?:implementation )?plan$", re.I)
# An app or a team's lead often opens with the part that Claude is to play, which is not the work.
_ROLE = re.compile(r"You(?: are|'re) (?:an?|the) (?![^.]*\b(?:task|job|goal)\b)")


def chance(line: Line) -> float:
    return line.scores["goal"]


def opening_request(story: Story) -> Line | None:
    """Later ones often correct or answer Claude, so one must be much likelier to displace an earlier one."""
    asked = [line for line in story.of("prompt") if is_clear(line)]
    asked = [line for line in asked if line.turn <= story.first_edited] or asked
    asked = [
        line for line in asked if story.is_about_work(line) or story.exchanges[line.turn].worked
    ] or asked
    asked = [line for line in asked if not comes_before_work(story, line)] or asked
    turns = sorted({line.turn for line in asked})
    return max(asked, key=lambda line: chance(line) / (1 + turns.index(line.turn)), default=None)


def comes_before_work(story: Story, request: Line) -> bool:
    """It asks only for a look, and a later turn made the edits."""
    return story.has_edits and request.turn < story.first_edited and bool(phrases.LOOKING.match(request.text))


def of_turn(story: Story, turn: int) -> str:
    """What a turn was for, if that can be understood alone."""
    if heading := plan_heading([line for line in story.of("plan") if line.turn == turn]):
        return heading
    asked = [line for line in story.of("prompt") if line.turn == turn and _stands_alone(line)]
    if story.exchanges[turn].turn.calls:  # else it is all that is known of the turn
        asked = [line for line in asked if phrases.ORDER.search(line.text) or chance(line) >= LIKELY / 2]
    return prose.capitalised(max(asked, key=chance).text.rstrip(".。")) if asked else ""


def is_order(story: Story, line: Line) -> bool:
    """One that led to work."""
    return story.exchanges[line.turn].worked and _stands_alone(line) and bool(phrases.ORDER.search(line.text))


def is_clear(request: Line) -> bool:
    """As against "yes", "do it" or "that one", which mean nothing without the reply before them."""
    if request.sentence.is_lead_in or phrases.POINTS_BACK.match(request.text) or _ROLE.match(request.text):
        return False
    if request.sentence.form == "heading":  # in a prompt, mostly a pasted comment
        return False
    return len(request.terms) >= 2 and prose.length(request.text) > 1


def _stands_alone(request: Line) -> bool:
    return (
        is_clear(request) and len(request.text) <= FITS_BRIEF and not phrases.LOOSE_END.search(request.text)
    )


def with_neighbour(best: Line, lines: list[Line]) -> str:
    """A request often takes two sentences: what is wrong, and what to do."""

    def adds_to_it(line: Line) -> bool:
        is_new = not wording.is_in(line.text, best.text) and best.text not in line.text
        return is_new and is_clear(line) and line.sentence.is_prose and len(best.text + line.text) <= LONGEST

    near = [line for line in lines if line.turn == best.turn and abs(line.place - best.place) == 1]
    kept = [best, *sorted(filter(adds_to_it, near), key=chance)[-1:]]
    return prose.joined(*(line.text for line in sorted(kept, key=lambda line: line.place)))


def first_command(story: Story) -> str:
    """Of a session that a slash command began."""
    first = next((exchange for exchange in story.exchanges if exchange.is_request), None)
    return f"Run `/{first.turn.command}`" if first and first.turn.command else ""


def first_plan(story: Story) -> list[Line]:
    """The last one before the work began, as it replaced any others."""
    early = [line for line in story.of("plan") if line.turn <= story.first_edited]
    return [line for line in early if line.turn == early[-1].turn]


def plan_heading(plan: list[Line]) -> str:
    headings = [line for line in plan if line.sentence.form == "heading" and line.place <= 1 and line.terms]
    name = _PLAN.sub("", headings[0].text) if headings else ""
    return prose.capitalised(name) if prose.length(name) > 1 else ""
