"""The detached worker. It runs while there is work, under a deadline; a second one leaves at once."""

import gc
import os

from vault_core.base import files, folders, posix
from vault_core.base.regex_cache import RegexCache
from vault_core.state import jobs
from vault_features.polish import provider

LOCAL_SECONDS = 180


def _patience() -> int:
    """How many seconds to wait for another worker. Also notes this session's provider, for polish."""
    if not files.stamp(folders.config("config.toml")):
        return 0
    try:
        provider.remember()
    except OSError:
        pass
    # At a session's end, no other worker may have the credentials with which it is polished.
    return 10 if os.environ.pop(jobs.AT_END, "") else 0


def _work(patience: int) -> None:
    from vault_core import locks  # only now, so that filelock's patterns come from the cache

    try:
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
    except locks.BusyError:
        pass


def main() -> None:
    posix.die_after(LOCAL_SECONDS)
    os.chdir("/")
    gc.set_threshold(200_000)  # most objects come from imports and never become garbage
    regexes = RegexCache()
    try:
        _work(_patience())
    except Exception as error:
        from vault_core.session import reports

        reports.log("the worker stopped", error)
    regexes.save()
    os._exit(0)  # every file is closed, and unloading the modules would take a tenth of a turn's time
