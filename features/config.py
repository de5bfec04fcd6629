"""The user's settings, `config.toml`."""

import difflib
import tomllib

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    import_transcripts: bool = False
    native_memory: bool = True
    polish: bool = False
    polish_model: str = Field("haiku", pattern=r"^\w[\w.:/@\[\]-]*$")
    polish_daily_limit: int = Field(10, ge=0)


def path() -> str:
    return folders.config("config.toml")


def load() -> Config:
    try:
        table = tomllib.loads(files.read_text(path()) + "\n")
        return Config.model_validate({key.lower().replace("-", "_"): value for key, value in table.items()})
    except tomllib.TOMLDecodeError as error:
        raise VaultlineError(f"{path()} is not valid TOML: {error}", "correct that line") from None
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0])
        if fault["type"] != "extra_forbidden":
            raise VaultlineError(f"{path()}: {key}: {fault['msg']}", "correct or remove that key") from None
        known = difflib.get_close_matches(key, Config.model_fields, 1) or Config.model_fields
        raise VaultlineError(f"{path()}: unknown key {key}", f"did you mean {' or '.join(known)}?") from None
