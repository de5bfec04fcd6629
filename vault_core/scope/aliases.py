"""A remote's real address, behind git's `insteadOf` and ssh's host aliases. This runs both programs."""

import os
from collections.abc import Iterable

from vault_core.base import folders, git, posix
from vault_core.scope import remotes
from vault_core.scope.checkout import Checkout, find, normalise_remote, vault_remote

_SSH_SECONDS = 2
_TUNNELS = ("localhost", "127.", "::1")  # such a name does not say which server is meant


def real_address(checkout: Checkout, written: str = "") -> str:
    """Of the checkout's own remote, or of a URL as git would take it there."""
    written = written or checkout.remote_url()
    url = _usual_form(git.ask(checkout.root, "ls-remote", "--get-url", "--", written) or written)  # offline
    address = normalise_remote(url, checkout.main)
    scheme, has_scheme, rest = url.partition("://")
    if not address or address.startswith("/") or (has_scheme and "ssh" not in scheme):
        return address
    host, _, path = address.partition("/")
    login = (rest or url).partition("/")[0].partition(":")[0]  # ssh's rules go by user and letter case too
    return f"{_real_host(login, checkout) or host}/{path}"


def leads_to(url: str, vaults: Iterable[str]) -> bool:
    """Whether it is the remote of one of these vaults, however either is spelled."""
    address = real_address(Checkout("/"), url)
    clones = (find(vault) for vault in vaults if vault_remote(vault))
    return any(remotes.overlap(address, real_address(clone)) for clone in clones)


def _usual_form(url: str) -> str:
    """Two forms have a part of the name before the host, where `normalise_remote` would drop it."""
    if url.startswith("codecommit::"):  # without this region, only AWS's own settings know it
        region, _, name = url.removeprefix("codecommit::").partition("://")
        return f"https://git-codecommit.{region}.amazonaws.com/v1/repos/{name.rpartition('@')[2]}"
    organisation, is_old_azure, path = url.removeprefix("ssh://").partition("@vs-ssh.visualstudio.com:22/")
    return f"https://{organisation}.visualstudio.com/{path}" if is_old_azure else url


def _real_host(login: str, checkout: Checkout) -> str:
    """`ssh -G` connects nowhere. It prints the settings for a host, after `Include` and `Match`."""
    config = _ssh_config(checkout)
    if not os.path.isfile(config):
        return ""
    command = ["ssh", "-G", "-F", config, "-o", "CanonicalizeHostname=no", "--", login]
    lines = (posix.Capture(command, dict(os.environ)).output(_SSH_SECONDS) or "").splitlines()
    host = next((line.removeprefix("hostname ") for line in lines if line.startswith("hostname ")), "")
    return "" if host.startswith(_TUNNELS) else host.lower()


def _ssh_config(checkout: Checkout) -> str:
    """The user's own, unless git is told to pass ssh another."""
    words = (os.environ.get("GIT_SSH_COMMAND") or git.ask(checkout.root, "config", "core.sshCommand")).split()
    if "-F" in words[:-1]:
        return os.path.expanduser(words[words.index("-F") + 1].strip("'\""))
    return os.path.join(folders.home(), ".ssh", "config")
