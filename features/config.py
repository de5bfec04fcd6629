"""The user's settings, `config.toml`."""

import difflib
import os
import tomllib

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    hints: bool = True
    import_transcripts: bool = False
    keep_conversations: bool = True
    native_memory: bool = True
    polish: bool = False
    polish_model: str = Field("haiku", pattern=r"^\w[\w.:/@\[\]-]*$")
    polish_daily_limit: int = Field(10, ge=0)

    @property
    def has_answered_polish(self) -> bool:
        return "polish" in self.model_fields_set


def path() -> str:
    return folders.config("config.toml")


def _field_name(key: str) -> str:
    return key.lower().replace("-", "_")


def load() -> Config:
    try:
        table = tomllib.loads(files.read_text(path()) + "\n")
        return Config.model_validate({_field_name(key): value for key, value in table.items()})
    except tomllib.TOMLDecodeError as error:
        raise VaultlineError(f"{path()} is not valid TOML: {error}", "correct that line") from None
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0])
        if fault["type"] != "extra_forbidden":
            raise VaultlineError(f"{path()}: {key}: {fault['msg']}", "correct or remove that key") from None
        known = difflib.get_close_matches(key, Config.model_fields, 1) or Config.model_fields
        raise VaultlineError(f"{path()}: unknown key {key}", f"did you mean {' or '.join(known)}?") from None


def save(values: dict[str, bool | int]) -> None:
    """Set these keys. Comments, other keys and line ends stay, and so does a link to the file."""
    import tomlkit  # only `install` writes, and every worker reads

    load()  # a file with an error is refused, not rewritten
    before = files.read(path()) or b""
    if not files.is_utf8(before):
        raise VaultlineError(f"{path()} is not UTF-8", "save it as UTF-8")
    document = tomlkit.parse(files.decode(before))
    spelled = {_field_name(key): key for key in document}
    for name, value in values.items():
        document[spelled.get(name, name)] = value
    text = tomlkit.dumps(document)
    if b"\r\n" in before:
        text = text.replace("\n", "\r\n")
    files.write(os.path.realpath(path()), text.encode())
