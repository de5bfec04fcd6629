"""Puts a draft together from a reading."""

from collections import Counter

from vault_core.brief.text import shorten
from vault_core.draft import background, facts, goal, lists, prose, scorer, standing
from vault_core.draft.story import Story
from vault_core.notes.draft import Draft
from vault_core.transcript.turns import Reading

_MOST_FILES = 30


def compose(reading: Reading, root: str, weights: scorer.Weights | None = None) -> Draft | None:
    """None for an empty session, or another tool's background run. Files are relative to `root`."""
    story = Story(reading, root)
    if not background.deserves_note(story):
        return None
    scorer.score(story, weights or scorer.shipped_weights())
    purpose, next_steps = goal.goal(story), lists.next_steps(story)
    left_off = standing.left_off(story, purpose, next_steps)
    above = " ".join([purpose, left_off, *next_steps])
    work = lists.done(story, above)
    dead_ends = lists.dead_ends(story, work, above)
    return Draft(
        title=goal.title(story, purpose),
        goal=purpose,
        left_off=left_off,
        next_steps=next_steps,
        done=lists.worded(work),
        decisions=lists.worded(lists.decisions(story, work + dead_ends, above)),
        dead_ends=lists.worded(dead_ends),
        blockers=facts.failing_checks(story) + facts.api_error(story),
        files=_files(story),
        commits=_commits(story),
        status=facts.status(story),
        substantial=background.is_more_than_a_question(story),
        branch=reading.cursor.branch,
        started=reading.began or reading.cursor.updated,
        updated=reading.cursor.updated or reading.began,
    )


def _files(story: Story) -> list[str]:
    """The most edited first."""
    counts: Counter[str] = Counter()
    for exchange in story.exchanges:
        for path, edits in exchange.files:
            counts[path] += edits.count
    return sorted(counts, key=lambda path: (-counts[path], path))[:_MOST_FILES]


def _commits(story: Story) -> list[str]:
    found = []
    for turn, commit in story.commits:
        subject = prose.plain(story.exchanges[turn].local(commit.message.text).partition("\n")[0])
        if commit.sha:
            found.append(f"{commit.sha} {shorten(subject, 120)}".strip())
    return found
