"""Turns a reading into a draft."""

import os

from vault_core.draft.model import Draft
from vault_core.draft.state import Reading


def compose(reading: Reading, root: str) -> Draft | None:
    """None for an empty session, or a headless run that changed nothing."""
    turns = reading.turns
    prompts = [text for turn in turns for text in turn.texts("prompt")]
    changed = any(turn.changed_something() for turn in turns)
    if not changed and (reading.cursor.headless or not prompts):
        return None
    goal = " ".join("".join(prompts[:1]).split())
    last = turns[-1].late_reply or "".join(turns[-1].texts("reply")[-1:])
    paths = dict.fromkeys(path for turn in turns for path in turn.files if path.startswith(f"{root}/"))
    return Draft(
        title=goal[:70],
        goal=goal[:300],
        left_off=" ".join(last.split())[:400],
        files=[os.path.relpath(path, root) for path in paths],
        commits=[
            f"{c.sha} {c.message.text.splitlines()[0]}" for turn in turns for c in turn.commits if c.sha
        ],
        substantial=changed,
        branch=reading.cursor.branch,
        started=reading.began,
        updated=reading.cursor.updated,
    )
