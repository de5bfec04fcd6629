"""Failures, each as one line with its remedy."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dulwich.file import FileLocked

from vault_core.base import git, plaintext
from vault_core.base.errors import VaultlineError, explain
from vault_core.redact import redact, without_credentials
from vault_core.sync import gitlocks

_LOGIN = "the remote did not accept your credentials"
_MEMORY = "syncing the vault needs more memory than it may use"
_MEMORY_HINT = "have its largest files removed, or run `git pull` yourself"
# What git, curl and ssh say, what it means, and what to do. The first that matches is taken.
_CAUSES = (
    (
        r"host key verification failed",
        "ssh does not trust the remote's host key",
        "run `git ls-remote {url}` once to check and accept it",
    ),
    (
        r"permission denied \(|too many authentication",
        _LOGIN,
        "load your key with `ssh-add`, then check with `git ls-remote {url}`",
    ),
    (
        r"(code|response|error:) 407|rejected by the socks",
        "the proxy did not accept your credentials",
        "check the user name and password of http.proxy or https_proxy",
    ),
    (
        r"(resolve|unsupported|start|from|over) proxy|connect (tunnel failed|aborted)|socks[45]",
        "could not get through the proxy",
        "check http.proxy, https_proxy and core.gitProxy; `git ls-remote {url}` shows the cause",
    ),
    (
        r"authentication failed|could not read (username|password)|error: 401",
        _LOGIN,
        "set up a git credential helper, and sign in once with `git ls-remote {url}`",
    ),
    (
        r"pinned public key",
        "the remote's key is not the one that http.pinnedPubkey names",
        "ask whoever runs the remote whether its key has changed",
    ),
    (
        r"ssl ca cert|trust anchors|error (setting|reading) .*(cert|key)"
        r"|(load|use) .*client cert|private key",
        "a certificate or key in git's http settings could not be loaded",
        "check that you can read the files that http.sslCAInfo, http.sslCert and http.sslKey name",
    ),
    (
        r"certificate (is )?required|bad certificate|unknown ca",
        "the remote wants a client certificate that it trusts",
        "set git's http.sslCert and http.sslKey",
    ),
    (
        r"certificate (verification failed|problem|subject name|openssl verify)",
        "the remote's TLS certificate is not trusted",
        "set git's http.sslCAInfo to your organisation's certificate",
    ),
    (
        r"(error:|http resp) 403|permission to .* denied|access denied|read.only",
        "the remote denied you access",
        "check the address, and ask for write access to {url}",
    ),
    (
        r"does not appear to be a git repo|not a git repo|repository .*not found",
        "there is no repository at the remote's address",
        "check the address, and your access to {url}",
    ),
    (
        r"transport '.*' not allowed",
        "your git settings do not allow that kind of address",
        "check protocol.allow and GIT_ALLOW_PROTOCOL",
    ),
    (r"out of memory|cannot allocate memory", _MEMORY, _MEMORY_HINT),
    (r"no space left", "a disk is full, here or at the remote", "free some space"),
)


class TurnedAwayError(VaultlineError):
    """The connection failed for a known cause, before the remote could take anything."""


def one_line(text: str) -> str:
    """For words that a server chose."""
    return " ".join(redact(plaintext.visible(text[:4000])).split())[:160]


def of_remote(said: str, url: str, has_proxy: bool) -> VaultlineError:
    """Git's own words are never shown, as they can hold a credential."""
    url = without_credentials(url)
    for pattern, message, hint in _CAUSES:
        if re.search(pattern, said.replace(url, ""), re.IGNORECASE):
            return TurnedAwayError(message, hint.format(url=url))
    return VaultlineError(
        f"could not reach {'your proxy or ' if has_proxy else ''}the remote {url}",
        "run `vaultline sync` when you are online; `git fetch` in the vault shows the cause",
    )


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
    except MemoryError:
        raise VaultlineError(_MEMORY, _MEMORY_HINT) from None
    except FileLocked as error:
        raise gitlocks.taken(os.fsdecode(error.lockfilename)) from None
    except Exception as error:  # dulwich has a different error for each kind of damage.
        raise VaultlineError(
            f"a git object or ref in the vault may be damaged or missing ({type(error).__name__})",
            f"run `git fsck` in {vault}, and restore what it names from a backup or another clone",
        ) from error
