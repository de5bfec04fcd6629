"""A short wait for teammates' latest notes."""

import time

from vault_core.base import files
from vault_core.state import jobs
from vault_core.state.todo import VaultWork


def fetch_soon(vault: str, seconds: float) -> None:
    """For a command with no time for the queue lock. A slow fetch goes on in the background."""
    deadline = time.monotonic() + seconds
    try:
        job = jobs.request(jobs.FETCH, "fetch", vault)
    except OSError:
        return  # in a sandbox, what is on disk will do
    jobs.wake()
    while (files.stamp(job) or VaultWork(vault).asked_at) and time.monotonic() < deadline:
        time.sleep(0.01)
