"""The detached worker. It runs while there is work, under a deadline; a second one leaves at once."""

import gc
import os
from contextlib import suppress

from vault_core import locks
from vault_core.base import files, folders, posix
from vault_core.state import jobs
from vault_features.polish import provider

LOCAL_SECONDS = 180


def _work() -> None:
    patience = 0
    if files.stamp(folders.config("config.toml")):
        with suppress(OSError):
            provider.remember()
        if os.environ.pop(jobs.AT_END, ""):
            patience = 10  # no other worker may have the credentials with which this session is polished
    with locks.held("queue", patience):
        from vault_features.wiring import core  # slow, so only once the lock is ours

        with core.locked(drain=True, wake=False):
            pass
    # A hook that came while the lock was held saw its own worker leave.
    if jobs.waiting():
        jobs.wake()
        if not patience:
            return
    core.work_in_background()


def main() -> None:
    posix.die_after(LOCAL_SECONDS)
    os.chdir("/")
    gc.set_threshold(50_000)  # most objects come from imports and never become garbage
    try:
        _work()
    except locks.BusyError:
        pass
    except Exception as error:
        from vault_core.session import reports

        reports.log("the worker stopped", error)
    os._exit(0)  # every file is closed, and unloading the modules would take a tenth of a turn's time
