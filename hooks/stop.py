"""Stop: after each turn, have the session's note refreshed."""

from vault_hooks import contract


def _hook(payload: bytes) -> None:
    contract.hand_over("Stop", payload)


def main() -> None:
    contract.run(_hook)
