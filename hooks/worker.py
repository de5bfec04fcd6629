"""The detached worker. It runs while there is work, under a deadline; a second one leaves at once."""

import gc
import os

from vault_core import locks
from vault_core.base import posix
from vault_core.state import jobs

LOCAL_SECONDS = 180
EXCHANGE_SECONDS = 120
AFTERWARDS_SECONDS = 300


def _work() -> None:
    with locks.held("queue", 0):
        from vault_core.session import afterwards, publishing, work  # slow, so only once the lock is ours

        work.drain()
    # A hook that came while the lock was held saw its own worker leave.
    if jobs.waiting():
        jobs.wake()
        return
    busy = set()
    while vaults := [vault for vault in publishing.requested() if vault not in busy]:
        posix.die_after(EXCHANGE_SECONDS)
        try:
            work.exchange(vaults[0])
        except locks.BusyError:
            busy.add(vaults[0])  # its holder looks again when it is done
    while afterwards.waiting():
        posix.die_after(AFTERWARDS_SECONDS)
        afterwards.do_next()


def main() -> None:
    posix.die_after(LOCAL_SECONDS)
    os.chdir("/")
    gc.set_threshold(50_000)  # most objects come from imports and never become garbage
    try:
        _work()
    except locks.BusyError:
        pass
    except Exception as error:
        from vault_core.session import log

        log.write("the worker stopped", error)
