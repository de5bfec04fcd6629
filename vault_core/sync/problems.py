"""Failures, each as one line with its remedy."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dulwich.errors import GitProtocolError, NotGitRepository
from dulwich.file import FileLocked

from vault_core.base.errors import VaultlineError, explain
from vault_core.sync import gitlocks

LOGIN = "the remote did not accept your credentials"
PROXY_LOGIN = "the proxy did not accept your credentials"
# What ssh, git and urllib3 say, what it means, and what to do.
_CAUSES = (
    (
        r"host key verification failed",
        "ssh does not trust the remote's host key",
        "run `git ls-remote {url}` once to check and accept it",
    ),
    (
        r"permission denied \(|too many authentication",
        LOGIN,
        "load your key with `ssh-add`, then check with `git ls-remote {url}`",
    ),
    (
        r"tunnel connection failed: 407",
        PROXY_LOGIN,
        "check the user name and password of http.proxy or https_proxy",
    ),
    (
        r"unable to connect to proxy|tunnel connection failed",
        "could not get through the proxy",
        "check http.proxy and https_proxy; `git ls-remote {url}` shows the cause",
    ),
    (
        r"alert.(certificate.required|bad.certificate|unknown.ca)",
        "the remote wants a client certificate that it trusts",
        "set git's http.sslCert and http.sslKey",
    ),
    (
        r"http resp 403|permission to .* denied|access denied|read.only",
        "the remote denied you access",
        "check the address, and ask for write access to {url}",
    ),
    (
        r"certificate.verify.failed",
        "the remote's TLS certificate is not trusted",
        "set git's http.sslCAInfo to your organisation's certificate",
    ),
    (
        r"does not appear to be a git repo|not a git repo|repository not found",
        "there is no repository at the remote's address",
        "check the address, and your access to {url}",
    ),
)


def shown(url: str) -> str:
    """Without credentials. An ssh user name is part of the address."""
    return re.sub(r"(?<=http://)[^/\s]*@|(?<=https://)[^/\s]*@|:[^/@:\s]*(?=@)|\?\S*", "", url)


def one_line(text: str) -> str:
    """For words that a server chose."""
    from vault_core.redact import redact

    printable = "".join(character if character.isprintable() else " " for character in text[:4000])
    return " ".join(redact(shown(printable)).split())[:160]


def too_large() -> VaultlineError:
    return VaultlineError(
        "the remote holds more data than a vault should", "remove the large files, or run `git pull` yourself"
    )


def refused(branch: str, reason: str) -> VaultlineError:
    return VaultlineError(
        f"the remote refused the push to {branch} ({one_line(reason)})",
        f"ask for the right to push to {branch}, then run `vaultline sync`",
    )


@contextmanager
def of_remote(url: str) -> Iterator[None]:
    url = shown(url)
    try:
        yield
    except (GitProtocolError, NotGitRepository, OSError) as error:
        said = "not a git repository" if isinstance(error, NotGitRepository) else str(error)
        for pattern, message, hint in _CAUSES:
            if re.search(pattern, said, re.IGNORECASE):
                raise VaultlineError(message, hint.format(url=url)) from None
        raise VaultlineError(
            f"could not reach the remote {url}",
            "run `vaultline sync` when you are online; `git fetch` in the vault shows the cause",
        ) from None


def explained(error: Exception, vault: Path) -> VaultlineError:
    if isinstance(error, OSError | VaultlineError):
        return explain(error)
    if isinstance(error, FileLocked):
        return gitlocks.taken(os.fsdecode(error.lockfilename))
    # What is left comes from dulwich reading an object or a ref.
    return VaultlineError(
        f"the vault's repository could not be read, and may be damaged ({type(error).__name__})",
        f"run `git fsck` in {vault}",
    )
