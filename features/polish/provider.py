"""Which provider and account an environment leads to, and what of it the client may be given.

Every worker imports this before it knows whether it is needed, so it uses neither `re`, `json` nor `hashlib`.

Hooks are not given CLAUDE_CODE_OAUTH_TOKEN or `--settings`, so after a session that used either, the call
uses the config folder's own login. A `/login` to another account since the session is not noticed.
"""

import os
import time
from _blake2 import blake2b

from vault_core.base import files, folders, quickjson
from vault_core.state import session_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_KEPT_SECONDS = 7 * 24 * 3600
# All of these are prefixes of variables' names.
_PROVIDER = (
    "ANTHROPIC_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_USE_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CODE_CUSTOM_OAUTH_",
    "CLAUDE_CODE_API_BASE_URL", "CLAUDE_CODE_CLIENT_", "CLAUDE_CODE_CERT_STORE", "CLAUDE_CODE_PROXY_",
    "CLAUDE_CODE_PROVIDER_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS",
    "NODE_TLS_",
)  # fmt: skip
_CLOUD = ("AWS_", "AZURE_", "GOOGLE_", "GCLOUD_", "CLOUDSDK_", "CLOUD_ML_", "VERTEX_")
# What a gateway or an organisation may need of every call.
_PASSED_ON = (
    "CLAUDE_CODE_DISABLE_", "CLAUDE_CODE_API_KEY_HELPER_", "CLAUDE_CODE_ATTRIBUTION_",
    "CLAUDE_CODE_ENABLE_TELEMETRY",
)  # fmt: skip
# Settings other than `env` that choose an account.
_ACCOUNT_SETTINGS = (
    "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "forceLoginMethod",
    "forceLoginOrgUUID",
)  # fmt: skip


def identity(environ: "Mapping[str, str]") -> str:
    """A short hash of all that chooses the provider, endpoint, account and config folder.

    Pass a hook's whole environment: `CLAUDE_PROJECT_DIR` leads to the repository's settings.
    """
    parts = [obstacle(environ), environ.get("HOME", ""), _config_folder(environ)]
    for name, value in sorted(environ.items()):
        if value and _chooses_provider(name, environ):
            # A proxy's password may be weak enough to guess from a hash, and does not choose the account.
            is_proxy = name.upper().endswith("_PROXY")
            parts += name, value.rpartition("@")[2] if is_proxy else value
    return blake2b(os.fsencode("\0".join(parts)), digest_size=8).hexdigest()


def remember() -> None:
    """In a worker that a hook has started, and which so has that session's environment."""
    if os.environ.get("CLAUDE_PROJECT_DIR") and (session_id := session_files.current()):
        path = folders.cache("providers", session_id)
        if not files.stamp(path):
            _forget_old()
        files.write_cache(path, identity(os.environ).encode())


def _forget_old() -> None:
    for name in files.names(folders.cache("providers")):
        path = folders.cache("providers", name)
        if time.time() - files.modified(path) > _KEPT_SECONDS:
            files.remove(path)


def is_known_to_differ(session_id: str) -> bool:
    return bool(files.stamp(folders.cache("providers", session_id))) and not is_that_of(session_id)


def is_that_of(session_id: str) -> bool:
    """Whether a call from this process would go where that session's own requests went."""
    return files.read_text(folders.cache("providers", session_id)) == identity(os.environ)


def obstacle(environ: "Mapping[str, str]") -> str:
    """Why no call may be made from this environment, or nothing.

    To leave a repository's choice out and call all the same would send the session to a provider that it
    never used.
    """
    if environ.get("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB", "").lower() not in ("", "0", "false"):
        return "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB keeps the session's credentials from hooks"
    for name in _set_by_repository(environ):
        if name in (*_ACCOUNT_SETTINGS, "HOME", "PATH") or _chooses_provider(name, environ):
            return f"the repository's Claude Code settings set {name}, and polish does not use them"
    return ""


def for_client(environ: "Mapping[str, str]") -> dict[str, str]:
    """The environment without what a repository added, and without what ties it to the parent session.

    Unknown variables stay, as a key helper may need them.
    """
    added = _set_by_repository(environ)
    kept = {name: value for name, value in environ.items() if name not in added and not _is_parents(name)}
    if kept.get("CLAUDE_CONFIG_DIR"):
        kept["CLAUDE_CONFIG_DIR"] = _config_folder(environ)
    if _has_declined_key(kept):
        del kept["ANTHROPIC_API_KEY"]
    return kept


def _chooses_provider(name: str, environ: "Mapping[str, str]") -> bool:
    if name.startswith("ANTHROPIC_") and "_MODEL" in name:
        return False
    if name.startswith(_CLOUD):
        # Many projects set these for their own work. They bear on Claude Code only with a cloud provider.
        return any(other.startswith("CLAUDE_CODE_USE_") and environ[other] for other in environ)
    skips_signing = name.startswith("CLAUDE_CODE_SKIP_") and name.endswith("_AUTH")
    return skips_signing or name.upper().startswith(_PROVIDER)


def _is_parents(name: str) -> bool:
    """Each release of Claude Code gives hooks new variables, so its own are left out unless known."""
    if name.endswith("_FILE_DESCRIPTOR"):
        return True
    is_claudes = name.startswith("CLAUDE") or name == "AI_AGENT"
    return is_claudes and not name.startswith(_PASSED_ON) and not _chooses_provider(name, {})


def _config_folder(environ: "Mapping[str, str]") -> str:
    folder = environ.get("CLAUDE_CONFIG_DIR") or os.path.join(environ.get("HOME", ""), ".claude")
    return os.path.join(environ.get("CLAUDE_PROJECT_DIR") or environ.get("PWD", ""), folder)


def _set_by_repository(environ: "Mapping[str, str]") -> list[str]:
    """The variables and account settings in the session's folder and those above it."""
    folder = environ.get("CLAUDE_PROJECT_DIR", "")
    if not folder and environ.get("CLAUDECODE"):
        folder = environ.get("PWD", "")  # the Bash tool gets the repository's variables too
    users_own = (_config_folder(environ), os.path.join(environ.get("HOME", ""), ".claude"))
    names: list[str] = []
    while folder != os.path.dirname(folder):
        for file in ("settings.json", "settings.local.json"):
            path = os.path.join(folder, ".claude", file)
            if os.path.isfile(path) and not any(_is_same(path, f"{own}/settings.json") for own in users_own):
                settings = quickjson.load(path)
                names += [name for name in _ACCOUNT_SETTINGS if settings.get(name)]
                if isinstance(settings.get("env"), dict):
                    names += settings["env"]
        folder = os.path.dirname(folder)
    return names


def _is_same(path: str, other: str) -> bool:
    return os.path.exists(other) and os.path.samefile(path, other)


def _has_declined_key(environ: "Mapping[str, str]") -> bool:
    """A user can tell Claude Code to use their login in spite of a key, but `-p` would use the key."""
    if not (key := environ.get("ANTHROPIC_API_KEY")):
        return False
    folder = environ.get("CLAUDE_CONFIG_DIR") or environ.get("HOME", "")
    answers = quickjson.load(os.path.join(folder, ".claude.json")).get("customApiKeyResponses")
    return isinstance(answers, dict) and key[-20:] in (answers.get("rejected") or ())
