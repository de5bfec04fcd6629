"""UserPromptSubmit: apply /vault:off, and deliver, once, what has come since the brief. Otherwise silent."""

from vault_core.base import files, folders, quickjson
from vault_core.state import jobs
from vault_hooks import contract


def _hook(payload: bytes) -> str | None:
    has_something_to_say = files.names(folders.cache("news")) or files.names(folders.state("notices"))
    if not (has_something_to_say or b"vault:off" in payload.lower()):
        return None
    from vault_core.state import problems, session_files

    fields = quickjson.parse(files.decode(payload))
    if not session_files.is_session_id(session_id := fields["session_id"]):
        return None
    # It narrows consent, so it does not matter who sent it. The worker takes `on` from the transcript.
    if (switch := session_files.switch_in(fields.get("prompt", ""))).startswith("off"):
        return contract.reply("UserPromptSubmit", "", _turn_off(payload, whole_project=switch != "off"))
    news = files.read_text(session_files.news_path(session_id))
    files.remove(session_files.news_path(session_id))
    notices = problems.take_notices() if problems.has_reader() else []
    return contract.reply("UserPromptSubmit", news, "\n".join([news, *notices]).strip())


def _turn_off(payload: bytes, *, whole_project: bool) -> str:
    if not contract.hand_over(jobs.OFF_PROJECT if whole_project else jobs.OFF, payload):
        return (
            "Vaultline could not record that yet. It will from the transcript; `vaultline status` says why."
        )
    if whole_project:
        return "This project is off the record until /vault:on --project."
    return (
        "This session is off the record until /vault:on. All of it that has not left this machine is erased."
    )


def main() -> None:
    contract.run(_hook)
