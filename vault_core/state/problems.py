"""What could not be done, kept until it has been, and what the user is to be told once. Hooks import this."""

import os

from vault_core.base import files, folders, plaintext


class Problem:
    def __init__(self, message: str, hint: str) -> None:
        self.message, self.hint = message, hint

    def __str__(self) -> str:
        ending = "" if self.hint.endswith((".", "?")) else "."
        return f"{self.message.rstrip('.')}. To fix it: {self.hint}{ending}"

    def as_json(self) -> dict[str, str]:
        return {"message": self.message, "hint": self.hint}


def _path(subject: str) -> str:
    return folders.state("problems", folders.name_for(subject))


def keep(subject: str, message: str, hint: str, about: str) -> bool:
    """True if it is new. Its texts are single lines, and redacted. It goes away with the path `about`."""
    data = "\n".join([message, hint, about]).encode(errors="replace")
    if is_new := files.read(_path(subject)) != data:
        files.write(_path(subject), data, durable=False)
    return is_new


def clear(subject: str) -> None:
    files.remove(_path(subject))


def _load(path: str) -> Problem | None:
    message, hint, about, *_ = (*files.read_text(path).split("\n"), "", "")
    return Problem(message, hint) if message and (not about or files.stamp(about)) else None


def about(subject: str) -> Problem | None:
    return _load(_path(subject))


def stored() -> list[Problem]:
    """Each distinct problem once, however many sessions it stops."""
    paths = (folders.state("problems", name) for name in files.names(folders.state("problems")))
    return list({str(problem): problem for problem in map(_load, paths) if problem}.values())


def tell_once(message: str) -> None:
    path = folders.state("notices", folders.name_for(message)[-16:])
    files.write(path, message.encode(errors="replace"), durable=False)


def has_reader() -> bool:
    return os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0"


def take_notices() -> list[str]:
    paths = [folders.state("notices", name) for name in files.names(folders.state("notices"))]
    messages = [files.read_text(path) for path in sorted(paths, key=files.stamp)]
    for path in paths:
        files.remove(path)
    return [plaintext.visible(message) for message in messages if message]
