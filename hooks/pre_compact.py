"""PreCompact: have the note saved, and tell the summariser what to keep."""

from vault_hooks import contract

KEEP = """\
Keep the goal, exactly where the work stands, and the steps that are still open.
Keep each decision with its reason, and each approach that failed with why.
Leave out "Vault notes" text: it is given again afterwards.
"""


def _hook(payload: bytes) -> str:
    contract.hand_over("PreCompact", payload)
    return KEEP


def main() -> None:
    contract.run(_hook)
