"""The child process behind `exchange` and `connect`: everything that can wait for a remote."""

import time
from collections.abc import Callable
from dataclasses import asdict

from vault_core.base.errors import VaultlineError
from vault_core.sync import bounded, incoming, local, problems, publishing
from vault_core.sync.batch import Batch, Outcome
from vault_core.sync.bounded import Message
from vault_core.sync.clone import Clone
from vault_core.sync.record import SEEN
from vault_core.sync.transport import Remote


def main() -> None:
    bounded.serve(work)


def work(request: Message, report: Callable[[Message], None]) -> None:
    batch, outcome = request["batch"], Outcome()

    def report_outcome(*, finished: bool) -> None:
        report({"outcome": asdict(outcome), "finished": finished})

    try:
        # Giving up just before the deadline lets us say what we were waiting for.
        with local.working_on(batch.vault, max(0, request["until"] - time.monotonic() - 0.1)) as clone:
            if "url" in request:
                report({"found": Remote(clone, request["url"]).fetch(clone.upstream, or_default=True)})
            else:
                before = clone.ref(SEEN)
                _exchange(clone, batch, outcome, request["until"], lambda: report_outcome(finished=False))
                report_outcome(finished=True)
                if clone.ref(SEEN) != before:
                    local.collect_garbage(clone)
    except Exception as error:
        outcome.note_problem(problems.explained(error, batch.vault))
    report_outcome(finished=True)


def _exchange(clone: Clone, batch: Batch, outcome: Outcome, until: float, report: Callable[[], None]) -> None:
    local.begin(clone, batch, outcome)
    outcome.done = not batch.changes
    report()
    if "remote.origin.url" not in clone.config:
        if batch.changes:
            raise VaultlineError("the vault has no remote named origin", "run `vaultline scope shared URL`")
        return
    clone.require_idle()
    incoming.note_arrivals(clone)
    remote = Remote(clone)
    if not clone.configured_upstream and not clone.ref(SEEN):
        incoming.fetch(
            clone, remote
        )  # An origin added by hand may be a slip: check it before anything moves.
    local.take_commits_off(clone)
    tip = incoming.fetch(clone, remote)
    if batch.changes and not batch.is_cancelled():
        try:
            publishing.publish(clone, remote, batch, outcome, tip, until)
            outcome.done = True
        except publishing.CancelledError:
            pass
        except VaultlineError as error:
            outcome.note_problem(error)  # Someone who may not push still gets the team's notes.
        report()

    ours = {path for path in outcome.published if path in batch.changes}
    result = incoming.follow(clone, clone.ref(SEEN))
    incoming.note_arrivals(clone)
    outcome.received = sorted(set(result.changed) - ours)
    if result.left_out:
        outcome.notices.append(
            f"{problems.one_line(', '.join(result.left_out))} was left out of the vault, as a link, "
            "a submodule, a file over 50 MB or an unusable name. Have it removed from the remote."
        )
    for path in result.set_aside:
        outcome.notices.append(
            f"{path} was edited while a newer version waited. The edit is in a conflict copy beside it."
        )
