"""SessionStart: give the brief from the cache, after a short wait for a worker if the cache is behind."""

import os

from vault_core.base import files, quickjson
from vault_core.brief.opening import Opening
from vault_core.state import jobs
from vault_core.state import session_files as marks
from vault_hooks import contract

_CATCH_UP_SECONDS = 0.8  # leaves git its usual share of one second


def _hook(payload: bytes) -> str | None:
    fields = quickjson.parse(files.decode(payload))
    if not marks.is_session_id(fields["session_id"]) or not os.path.isabs(fields["cwd"]):
        return None
    session = (fields["session_id"], fields["cwd"], fields.get("source", "startup"))
    job = None
    try:
        opening, caught_up = Opening(*session), True
        if opening.is_behind():
            job = contract.hand_over(jobs.START, payload)
            caught_up = bool(job) and files.wait_until_gone(job, _CATCH_UP_SECONDS)
            opening = Opening(*session)
        brief = opening.brief(fields.get("seconds_since_last_response"))
    finally:
        # Last, so that the worker does not compete with this hook for the processor.
        if job is None:
            job = contract.hand_over(jobs.START, payload)
    notices = opening.notices(brief, caught_up=caught_up and bool(job))
    return contract.reply(jobs.START, brief, "\n".join([brief, *notices]).strip())


def main() -> None:
    contract.run(_hook)
