"""PostToolUse and PostToolUseFailure: the fix for a known error, or the reason behind a file."""

from vault_hooks import contract

MAX_BYTES = 1 << 20  # a larger input is not even parsed


def _hook(payload: bytes) -> str | None:
    if len(payload) > MAX_BYTES or not (fields := contract.fields_of(payload)):
        return None
    from vault_features.lessons import cache, hints

    listener, given = cache.Listener(fields["session_id"], fields["cwd"]), fields["tool_input"]
    if "error" in fields:
        return contract.reply("PostToolUseFailure", hints.for_output(listener, fields["error"]), "")
    if fields["tool_name"] == "Bash":
        response = fields["tool_response"]
        hint = hints.for_output(listener, f"{response.get('stdout', '')}\n{response.get('stderr', '')}")
    else:
        hint = hints.for_file(listener, given.get("file_path") or given["notebook_path"])
    return contract.reply("PostToolUse", hint, "")


def main() -> None:
    contract.run(_hook)
