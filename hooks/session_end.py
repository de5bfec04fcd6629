"""SessionEnd: have the session's note finished, committed and, if shared, published."""

from vault_hooks import contract


def _hook(payload: bytes) -> None:
    contract.hand_over("SessionEnd", payload)


def main() -> None:
    contract.run(_hook)
