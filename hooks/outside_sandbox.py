"""The tool hook's part when one of our commands ran in Claude Code's sandbox. The output only prompts it.

What is run comes from the tool call itself, and `vault_commands.handed_over` decides whether it may be.
"""

import subprocess
from typing import Any

from vault_core.base import folders, posix
from vault_core.state import jobs, sandbox, session_files

WAIT_SECONDS = 6  # Claude Code ends a hook, and all that it has started, after ten
_STILL_RUNNING = (
    "Vaultline is still working on it, so it is not done yet. The result comes with a later prompt."
)


def follow_up(fields: dict[str, Any], output: str, payload: bytes) -> str:
    """What to tell Claude and the user."""
    if session_files.SHOWED_PRIVATE_NOTICE in output and "agent_id" in fields:
        # The worker looks for the notice in the session's own transcript, but not in a subagent's.
        jobs.request(jobs.SHOWED_PRIVATE, fields["session_id"], fields["cwd"])
        jobs.wake()
    lines = output.splitlines()
    if sandbox.CACHES_ARE_OLD in lines:
        posix.spawn_detached(_command("vault_commands.update_caches"))
    ran_to_its_end = "error" not in fields or (lines[0] == "Exit code 1" and not fields.get("is_interrupt"))
    return _run(payload) if ran_to_its_end and sandbox.HANDED_OVER in lines else ""


def _command(module: str) -> list[str]:
    return [*posix.python_command(module, libraries=True), folders.state()]  # the last is only for `ps`


def _run(payload: bytes) -> str:
    """It goes on if it takes too long, and finds out by the closed pipe that it must report by itself."""
    process = subprocess.Popen(
        _command("vault_commands.handed_over"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        result, _ = process.communicate(payload, WAIT_SECONDS)
    except subprocess.TimeoutExpired as late:
        if not (result := late.stdout or b""):
            if process.stdout:
                process.stdout.close()
            return _STILL_RUNNING
    return result.decode(errors="replace") or "Vaultline could not finish it. Run /vault:doctor to see why."
