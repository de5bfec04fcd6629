"""SessionEnd: have the session's note finished, committed and, if shared, published."""

import os

from vault_core.state import jobs
from vault_hooks import contract


def _hook(payload: bytes) -> None:
    os.environ[jobs.AT_END] = "1"
    contract.hand_over(jobs.END, payload)


def main() -> None:
    contract.run(_hook)
