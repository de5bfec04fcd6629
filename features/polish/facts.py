"""What the tools show, in words for the model. The facts themselves are the draft's."""

import os
from collections.abc import Iterator

from vault_core.draft import facts
from vault_core.draft.story import Story
from vault_core.transcript import shell
from vault_core.transcript.events import Ran, UserRan

_MOST_FILES, _MOST_CHECKS, _MOST_TASKS = 12, 4, 8


def of_command(ran: Ran | UserRan) -> Iterator[tuple[str, str]]:
    """The kind and whole text of each commit and pull request, not yet redacted."""
    effects = shell.effects(ran)
    for commit in effects.commits:
        yield "commit", f"Committed {commit.sha}: {commit.message}"
    # A hook's long output often pushes git's answer out of the transcript.
    if "commit" in effects.deeds and not effects.commits and "nothing to commit" not in ran.output:
        yield "commit", f"Ran `git commit`: {shell.commit_message(ran.command)}"
    if "pull_request" in effects.deeds or "publish" in effects.deeds:
        yield (
            "pull_request",
            f"{shell.pull_request_title(ran.command)}\n\n{shell.pull_request_body(ran.command)}",
        )


def at_the_end(story: Story) -> Iterator[str]:
    if not story.exchanges:
        return
    yield from _checks(story)
    if uncommitted := list(facts.uncommitted_files(story)):
        more = " and others" if len(uncommitted) > _MOST_FILES else ""
        yield f"Edited, with no commit seen afterwards: {', '.join(uncommitted[-_MOST_FILES:])}{more}"
    if facts.is_committing(story):
        yield "The last command was a `git commit`, whose result is not known."
    if unwritten := _unwritten(story):
        yield f"The last edit was refused or failed for: {', '.join(unwritten[-_MOST_FILES:])}"
    yield _push(story)
    if links := [exchange.turn.pull_request for exchange in story.exchanges if exchange.turn.pull_request]:
        yield f"Pull request: {links[-1]}"
    still_open = [task for task in story.reading.tasks.values() if task.status in ("pending", "in_progress")]
    for task in still_open[:_MOST_TASKS]:
        yield f"Not ticked off in the task list: {task.subject}"
    yield _ending(story)


def _checks(story: Story) -> Iterator[str]:
    for name, check in list(facts.latest_checks(story.exchanges).items())[-_MOST_CHECKS:]:
        result = "showed no failure"
        if check.failure:
            result = f"failed at `{check.failure.text}`" if check.failure.text else "failed"
        later = " Files were edited after it." if check.time < facts.last_change(story) else ""
        yield f"The last command with `{name}` {result}.{later}"


def _unwritten(story: Story) -> list[str]:
    names: list[str] = []
    for exchange in story.exchanges:
        written = set(map(os.path.basename, exchange.turn.files))
        names = [name for name in names if name not in written]
        names += map(os.path.basename, exchange.turn.unwritten)
    return list(dict.fromkeys(names))


def _push(story: Story) -> str:
    pushed, failed = facts.last_time(story, "push"), facts.last_time(story, "failed push")
    if max(facts.last_commit(story), facts.last_time(story, "commit")) > max(pushed, failed):
        return "No push was seen after the last commit."
    if not pushed and not failed:
        return ""
    return f"The last command with `git push` {'failed' if failed > pushed else 'succeeded'}."


def _ending(story: Story) -> str:
    last = story.exchanges[-1]
    unfinished = (
        "The session stopped in the middle of a turn." if last.turn.calls else "The last prompt got no reply."
    )
    return {
        "replied": "",
        "interrupted": "The user interrupted the last turn.",
        "error": "The last turn ended in an API error.",
        "open": unfinished,
    }[last.ending]
