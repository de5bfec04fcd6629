"""One counted call of the user's `claude -p`, with no tools, no hooks and no transcript of its own.

Claude Code 2.1.358 makes some further requests that cannot be turned off, and that the ledger does not count:
up to three after a 400, a 404 or an answer that was cut off, one after an empty answer, and on Bedrock a
one-token request to each of three models.
"""

import json
import os
import subprocess

from pydantic import BaseModel, Field, ValidationError

from vault_core.base import folders, posix
from vault_core.base.errors import VaultlineError
from vault_features import claude_program
from vault_features.config import Config
from vault_features.polish import ledger, prompt, provider
from vault_features.polish.digest import Digest

SECONDS = 90
# Claude Code checks this after it has paid, and then discards the answer. So it must fit the longest
# digest, in a language that takes a token for each character, on a large model.
MAX_DOLLARS = "1"

_FIXED_VARIABLES = {
    "VAULTLINE_DISABLE": "1",
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an @path would attach that file
    # Each of these three would make requests that the ledger does not count.
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "CLAUDE_CODE_RETRY_WATCHDOG": "0",
    "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK": "1",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "8000",
    "MAX_THINKING_TOKENS": "0",
    "DISABLE_PROMPT_CACHING": "1",  # a cache costs more to write, and nothing would read it
}
_TEMPORARY_STATUSES = {408: "the request timed out", 429: "the provider's rate limit was reached"}
# Claude Code gives no status for a connection that failed, only words.
_CONNECTION_WORDS = ("connect", "timed out", "timeout", "temporary")


class CallError(VaultlineError):
    """The call gave no note."""


class TemporaryError(CallError):
    """The same call may work later: a rate limit, an overload, a timeout or a lost connection."""


class UnusableError(CallError):
    """An answer was paid for, and is of no use."""


class _Report(BaseModel):
    is_error: bool = False
    api_error_status: int | None = None
    subtype: str = ""
    result: str | None = None
    total_cost_usd: float = Field(0, ge=0, allow_inf_nan=False)
    structured_output: object = None


def ask(digest: Digest, config: Config) -> object:
    """The model's answer, not yet checked. The provider is that of this process's environment.

    Raises `ledger.LimitError`, `TemporaryError`, or `CallError` for what a retry would not cure.
    """
    if not digest.text:
        raise CallError("the session has nothing to send")
    if obstacle := provider.obstacle(os.environ):
        raise CallError(obstacle)
    if not (program := claude_program.find()):
        raise CallError("`claude` is not on PATH", "install Claude Code's command line")
    ledger.count_call(config.polish_daily_limit)
    report = _Report()
    try:
        report = _run(_command(program, config.polish_model), digest.text)
        if report.is_error or report.structured_output is None:
            raise _failure(report)
    except CallError as error:
        ledger.record(dollars=report.total_cost_usd, failure=str(error))
        raise
    ledger.record(dollars=report.total_cost_usd)
    return report.structured_output


def _command(program: str, model: str) -> list[str]:
    return [
        program, "-p", "--safe-mode", "--setting-sources", "user", "--no-session-persistence",
        # The user's settings beat the environment, and this flag beats them.
        "--settings", json.dumps({"env": _FIXED_VARIABLES}),
        "--model", model, "--effort", "low", "--tools", "", "--system-prompt", prompt.INSTRUCTIONS,
        # With more turns, an answer of the wrong form is asked for again.
        "--max-turns", "1", "--max-budget-usd", MAX_DOLLARS,
        "--output-format", "json", "--json-schema", json.dumps(prompt.SCHEMA),
    ]  # fmt: skip


def _run(command: list[str], digest: str) -> _Report:
    try:
        child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folders.state(),
            env=provider.for_client(os.environ) | _FIXED_VARIABLES,
            start_new_session=True,
        )
    except OSError as error:
        raise CallError(f"Claude Code could not be started: {error.strerror}") from None
    with child:
        try:
            printed, _ = child.communicate(digest.encode(errors="replace"), SECONDS)
            return _read_report(printed)
        except subprocess.TimeoutExpired:
            raise TemporaryError(f"there was no answer in {SECONDS} seconds") from None
        finally:
            posix.kill_group(child.pid)


def _read_report(printed: bytes) -> _Report:
    try:
        value = json.loads(printed)
        # With `verbose` in the user's settings, every message is printed, and the report is the last.
        return _Report.model_validate(value[-1] if isinstance(value, list) and value else value)
    except (ValueError, ValidationError):
        raise CallError("Claude Code printed no report", "update Claude Code") from None


def _failure(report: _Report) -> CallError:
    """In our own words: the provider's may quote the digest or a credential, and the ledger keeps them."""
    status, words = report.api_error_status or 0, (report.result or "").lower()
    if status in _TEMPORARY_STATUSES:
        return TemporaryError(_TEMPORARY_STATUSES[status])
    if status >= 500:
        return TemporaryError(f"the provider is overloaded or down (HTTP {status})")
    if status in (401, 403) or "/login" in words:
        return CallError("Claude Code is not logged in, or its credentials were refused", "run `claude`")
    if status == 404:
        return CallError("the provider does not offer the model", "set polish_model in config.toml")
    if status:
        return CallError(f"the provider refused the request (HTTP {status})")
    if report.subtype == "error_max_budget_usd":
        return UnusableError(f"the call cost more than ${MAX_DOLLARS}", "set a smaller polish_model")
    if not report.is_error or report.subtype.startswith("error_max_"):
        return UnusableError("the model's answer did not have the form of a note")
    if any(word in words for word in _CONNECTION_WORDS):
        return TemporaryError("the provider could not be reached")
    return CallError("Claude Code reported an error")
