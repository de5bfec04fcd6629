"""Each setting is tried with `git ls-remote` too, and sync must do as git does."""

import base64
import os
import shutil

import pytest

from support import servers

NOTE = "chats/shop/note.md"
LOGIN = f"{servers.USER}:{servers.PASSWORD}"
ASKPASS = f"case $1 in User*) echo {servers.USER};; *) echo {servers.PASSWORD};; esac"


@pytest.fixture
def both(ada, monkeypatch):
    """Applies settings, and returns whether git reaches the remote and what a sync says."""

    def try_both(settings, between=lambda: None, **names):
        env = {}
        for setting in settings:
            key, _, value = setting.format(**names).partition("=")
            if "." in key:
                ada.git("config --add", key, value)
            else:
                monkeypatch.setenv(key, value)
                env[key] = value
        listing = ada.machine.run(
            "git", "ls-remote", cwd=ada.vault, env=env | {"GIT_TERMINAL_PROMPT": "0"}, check=False
        )
        between()
        ada.save(NOTE, "note")
        outcome = ada.sync()
        assert (outcome.published == [NOTE]) == (listing.returncode == 0), (outcome, listing.stderr)
        assert servers.PASSWORD not in repr(outcome)
        return outcome

    return try_both


def use_origin(member, address, login=LOGIN):
    member.git("remote set-url origin", address.replace("//", f"//{login}@" if login else "//") + "/team.git")


@pytest.mark.parametrize(
    ("scheme", "settings", "by_proxy"),
    [
        ("https", ["HTTPS_PROXY=http://{proxy}"], True),
        ("https", ["ALL_PROXY={proxy}"], True),
        ("https", ["https_proxy=", "HTTPS_PROXY={proxy}"], False),
        ("https", ["http_proxy={proxy}"], False),
        ("http", ["http_proxy={proxy}"], True),
        ("http", ["HTTP_PROXY={proxy}"], False),
        ("https", ["https_proxy={proxy}", "NO_PROXY=example.invalid, 127.0.0.1"], False),
        ("https", ["https_proxy={proxy}", "no_proxy=*"], False),
        ("https", ["https_proxy={proxy}", "no_proxy=127.0.0.0/8"], False),
        ("https", ["https_proxy={proxy}", "no_proxy=0.0.1"], True),
        ("https", ["https_proxy={proxy}", "no_proxy=example.invalid", "NO_PROXY=127.0.0.1"], True),
        ("https", ["http.proxy={proxy}"], True),
        ("https", ["http.proxy={proxy}", "no_proxy=127.0.0.1"], False),
        ("https", ["http.proxy=", "https_proxy={proxy}"], False),
        ("https", ["http.{url}.proxy={proxy}"], True),
        ("https", ["http.https://example.invalid.proxy={proxy}"], False),
        ("https", ["http.proxy={proxy}", "remote.origin.proxy="], False),
    ],
)
def test_the_route_is_gits(team, ada, both, scheme, settings, by_proxy):
    with servers.http_backend(team.root, tls=scheme == "https") as url, servers.proxy() as (proxy, requests):
        use_origin(ada, url)
        ada.git("config http.sslCAInfo ~/team/certificate.pem")
        counts = []
        both(settings, lambda: counts.append(len(requests)), proxy=proxy, url=url)
    assert (counts[0] > 0, len(requests) > counts[0]) == (by_proxy, by_proxy)


@pytest.mark.parametrize(
    ("login", "words"), [(LOGIN, ""), (servers.USER, ""), ("ada:wrong", "proxy did not accept")]
)
def test_a_proxy_that_wants_a_login(team, ada, both, login, words):
    with servers.http_backend(team.root, tls=True) as url, servers.proxy(login=True) as (proxy, _):
        use_origin(ada, url)
        ada.git("config credential.helper", f"!f() {{ echo password={servers.PASSWORD}; }}; f")
        outcome = both([f"http.proxy=http://{login}@{proxy}", "http.sslVerify=false"])
    assert words in outcome.problem and outcome.done == (not words)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ([], "not trusted"),
        (["GIT_SSL_CAINFO={root}/certificate.pem", "http.sslCAInfo=/missing"], ""),
        (["http.{url}.sslCAInfo={root}/certificate.pem"], ""),
        (["http.https://example.invalid.sslCAInfo={root}/certificate.pem"], "not trusted"),
        (["http.sslCAPath={root}/trusted"], ""),
        (["http.sslCAInfo=/missing"], "could not be loaded"),
        (["http.sslVerify=false"], ""),
        (["GIT_SSL_NO_VERIFY=1"], ""),
    ],
)
def test_the_same_servers_are_trusted(machine, team, ada, both, settings, words):
    with servers.http_backend(team.root, tls=True) as url:
        machine.run(
            "sh", "-ec", "mkdir trusted; cp certificate.pem trusted; openssl rehash trusted", cwd=team.root
        )
        use_origin(ada, url)
        outcome = both(settings, root=team.root, url=url)
    assert words in outcome.problem and outcome.done == (not words)


def test_the_systems_certificates_are_trusted_wherever_python_looks(team, ada, monkeypatch):
    # A git with a store of its own, as on macOS.
    git = team.hook("git", f'GIT_SSL_CAINFO={team.root}/certificate.pem exec {shutil.which("git")} "$@"')
    monkeypatch.setenv("PATH", f"{git.parent}:{os.environ['PATH']}")
    with servers.http_backend(team.root, tls=True) as url:
        use_origin(ada, url)
        assert ada.share(NOTE, "note").published == [NOTE]


@pytest.mark.parametrize(
    "settings",
    [
        ["http.sslCert=~/team/certificate.pem", "http.{url}.sslKey=~/team/key.pem"],
        ["GIT_SSL_CERT={root}/certificate.pem", "GIT_SSL_KEY={root}/key.pem"],
        [],
    ],
)
def test_a_client_certificate(team, ada, both, settings):
    with servers.http_backend(team.root, tls=True, client_certificate=True) as url:
        use_origin(ada, url)
        outcome = both(["http.sslCAInfo={root}/certificate.pem", *settings], root=team.root, url=url)
    assert outcome.done == bool(settings)


@pytest.mark.parametrize(("password", "verdict"), [(servers.PASSWORD, "store"), ("expired", "erase")])
def test_the_credential_helper_hears_whether_its_login_worked(machine, team, ada, both, password, verdict):
    log, heard = machine.home / "calls", []
    helper = f"!f() {{ echo $1 >> {log}; echo username={servers.USER}; echo password={password}; }}; f"
    with servers.http_backend(team.root) as url:
        use_origin(ada, url, "")
        ada.git("config", f"credential.{url}.helper", helper)
        both([], lambda: (heard.extend(log.read_text().split()), log.unlink()))
    assert set(log.read_text().split()) == set(heard) == {"get", verdict}


@pytest.mark.parametrize(
    ("settings", "works"),
    [
        (["http.extraHeader={header}", "http.{url}.extraHeader=X-Other: 1"], True),
        (["http.extraHeader={header}", "http.{url}.extraHeader="], False),
        (["http.https://example.invalid.extraHeader={header}"], False),
        (["http.{url}.extraHeader={header}", "http.postBuffer=500m", "http.version=HTTP/1.1"], True),
    ],
)
def test_extra_headers_go_where_git_sends_them(team, ada, both, settings, works):
    header = f"Authorization: Basic {base64.b64encode(LOGIN.encode()).decode()}"
    with servers.http_backend(team.root) as url:
        use_origin(ada, url, "")
        assert both(settings, header=header, url=url).done == works


def test_netrc_and_a_repository_that_has_moved(machine, team, ada, both):
    (machine.home / ".netrc").write_text(
        f"machine 127.0.0.1 login {servers.USER} password {servers.PASSWORD}\n"
    )
    with servers.http_backend(team.root) as url:
        use_origin(ada, f"{url}/moved", "")
        assert both([]).done


@pytest.mark.parametrize(
    ("setting", "tls"),
    [("http.proxy=socks5://{login}@{proxy}", True), ("ALL_PROXY=socks5h://{login}@{proxy}", False)],
)
def test_a_socks_proxy_is_used(team, ada, both, setting, tls):
    with servers.http_backend(team.root, tls=tls) as url, servers.socks_proxy() as (proxy, requests):
        use_origin(ada, url)
        settings = [setting, "http.sslCAInfo=~/team/certificate.pem"]
        assert both(settings, requests.clear, login=LOGIN, proxy=proxy).done and requests


def test_a_socks_proxy_that_is_down_is_never_bypassed(team, ada, both):
    with servers.http_backend(team.root) as url, servers.offline() as proxy:
        use_origin(ada, url)
        assert "proxy" in both([f"http.proxy=socks5://{proxy}"]).problem


@pytest.mark.parametrize(("rule", "by_proxy"), [(".LOCALHOST", False), ("host", True), ("localhost:1", True)])
def test_an_exception_matches_whole_labels_of_a_name(team, ada, both, rule, by_proxy):
    with servers.http_backend(team.root) as url, servers.proxy() as (proxy, _):
        use_origin(ada, url.replace("127.0.0.1", "localhost"))
        # This proxy serves no plain HTTP, so only a direct connection works.
        assert both([f"http_proxy={proxy}", f"no_proxy={rule}"]).done != by_proxy


def test_the_passphrase_of_a_client_key_comes_from_the_credential_helper(machine, team, ada, both):
    with servers.http_backend(team.root, tls=True, client_certificate=True) as url:
        use_origin(ada, url)
        machine.run(
            "sh", "-c", "openssl pkey -in key.pem -aes128 -passout pass:x -out locked.pem", cwd=team.root
        )
        ada.git("config credential.helper", "!f() { echo password=x; }; f")
        keys = ["http.sslCert=~/team/certificate.pem", "http.sslKey=~/team/locked.pem"]
        assert both([*keys, "http.sslCertPasswordProtected=true", "http.sslVerify=false"]).done


def test_a_digest_login_never_shows_the_password(team, ada, both):
    logins = []
    with servers.http_backend(team.root, scheme="digest", logins=logins) as url:
        use_origin(ada, url)
        assert both([], logins.clear).done
    assert set(logins) == {"", "Digest"}


@pytest.mark.parametrize("value", [servers.PASSWORD, "expired"])
def test_a_cookie_file(machine, team, ada, both, value):
    (machine.home / "cookies").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{value}\n")
    with servers.http_backend(team.root, scheme="cookie") as url:
        use_origin(ada, url, "")
        outcome = both(["http.cookieFile=~/cookies"])
    assert ("credentials" in outcome.problem) == (value == "expired")


@pytest.mark.parametrize(
    ("pin", "words"), [("{root}/public.pem", ""), (f"sha256//{'A' * 43}=", "pinnedPubkey")]
)
def test_a_pinned_key_is_checked_though_the_certificate_is_trusted(machine, team, ada, both, pin, words):
    with servers.http_backend(team.root, tls=True) as url:
        machine.run("sh", "-c", "openssl pkey -in key.pem -pubout -out public.pem", cwd=team.root)
        use_origin(ada, url)
        trust = [f"{name}={{root}}/certificate.pem" for name in ("SSL_CERT_FILE", "http.sslCAInfo")]
        outcome = both([*trust, f"http.{{url}}.pinnedPubkey={pin}"], root=team.root, url=url)
    assert words in outcome.problem and outcome.done == (not words)


@pytest.mark.parametrize("name", ["GIT_ASKPASS", "core.askPass"])
def test_an_askpass_program_gives_the_login(team, ada, both, name):
    asker = team.hook("ask", ASKPASS)
    with servers.http_backend(team.root) as url:
        use_origin(ada, url, "")
        assert both([f"{name}={asker}"]).done


def test_a_client_key_that_is_not_a_pem_file(machine, team, ada, both):
    with servers.http_backend(team.root, tls=True, client_certificate=True) as url:
        use_origin(ada, url)
        script = "openssl pkey -in key.pem -outform DER -out key.der"
        machine.run(
            "sh", "-c", f"{script}; openssl x509 -in certificate.pem -outform DER -out me.der", cwd=team.root
        )
        keys = ["http.sslCert=~/team/me.der", "http.sslKey=~/team/key.der"]
        outcome = both([*keys, "http.sslCertType=DER", "http.sslKeyType=DER", "http.sslVerify=false"])
    assert outcome.done or "could not be loaded" in outcome.problem  # Older gits cannot read it either.


def test_a_login_that_is_asked_for_only_once_the_push_has_begun(team, ada, both):
    asker = team.hook("ask", ASKPASS)
    with servers.http_backend(team.root, scheme="to send") as url:
        use_origin(ada, url, "")
        assert both([f"core.askPass={asker}"]).done
