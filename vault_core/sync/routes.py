"""The two ways to the remote. dulwich takes the plain one, and the git program takes every other.

We read no setting about the route. We only notice that there is one, and then git applies it.
Git also takes over when dulwich fails before sending, as only git can use the certificates in the macOS
keychain, or log in by Digest, NTLM or Kerberos.
"""

import os
import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from dulwich import client

from vault_core.base import git
from vault_core.base.errors import VaultlineError
from vault_core.sync.clone import Clone

REMOTE = "vaultline-origin"  # The name to give in `by_git`.
_SSH = "ssh -o BatchMode=yes -o ConnectTimeout=10"
_SSH_SETTINGS = r"core\.sshcommand|ssh\.|GIT_SSH"
_PROXY_SETTINGS = r"(https?|all)_proxy|(http|remote)\.(.*\.)?proxy$"
_HELPER_ADDRESS = r"[\w+.-]+::|(?!(https?|ssh|git|git\+ssh|ssh\+git|file):)[\w+.-]+://"
_GENERAL_SETTINGS = (
    r"remote\.origin\.(uploadpack|receivepack|serveroption)|protocol\.|GIT_ALLOW_PROTOCOL"
    r"|(fetch|transfer)\.fsck|push\.(gpgsign|pushoption)"
)
# How each kind of address begins, and how the settings and variables that bear on it begin.
_KINDS = {
    r"https?://": rf"http\.|GIT_(SSL|HTTP)_|{_PROXY_SETTINGS}",
    r"git://": r"core\.gitproxy|GIT_PROXY_COMMAND",
    r"ssh://|[^/:]+:(?!:|//)": _SSH_SETTINGS,
    r"file://|[^:]*(/|$)": _GENERAL_SETTINGS,
}

T = TypeVar("T")
Action = Callable[[client.GitClient, str], T]


class NeedsGitError(Exception):
    """The route is not plain, or it failed. In both cases git has the last word."""


def _is_set(clone: Clone, names: str) -> bool:
    return any(re.match(names, name, re.IGNORECASE) for name in (*clone.config, *os.environ))


def has_proxy(clone: Clone, url: str) -> bool:
    return url.startswith("http") and _is_set(clone, _PROXY_SETTINGS)


def _is_plain(clone: Clone, url: str) -> bool:
    if url.startswith("http") and os.path.exists(os.path.expanduser("~/.netrc")):
        return False
    settings = next((names for kind, names in _KINDS.items() if re.match(kind, url)), None)
    return settings is not None and not _is_set(clone, f"{settings}|{_GENERAL_SETTINGS}")


def by_dulwich(clone: Clone, url: str, action: Action[T]) -> T:
    # A helper inherits our scratch store, and a git that it starts would put the remote's objects there.
    if re.match(_HELPER_ADDRESS, url) or "remote.origin.vcs" in clone.config:
        problem = "the remote's address needs a git remote helper, which is not supported"
        raise VaultlineError(problem, "use ssh, https or a path")
    if not _is_plain(clone, url):
        raise NeedsGitError
    try:
        if url.startswith(("http://", "https://")):
            return _over_http(clone, url, action)
        transport, path = client.get_transport_and_path(url, ssh_command=_SSH)
        if isinstance(transport, client.LocalGitClient):
            # dulwich's own local client runs none of the remote's hooks.
            transport = client.SubprocessGitClient()
            transport.git_command = ["env", "GIT_PROTOCOL=version=2", "git"]
            path = unquote(path) if url.startswith("file://") else os.path.expanduser(path)
            path = str(clone.vault / path)
        return action(transport, path)
    except (VaultlineError, MemoryError):
        raise
    except Exception as error:  # dulwich has a different error for each answer that it does not expect.
        raise NeedsGitError from error


def _over_http(clone: Clone, url: str, action: Action[T]) -> T:
    """With no login, or with a password from a credential helper."""
    import urllib3  # It is slow to import.

    parts = urlsplit(url)
    address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    manager = urllib3.PoolManager(
        headers={"User-Agent": client.default_user_agent_string()},
        timeout=urllib3.Timeout(connect=10, read=None),
        # A push is never sent twice: whether the first arrived is for the next fetch to tell.
        retries=urllib3.Retry(total=None, connect=0, read=0, other=0, redirect=20),
    )

    def attempt(name: str | None, password: str | None) -> T:
        transport = client.Urllib3HttpGitClient(
            address, pool_manager=manager, username=name, password=password
        )
        return action(transport, parts.path)

    def credential(step: str, question: bytes) -> bytes:
        try:
            return clone.git("credential", step, stdin=question, env={"GIT_ASKPASS": ""}, seconds=20)
        except git.GitError:
            return b""

    try:
        return attempt(None, None)
    except client.HTTPUnauthorized as refusal:
        # Basic shows the password to the server, so it is not for us to choose when there is another way.
        offer = (refusal.www_authenticate or "").lower()
        if "basic" not in offer or re.search(r"\b(digest|ntlm|negotiate)\b", offer):
            raise
        answer = credential("fill", os.fsencode(f"url={url}\n"))
        login = dict(re.findall(r"(\w+)=(.*)", os.fsdecode(answer)))
        if "password" not in login:
            raise
    result = attempt(login["username"], login["password"])
    credential("approve", answer)  # One that fails goes on to git, which has it erased.
    return result


def by_git(clone: Clone, *args: str, url: str = "origin") -> str:
    """Run a git command that names `REMOTE`. Objects are read from and written to the scratch store.

    That remote is origin without its refspecs, so git moves no ref here. It has only the first address.
    """
    settings: dict[str, str] = {} if url == "origin" else {"url": url}
    for key, value in clone.settings:
        section, _, name = key.rpartition(".")
        is_later_address = name in ("url", "pushurl") and name in settings
        if section == "remote.origin" and not is_later_address:
            settings[name] = value
    for name in ("fetch", "mirror", "promisor", "partialclonefilter"):
        settings.pop(name, None)
    config = {f"remote.{REMOTE}.{name}": value for name, value in settings.items()}
    config["fetch.unpackLimit"] = "1"  # A pack can enter the repository in one step.
    if not _is_set(clone, _SSH_SETTINGS):
        config["core.sshCommand"] = _SSH
    env = {"GIT_OBJECT_DIRECTORY": str(clone.scratch)}
    return os.fsdecode(clone.git(*args, config=config, env=env, seconds=None))
