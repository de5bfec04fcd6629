"""Stop: after each turn, have the session's note refreshed."""

from vault_core.state import jobs
from vault_hooks import contract


def _hook(payload: bytes) -> None:
    contract.hand_over(jobs.STOP, payload)


def main() -> None:
    contract.run(_hook)
