"""UserPromptSubmit: deliver, once, teammates' news that arrived after the brief. Otherwise silent."""

from vault_core.base import files, folders
from vault_hooks import contract


def _hook(payload: bytes) -> str | None:
    if not files.names(folders.cache("news")):
        return None
    from vault_core.base import quickjson
    from vault_core.state import session_files as marks

    session_id = quickjson.parse(files.decode(payload))["session_id"]
    if not marks.is_session_id(session_id):
        return None
    news = files.read_text(marks.news_path(session_id))
    files.remove(marks.news_path(session_id))
    return contract.reply("UserPromptSubmit", news, news)


def main() -> None:
    contract.run(_hook)
