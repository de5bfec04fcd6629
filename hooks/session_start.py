"""SessionStart: give the brief and the lessons from the caches, after a short wait if they are behind."""

import os

from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_core.brief.opening import Opening
from vault_core.state import jobs, problems
from vault_features.lessons.cache import Listener
from vault_features.lessons.opening import Lessons
from vault_features.polish import notice
from vault_hooks import contract

_CATCH_UP_SECONDS = 0.8  # leaves git its usual share of one second


def _lessons(opening: Opening) -> Lessons:
    scope = opening.scope
    return Lessons(Listener(opening.session_id, scope.folder, scope), scope.folder)


def _hook(payload: bytes) -> str | None:
    if not (fields := contract.fields_of(payload)) or not os.path.isabs(fields["cwd"]):
        return None
    session = (fields["session_id"], fields["cwd"], fields.get("source", "startup"))
    job = None
    try:
        opening, caught_up = Opening(*session), True
        lessons = _lessons(opening)
        if opening.is_behind() or lessons.is_behind(f"{opening.scope.vault}/lessons/{opening.scope.name}"):
            job = contract.hand_over(jobs.START, payload)
            caught_up = bool(job) and files.wait_until_gone(job, _CATCH_UP_SECONDS)
            opening = Opening(*session)
            lessons = _lessons(opening)
        brief = opening.brief(fields.get("seconds_since_last_response"))
        learned = lessons.text(only_new=opening.source == "resume")
    except VaultlineError as error:  # the record of choices is lost
        return contract.reply(
            jobs.START, "", f"Vaultline records nothing for now: {problems.Problem(str(error), error.hint)}"
        )
    finally:
        # Last, so that the worker does not compete with this hook for the processor.
        if job is None:
            job = contract.hand_over(jobs.START, payload)
    notices = opening.notices(brief, caught_up=caught_up and bool(job))
    try:
        notices += [*(problems.take_notices() if problems.has_reader() else ()), *notice.at_start()]
        notices += lessons.notices()
    except OSError:
        pass  # they are still there at the next start
    return contract.reply(jobs.START, f"{brief}\n{learned}".strip(), "\n".join([brief, *notices]).strip())


def main() -> None:
    contract.run(_hook)
