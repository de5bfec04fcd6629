"""The one error that users are meant to read."""


class VaultlineError(Exception):
    """A refusal or failure with a cause that can be named, and the remedy if there is one."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint
