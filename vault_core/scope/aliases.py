"""A remote's real address, behind git's `insteadOf` and ssh's host aliases. This runs both programs."""

import os

from vault_core.base import folders, posix
from vault_core.scope.checkout import Checkout, normalise_remote

_SSH_SECONDS = 2
_TUNNELS = ("localhost", "127.", "::1")  # such a name does not say which server is meant


def real_address(checkout: Checkout) -> str:
    written = checkout.remote_url()
    url = checkout.git("ls-remote", "--get-url", "--", written) or written  # which asks no server
    if url.startswith("codecommit::"):
        region, _, name = url.removeprefix("codecommit::").partition("://")
        url = f"https://git-codecommit.{region}.amazonaws.com/v1/repos/{name.rpartition('@')[2]}"
    address = normalise_remote(url, checkout.main)
    scheme, has_scheme, _ = url.partition("://")
    if not address or address.startswith("/") or (has_scheme and "ssh" not in scheme):
        return address
    host, _, path = address.partition("/")
    start = url.lower().find(host, url.partition("/")[0].find("@") + 1)
    return f"{_real_host(url[start : start + len(host)], checkout) or host}/{path}"


def _real_host(alias: str, checkout: Checkout) -> str:
    """`ssh -G` connects nowhere. It prints the settings for a host, after `Include` and `Match`."""
    config = _ssh_config(checkout)
    if not os.path.isfile(config):
        return ""
    command = ["ssh", "-G", "-F", config, "-o", "CanonicalizeHostname=no", "--", alias]
    lines = (posix.Capture(command, dict(os.environ)).output(_SSH_SECONDS) or "").splitlines()
    host = next((line.removeprefix("hostname ") for line in lines if line.startswith("hostname ")), "")
    return "" if host.startswith(_TUNNELS) else host.lower()


def _ssh_config(checkout: Checkout) -> str:
    """The user's own, unless git is told to pass ssh another."""
    words = (os.environ.get("GIT_SSH_COMMAND") or checkout.git("config", "core.sshCommand") or "").split()
    if "-F" in words[:-1]:
        return os.path.expanduser(words[words.index("-F") + 1].strip("'\""))
    return os.path.join(folders.home(), ".ssh", "config")
