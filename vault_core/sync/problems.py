"""Failures, each as one line with its remedy."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dulwich.errors import GitProtocolError, NotGitRepository
from dulwich.file import FileLocked

from vault_core.base import git, plaintext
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
        r"unable to connect to proxy|tunnel connection failed|socks\w*connection",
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

    return " ".join(redact(shown(plaintext.visible(text[:4000]))).split())[:160]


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


@contextmanager
def of_vault(vault: Path) -> Iterator[None]:
    try:
        yield
    except git.GitError as error:
        if "safe.directory" not in error.said:
            raise
        hint = f"if you trust it, add {vault} to safe.directory with `git config --global --add`"
        raise VaultlineError("git does not trust the vault, as another user owns it", hint) from None
    except (OSError, VaultlineError) as error:
        raise explain(error) from None
    except FileLocked as error:
        raise gitlocks.taken(os.fsdecode(error.lockfilename)) from None
    except Exception as error:  # dulwich has a different error for each kind of damage.
        raise VaultlineError(
            f"a git object or ref in the vault may be damaged or missing ({type(error).__name__})",
            f"run `git fsck` in {vault}, and restore what it names from a backup or another clone",
        ) from error
