"""PostToolUse and PostToolUseFailure: the fix for a known error, or the reason behind a file.

It also does what one of our commands could not do in Claude Code's sandbox.
"""

from vault_core.state.session_files import SHOWED_PRIVATE_NOTICE
from vault_hooks import contract

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 1 << 20  # a larger input is not even parsed


def _hook(payload: bytes) -> str | None:
    if len(payload) > MAX_BYTES or not (fields := contract.fields_of(payload)):
        return None
    event, given = "PostToolUseFailure" if "error" in fields else "PostToolUse", fields["tool_input"]
    output = _output(fields)
    if "Vaultline's hook" in output or SHOWED_PRIVATE_NOTICE in output:
        from vault_hooks import outside_sandbox

        if result := outside_sandbox.follow_up(fields, output, payload):
            return contract.reply(event, result, result)
    from vault_features.lessons import cache, hints

    listener = cache.Listener(fields["session_id"], fields["cwd"])
    if "error" in fields or fields["tool_name"] == "Bash":
        return contract.reply(event, hints.for_output(listener, output), "")
    return contract.reply(
        event, hints.for_file(listener, given.get("file_path") or given["notebook_path"]), ""
    )


def _output(fields: "dict[str, Any]") -> str:
    if "error" in fields:
        return str(fields["error"])
    if fields["tool_name"] != "Bash":
        return ""
    response = fields["tool_response"]
    return f"{response.get('stdout', '')}\n{response.get('stderr', '')}"


def main() -> None:
    contract.run(_hook)
