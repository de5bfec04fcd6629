"""The child process behind `exchange` and `connect`: everything that can wait for a remote."""

import random
import time
from collections.abc import Callable
from pathlib import Path

from vault_core.base.errors import VaultlineError
from vault_core.sync import bounded, incoming, problems, program, publishing, repository, withdrawal
from vault_core.sync.bounded import Message
from vault_core.sync.clone import SEEN, Clone, opened
from vault_core.sync.transport import MovedError, Remote

MAX_PAUSE = 5.0
MAX_STALLS = 3  # Races lost with no winner in sight, as when the remote has a stale lock.
# What git says when a rival push holds the branch, or has just moved it.
_CONTENTION = ("failed to update ref", "failed to lock", "cannot lock ref", "incorrect old value")

Report = Callable[[Message], None]


def main() -> None:
    bounded.serve(work)


def work(request: Message, report: Report) -> None:
    vault = Path(request["vault"])
    try:
        if "url" in request:
            with opened(vault) as clone:
                branch, tip = Remote(clone, request["url"]).fetch(clone.upstream, or_default=True)
            report({"branch": branch, "tip": tip, "done": True})
        else:
            # Giving up just before the deadline lets us say what we were waiting for.
            patience = max(0, request["until"] - time.monotonic() - 0.1)
            with repository.lock(vault, "exchange", patience), opened(vault) as clone:
                _exchange(clone, report, request["publish"], request["until"])
    except Exception as error:
        report(_problem(error, vault) | {"done": True})


def _problem(error: Exception, vault: Path) -> Message:
    if isinstance(error, VaultlineError):
        return {"problem": str(error), "hint": error.hint}
    if isinstance(error, OSError):
        problem = f"could not update the vault: {error.strerror}"
        return {"problem": problem, "hint": f"check the free space and permissions of {vault}"}
    from vault_core.session import log

    log.write("sync failed", error)
    problem = f"sync failed unexpectedly ({type(error).__name__})"
    return {"problem": problem, "hint": f"run `git fsck` in {vault}, and see {log.path()}"}


def _exchange(clone: Clone, report: Report, publish: bool, until: float) -> None:
    with clone.locked():
        withdrawal.catch_up(clone)
    before, remote = clone.ref(SEEN), Remote(clone)
    tip = _fetch(clone, remote)
    problem: Message = {}
    if publish:
        try:
            report({"published": _publish(clone, remote, tip, until)})
        except VaultlineError as error:
            # Someone who may not push still gets the team's notes.
            report(problem := _problem(error, clone.vault))
    try:
        with clone.locked():
            withdrawal.catch_up(clone)
            result = incoming.follow(clone, clone.ref(SEEN))
    except VaultlineError as error:
        return report((problem or _problem(error, clone.vault)) | {"done": True})
    if result.left_out and not problem:
        problem = {
            "problem": f"{problems.one_line(result.left_out[0])} was left out: it is a link, or too large",
            "hint": "have it removed from the remote",
        }
    report({"received": sorted(result.changed), "done": True} | problem)
    if clone.ref(SEEN) != before:
        program.collect_garbage(clone.vault, clone.config)
    return None


def _fetch(clone: Clone, remote: Remote) -> str | None:
    known = clone.known_tips()
    branch, tip = remote.fetch(clone.upstream, or_default=not known)
    with clone.locked():
        incoming.accept(clone, branch, tip, known)
    return tip


def _publish(clone: Clone, remote: Remote, tip: str | None, until: float) -> list[str]:
    """Try again for as long as we only lose races. A refusal with the tip unchanged is final."""
    losses = stalls = 0
    while planned := publishing.plan(clone, tip):
        started = time.monotonic()
        try:
            if not (refusal := publishing.send(clone, remote, planned)):
                return planned.paths
        except MovedError:
            refusal = ""
        losses += 1
        took, left = time.monotonic() - started, max(0, until - time.monotonic())
        if left < 4 * took and not refusal:
            raise VaultlineError("the remote was too busy to take our notes", "run `vaultline sync` again")
        if is_race := not refusal or any(sign in refusal for sign in _CONTENTION):
            time.sleep(random.uniform(0, min(MAX_PAUSE, took * 2**losses, left / 4)))
        earlier, tip = tip, _fetch(clone, remote)
        stalls = stalls + 1 if (tip, clone.head()) == (earlier, planned.head) else 0
        if stalls > (MAX_STALLS if is_race else 0):
            raise problems.refused(clone.upstream, refusal or "its push and fetch addresses disagree")
    return []
