"""SubagentStart: give the rules and the most frequent fixes, as a subagent sees nothing of the opening."""

from vault_features.lessons import cache, opening
from vault_hooks import contract


def _hook(payload: bytes) -> str | None:
    if not (fields := contract.fields_of(payload)):
        return None
    listener = cache.Listener(fields["session_id"], fields["cwd"])
    # Not every kind of subagent is given CLAUDE.md, so nothing is left to that.
    return contract.reply("SubagentStart", opening.Lessons(listener).text(), "")


def main() -> None:
    contract.run(_hook)
