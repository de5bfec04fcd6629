"""Runs a command that the sandbox stopped. The tool hook starts this, and passes on what it prints."""

import io
import json
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from vault_commands import main as commands
from vault_commands import sandboxed, shell_call
from vault_core.base import files, plaintext
from vault_core.base.errors import VaultlineError, explain
from vault_core.state import problems, session_files

_MAX_CHARS = 4000


def result_of(fields: dict[str, Any]) -> str:
    """Run the Bash call in the hook's input, if it may be run. Returns the words for Claude and the user."""
    os.environ.update(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID=fields["session_id"])
    output = io.StringIO()
    with redirect_stdout(output), redirect_stderr(output):
        try:
            os.chdir(fields["cwd"])
            call = _allowed_call(fields)
        except (VaultlineError, OSError) as error:
            cause = explain(error)
            return f"Vaultline: {cause}" + (cause.hint and f"\nhint: {cause.hint}")
        sys.stdin = io.TextIOWrapper(io.BytesIO(call.stdin.encode(errors="replace")))
        code = commands.execute(call.argv)
    text = plaintext.visible_lines(output.getvalue().rstrip())
    if len(text) > _MAX_CHARS:
        text = f"{text[: _MAX_CHARS // 2]}\n...\n{text[-_MAX_CHARS // 2 :]}"
    return f"`vaultline {call.argv[0]}` {'did not succeed' if code else 'is done'}:\n{text}"


def _allowed_call(fields: dict[str, Any]) -> shell_call.ShellCall:
    if "agent_id" in fields:
        raise VaultlineError("nothing changed, as a subagent cannot change the vault from the sandbox")
    call = shell_call.parse(fields["tool_input"]["command"])
    if not call or call.argv[0] not in commands.COMMANDS:
        raise VaultlineError(
            "nothing changed, as the hook takes over only a Bash call that is the command and nothing else",
            "run it again with no script, file, variable or other command; give `save` its text as <<'NOTE'",
        )
    sandboxed.require_allowed(commands.build_parser((call.argv[0],)), call.argv)
    return call


def _report_later(session_id: str, result: str) -> None:
    if files.stamp(session_files.live_path(session_id)):
        path = session_files.news_path(session_id)
        files.write_cache(path, f"{files.read_text(path)}\n{result}".strip().encode(errors="replace"))
    else:
        problems.tell_once(result)


def main() -> None:
    fields = json.loads(sys.stdin.buffer.read())
    result = result_of(fields)
    try:
        os.write(1, result.encode(errors="replace"))
    except BrokenPipeError:  # the hook could wait no longer
        _report_later(fields["session_id"], result)
