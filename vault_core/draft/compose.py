"""Puts the rules' findings together into a draft: each thing said once, within the note's budget."""

from collections import Counter

from vault_core.draft import cues, dead_ends, done, goal, prose, reasons, standing, steps, title
from vault_core.draft.story import Story
from vault_core.notes.draft import Draft
from vault_core.transcript.turns import Commit, Reading

PROSE_LIMIT = 3000
_MOST_STEPS, _MOST_DECISIONS, _MOST_DEAD_ENDS, _MOST_DONE = 5, 7, 4, 8
_MOST_FILES, _MOST_COMMITS = 30, 30
_SAME = 0.7  # of a line's terms are in another line


def compose(reading: Reading, root: str) -> Draft | None:
    """None for an empty session, or a headless run that changed nothing. Files are relative to `root`."""
    story = Story(reading, root)
    if not story.exchanges or not (story.worked() or (_was_asked(story) and not reading.cursor.headless)):
        return None
    parts = goal.parts(story)
    draft = Draft(
        goal=goal.worded(parts),
        left_off=standing.left_off(story),
        files=_files(story),
        commits=_commits(story),
        status=standing.status(story),
        substantial=_is_substantial(story),
        branch=reading.cursor.branch,
        started=reading.began or reading.cursor.updated,
        updated=reading.cursor.updated or reading.began,
    )
    draft.title = title.title(story, parts if draft.goal else [draft.left_off])
    _fill(draft, story)
    return draft


def _was_asked(story: Story) -> bool:
    return any(e.request or (e.by_user and e.turn.calls) for e in story.exchanges if not e.retells)


def _is_substantial(story: Story) -> bool:
    """Work, a plan, a long look into something or a real discussion, as against a passing question."""
    exchanges = [exchange for exchange in story.exchanges if not exchange.retells]
    return (
        story.worked()
        or any(exchange.turn.texts("plan", "proposal", "answer") for exchange in exchanges)
        or sum(exchange.turn.calls for exchange in exchanges) >= 12
        or sum(bool(exchange.request) for exchange in exchanges) >= 4
    )


class _Page:
    """Takes lines until the note is full, and none that repeats another."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.said: list[frozenset[str]] = []

    def mention(self, text: str) -> None:
        self.said += [cues.terms(part) for part in (text, *prose.split(text))]

    def take(self, lines: list[str], most: int, reserve: int = 0, same: float = _SAME) -> list[str]:
        taken: list[str] = []
        for line in lines:
            if len(taken) == most:
                break
            terms = cues.terms(line)
            is_new = terms and all(cues.share(terms, other) < same for other in self.said)
            is_new = is_new and all(
                cues.share(cues.terms(other), terms) < same for other in taken if len(other) > 70
            )
            if is_new and len(line) + 2 <= self.room - reserve:
                taken.append(prose.capitalised(line.removesuffix("!")))
                self.room -= len(line) + 2
                self.said.append(terms)
        return taken


def _fill(draft: Draft, story: Story) -> None:
    """In order of need. Done comes last, as Files and Commits tell part of it."""
    page = _Page(PROSE_LIMIT - len(draft.title) - len(draft.goal) - len(draft.left_off) - 3)
    found = steps.next_steps(story)
    lead = cues.terms(next(prose.split(draft.left_off), ""))
    found = [
        step for step in found if cues.share(cues.terms(step), lead) < 0.9 or len(cues.terms(step)) < 4
    ] or found
    draft.next_steps = [step.rstrip(".") for step in page.take(found, _MOST_STEPS, 1200)]
    draft.blockers = page.take(standing.blockers(story), 3)
    draft.dead_ends = _in_order(page, dead_ends.dead_ends(story), _MOST_DEAD_ENDS, max(900, page.room - 800))
    draft.decisions = _in_order(page, reasons.decisions(story), _MOST_DECISIONS, 550)
    draft.left_off = _without(draft)
    page.mention(draft.left_off)
    pieces = done.pieces(story)
    headlines = [lines[0] for lines in reversed(pieces)]
    kept = page.take(headlines, _MOST_DONE)
    kept += page.take([line for lines in reversed(pieces) for line in lines[1:]], _MOST_DONE - len(kept))
    order = [prose.capitalised(line.removesuffix("!")) for lines in pieces for line in lines]
    draft.done = [prose.finished(line) for line in sorted(kept, key=order.index)]
    link = story.pull_request()
    if link and link not in " ".join([draft.left_off, *draft.done]):
        draft.done += page.take([f"Pull request: {link}"], 1)


def _without(draft: Draft) -> str:
    """Left off, without what has a section of its own. It keeps enough to say where things stand."""
    said = list(prose.split(draft.left_off))
    if len(said) > 1 and any(said[0] in line for line in draft.dead_ends):
        del said[0]
    for filed, least in (([*draft.next_steps, *draft.blockers, *draft.dead_ends], 0), (draft.decisions, 80)):
        kept = said[:1] + [text for text in said[1:] if not any(_is_same(text, line) for line in filed)]
        said = kept if sum(map(len, kept)) >= least else said
    return prose.in_a_row(*said)


def _is_same(sentence: str, line: str) -> bool:
    if sentence.startswith("Before that:"):
        return False  # what follows it would lose its place in time
    said, filed = cues.terms(sentence), cues.terms(line)
    return len(said - filed) <= 2 and len(said & filed) >= max(2, len(said) // 2, len(filed) // 2)


def _in_order(page: _Page, found: list[reasons.Reason], most: int, reserve: int) -> list[str]:
    turn = {prose.capitalised(reason.text.removesuffix("!")): reason.turn for reason in found}
    taken = page.take([reason.text for reason in found], most, reserve, same=0.5)
    return [prose.finished(line) for line in sorted(taken, key=turn.__getitem__)]


def _files(story: Story) -> list[str]:
    """The most edited first."""
    edits: Counter[str] = Counter()
    for exchange in (story.earlier, *story.exchanges):
        edits.update(exchange.files)
    return sorted(edits, key=lambda path: (-edits[path], path))[:_MOST_FILES]


def _commits(story: Story) -> list[str]:
    """In order. An amended commit gives way to its successor."""
    made = [commit for exchange in (story.earlier, *story.exchanges) for commit in exchange.turn.commits]
    kept: list[tuple[Commit, str]] = []
    for commit in sorted(made, key=lambda commit: commit.time):
        subject = prose.plain(story.earlier.local(commit.message.text).partition("\n")[0])
        if commit.amends and kept:
            kept.pop()
        kept = [entry for entry in kept if entry[0].sha != commit.sha or not commit.sha]
        kept.append((commit, prose.fit(subject, 120)))
    return [f"{commit.sha} {subject}".strip() for commit, subject in kept if commit.sha][-_MOST_COMMITS:]
