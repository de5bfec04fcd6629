"""What could not be done, kept until it has been. Hooks import this."""

from vault_core.base import files, folders

MAKE_ROOM = "make room or mend the permissions, then run `vaultline sync`"


class Problem:
    def __init__(self, message: str, hint: str) -> None:
        self.message, self.hint = message, hint

    def __str__(self) -> str:
        return f"{self.message.rstrip('.')}. To fix it: {self.hint}{'.' * (self.hint[-1:] not in '.?')}"


def _path(subject: str) -> str:
    return folders.state("problems", folders.name_for(subject))


def report(subject: str, message: str, hint: str = "", about: files.StrPath = "") -> None:
    """`about` is the file or folder with which the problem goes away."""
    from vault_core.redact import redact
    from vault_core.session import log

    lines = (" ".join(redact(text).split())[:300] for text in (message, hint or "run `vaultline sync`"))
    text = "\n".join([*lines, str(about)]).encode(errors="replace")
    try:
        if files.read(_path(subject)) != text:
            log.write(message)
            files.write(_path(subject), text, durable=False)
    except OSError:
        pass  # On a full disk the work stays queued, and the next start says that.


def clear(subject: str) -> None:
    files.remove(_path(subject))


def _load(path: str) -> list[Problem]:
    message, hint, about, *_ = (*files.read_text(path).split("\n"), "", "")
    return [Problem(message, hint)] if message and (not about or files.stamp(about)) else []


def take(subject: str) -> list[Problem]:
    """For what the user has to be told only once."""
    found = _load(_path(subject))
    clear(subject)
    return found


def problems() -> list[Problem]:
    """Each distinct problem once, however many sessions it stops."""
    paths = (folders.state("problems", name) for name in files.names(folders.state("problems")))
    return list({str(problem): problem for path in paths for problem in _load(path)}.values())


def check() -> list[Problem]:
    """The problems, and the one that could not have been stored: that nothing can be."""
    try:
        if files.stamp(folders.state()):
            files.write(folders.state("probe"), bytes(1 << 14), durable=False)
            files.remove(folders.state("probe"))
    except OSError as error:
        message = f"Sessions cannot be saved, as {folders.state()} cannot be written: {error.strerror}"
        return [Problem(message, MAKE_ROOM), *problems()]
    return problems()
