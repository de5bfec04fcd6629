"""UserPromptSubmit: apply /vault:off, deliver what has come since the brief, and answer a known error."""

from vault_core.base import files, folders
from vault_hooks import contract

_MAX_BYTES = 1 << 20  # in a larger prompt, no error is looked for


def _hook(payload: bytes) -> str | None:
    has_something_to_say = files.names(folders.cache("news")) or files.names(folders.state("notices"))
    may_have_a_fix = len(payload) < _MAX_BYTES and files.names(folders.cache("lessons", "fixes"))
    if not (has_something_to_say or may_have_a_fix or b"vault:off" in payload.lower()):
        return None
    from vault_core.state import session_files

    if not (fields := contract.fields_of(payload)):
        return None
    # It narrows consent, so it does not matter who sent it. The worker takes `on` from the transcript.
    if (switch := session_files.switch_in(fields.get("prompt", ""))).startswith("off"):
        return contract.reply("UserPromptSubmit", "", _turn_off(payload, whole_project=switch != "off"))
    news, notices = "", []
    if has_something_to_say:
        from vault_core.state import problems

        news = files.read_text(session_files.news_path(fields["session_id"]))
        files.remove(session_files.news_path(fields["session_id"]))
        notices = problems.take_notices() if problems.has_reader() else []
    hint = _fix_for(fields["session_id"], fields["cwd"], fields.get("prompt", "")) if may_have_a_fix else ""
    return contract.reply("UserPromptSubmit", f"{news}\n{hint}".strip(), "\n".join([news, *notices]).strip())


def _fix_for(session_id: str, cwd: str, prompt: str) -> str:
    from vault_features.lessons import cache, hints

    try:
        return hints.for_output(cache.Listener(session_id, cwd), prompt, is_prompt=True)
    except Exception:
        return ""  # a damaged cache must not cost the notices, which have been taken


def _turn_off(payload: bytes, *, whole_project: bool) -> str:
    from vault_core.state import jobs

    if not contract.hand_over(jobs.OFF_PROJECT if whole_project else jobs.OFF, payload):
        return (
            "Vaultline could not record that yet. It will from the transcript; `vaultline status` says why."
        )
    if whole_project:
        return (
            "This project is off the record until /vault:on --project. "
            "What its open sessions have not published is erased."
        )
    return (
        "This session is off the record until /vault:on or /clear. "
        "All of it that has not left this machine is erased."
    )


def main() -> None:
    contract.run(_hook)
