"""Reaching a remote over HTTP by git's route: its proxy, certificates, headers and logins.

The rules are those of git-config(1) and of curl, which git uses.
"""

import ipaddress
import netrc
import os
import ssl
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import urllib3
from dulwich import client
from urllib3.contrib.socks import SOCKSProxyManager

from vault_core.base import git
from vault_core.base.errors import VaultlineError
from vault_core.sync import problems
from vault_core.sync.clone import Clone

# Python may have been built to look elsewhere than the system's git does.
_SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/cert.pem",
)
_VARIABLES = {
    "sslcainfo": "GIT_SSL_CAINFO",
    "sslcapath": "GIT_SSL_CAPATH",
    "sslcert": "GIT_SSL_CERT",
    "sslkey": "GIT_SSL_KEY",
    "proxysslcainfo": "GIT_PROXY_SSL_CAINFO",
    "proxysslcert": "GIT_PROXY_SSL_CERT",
    "proxysslkey": "GIT_PROXY_SSL_KEY",
    "useragent": "GIT_HTTP_USER_AGENT",
}
_CURL_PROXY_PORT = 1080

T = TypeVar("T")
Login = dict[str, str]


def talk(clone: Clone, url: str, action: Callable[[client.GitClient, str], T]) -> T:
    """Run the action, with a login if the server wants one. The credential helpers hear how that went."""
    parts = urlsplit(url)
    plain_url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    manager = _manager(clone, url)

    def attempt(login: Login) -> T:
        name, password = login.get("username"), login.get("password")
        transport = client.Urllib3HttpGitClient(
            plain_url, pool_manager=manager, username=name, password=password
        )
        return action(transport, parts.path)

    try:
        with suppress(client.HTTPUnauthorized):
            if parts.password is None:
                return attempt(_netrc_login(parts.hostname or ""))
        if login := _credential(clone, "fill", {"url": url}):
            try:
                result = attempt(login)
            except client.HTTPUnauthorized:
                _credential(clone, "reject", login)
            else:
                _credential(clone, "approve", login)
                return result
    except client.HTTPProxyUnauthorized:
        raise VaultlineError(problems.PROXY_LOGIN, "check the user name and password of your proxy") from None
    raise VaultlineError(
        problems.LOGIN,
        f"set up a git credential helper, and sign in once with `git ls-remote {problems.shown(url)}`",
    )


def _credential(clone: Clone, action: str, login: Login) -> Login:
    question = os.fsencode("".join(f"{key}={value}\n" for key, value in login.items()))
    try:
        answer = os.fsdecode(
            clone.git("credential", action, stdin=question, env={"GIT_ASKPASS": ""}, seconds=20)
        )
    except git.GitError:
        return {}
    return dict(line.split("=", 1) for line in answer.split("\n") if "=" in line)


def _netrc_login(host: str) -> Login:
    with suppress(OSError, ValueError, netrc.NetrcParseError):
        if found := netrc.netrc(os.path.expanduser("~/.netrc")).authenticators(host):
            return {"username": found[0], "password": found[2]}
    return {}


def _options(clone: Clone, url: str) -> dict[str, str]:
    """The `http.*` settings that git picks for this URL, without that prefix."""
    matched = git.parse_settings(git.ask(clone.vault, "config", "-z", "--get-urlmatch", "http", url))
    options = {key.removeprefix("http."): value for key, value in matched}
    return options | {key: os.environ[name] for key, name in _VARIABLES.items() if name in os.environ}


def _headers(clone: Clone, url: str, options: dict[str, str]) -> dict[str, str]:
    headers = {"User-Agent": options.get("useragent") or client.default_user_agent_string()}
    lines: list[str] = []
    # Git reports only the last value for a URL, so ask it of each section whether that applies.
    for key, value in clone.settings:
        if key.startswith("http.") and key.endswith(".extraheader"):
            probe = key.removesuffix("extraheader") + "vaultlineprobe"
            if git.ask(
                clone.vault, "-c", f"{probe}=1", "config", "--get-urlmatch", "http.vaultlineprobe", url
            ):
                lines = [*lines, value] if value else []
    return headers | {
        name.strip(): value.strip() for name, _, value in (line.partition(":") for line in lines)
    }


def _manager(clone: Clone, url: str) -> urllib3.PoolManager:
    options = _options(clone, url)
    verify = git.is_true(options.get("sslverify", "true")) and "GIT_SSL_NO_VERIFY" not in os.environ
    redirects = 0 if options.get("followredirects") == "false" else 20
    # A push is never sent twice: whether the first arrived is for the next fetch to tell.
    retries = urllib3.Retry(total=None, connect=0, read=0, other=0, redirect=redirects)
    settings: dict[str, Any] = {"headers": _headers(clone, url, options), "retries": retries}
    if url.startswith("https:"):
        settings["ssl_context"] = _tls(clone, options, "ssl", verify)
        settings["cert_reqs"] = ssl.CERT_REQUIRED if verify else ssl.CERT_NONE
    if not (proxy := _proxy(url, clone.config.get("remote.origin.proxy", options.get("proxy")))):
        return urllib3.PoolManager(**settings)

    parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    address, login = parts.netloc.rpartition("@")[2], {}
    if parts.scheme != "https" and not parts.port:
        address += f":{_CURL_PROXY_PORT}"
    if parts.username:
        login = {"username": unquote(parts.username), "password": unquote(parts.password or "")}
        if parts.password is None:
            login["password"] = _credential(clone, "fill", {"url": parts.geturl()}).get("password", "")
    if parts.scheme in ("socks4", "socks4a", "socks5", "socks5h"):
        return SOCKSProxyManager(
            f"{parts.scheme}://{address}", login.get("username"), login.get("password"), **settings
        )
    if parts.scheme not in ("http", "https"):
        raise VaultlineError(f"your proxy has the unknown scheme {parts.scheme}", "check http.proxy")
    if login:
        settings["proxy_headers"] = urllib3.make_headers(proxy_basic_auth=":".join(login.values()))
    if parts.scheme == "https":
        settings["proxy_ssl_context"] = _tls(clone, options, "proxyssl", True)
    return urllib3.ProxyManager(f"{parts.scheme}://{address}", **settings)


def _variable(*names: str) -> str:
    return next((os.environ[name] for name in names if name in os.environ), "")


def _proxy(url: str, configured: str | None) -> str:
    """An empty setting means no proxy. Capital HTTP_PROXY is never read, as a web request could set it."""
    exceptions = _variable("no_proxy", "NO_PROXY").lower().replace(",", " ").split()
    if exceptions == ["*"] or any(_covers(rule, urlsplit(url).hostname or "") for rule in exceptions):
        return ""
    by_scheme = ("https_proxy", "HTTPS_PROXY") if url.startswith("https:") else ("http_proxy",)
    return _variable(*by_scheme, "all_proxy", "ALL_PROXY") if configured is None else configured


def _covers(rule: str, host: str) -> bool:
    """dulwich's own check takes the end of an IP address for a domain."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return f".{host.rstrip('.')}".endswith(f".{rule.strip('.')}")
    with suppress(ValueError):
        return address in ipaddress.ip_network(rule.strip("[]"), strict=False)
    return False


def _tls(clone: Clone, options: dict[str, str], prefix: str, verify: bool) -> ssl.SSLContext:
    def file(name: str) -> str | None:
        value = options.get(prefix + name)
        return str(clone.vault / os.path.expanduser(value)) if value else None

    def passphrase() -> str:
        question = {"protocol": "cert", "host": "", "username": "", "path": file("cert") or ""}
        return _credential(clone, "fill", question).get("password", "")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.post_handshake_auth = True
    try:
        if not verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        elif bundle := file("cainfo"):
            context.load_verify_locations(bundle, file("capath"))
        else:
            context.load_default_certs()
            if (system := next(filter(os.path.isfile, _SYSTEM_BUNDLES), None)) or file("capath"):
                context.load_verify_locations(system, file("capath"))
        if certificate := file("cert"):
            context.load_cert_chain(certificate, file("key"), passphrase)
    except OSError as error:
        raise VaultlineError(
            f"a certificate or key in git's http settings could not be loaded ({error.strerror})",
            "check that http.sslCAInfo, http.sslCert and http.sslKey name PEM files that you can read",
        ) from None
    return context
