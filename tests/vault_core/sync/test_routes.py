"""Which route a sync takes, and that the git program does no more than dulwich would."""

import os
import shutil
import sys

import pytest

from support import servers
from vault_core.sync import commits, transport
from vault_core.sync.run import Outcome, cancel, connect

FIRST, NOTE, OTHER = "chats/shop/first.md", "chats/shop/note.md", "chats/shop/other.md"
RELAY = """
import os, select, socket, sys
server = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
targets = {0: server.fileno(), server.fileno(): 1}
while server.fileno() in targets:
    source = select.select(targets, [], [])[0][0]
    if data := os.read(source, 1 << 16):
        os.write(targets[source], data)
    elif targets.pop(source) != 1:
        server.shutdown(socket.SHUT_WR)
"""


@pytest.fixture
def by_git(machine):
    """A setting that bears on every kind of address."""
    machine.git(machine.home, "config", "--global", "protocol.version", "2")


@pytest.mark.parametrize("kind", ["path", "git", "ssh", "https"])
def test_dulwich_carries_a_plain_route(team, ada, bob, monkeypatch, kind):
    def sync_over(address):
        ada.git("remote set-url origin", f"{address}/team.git")
        assert ada.share(NOTE, "ada's") == Outcome(True, [NOTE], [OTHER])

    bob.share(OTHER, "bob's")
    monkeypatch.delattr("vault_core.sync.routes.by_git")
    if kind == "path":
        sync_over(team.root)
    elif kind == "git":
        with servers.git_daemon(team.root) as address:
            sync_over(address)
    elif kind == "ssh":
        with servers.sshd(team.root) as (address, config):
            ssh = team.hook("ssh", f'exec {shutil.which("ssh")} -F {config} "$@"')
            monkeypatch.setenv("PATH", f"{ssh.parent}:{os.environ['PATH']}")
            sync_over(address)
    else:
        ada.git("config credential.helper", f"!f() {{ echo password={servers.PASSWORD}; }}; f")
        with servers.http_backend(team.root, tls=True) as address:
            monkeypatch.setenv("SSL_CERT_FILE", str(team.root / "certificate.pem"))
            sync_over(address.replace("//", f"//{servers.USER}@"))


@pytest.mark.parametrize("name", ["core.gitProxy", "GIT_PROXY_COMMAND"])
def test_a_git_proxy_is_not_bypassed(team, ada, bob, monkeypatch, name):
    bob.share(OTHER, "bob's")
    proxy = team.hook("proxy", f"echo >> {team.root}/calls; exec {sys.executable} -c '{RELAY}' $2")
    if "." in name:
        ada.git("config", name, proxy)
    else:
        monkeypatch.setenv(name, str(proxy))
    with servers.git_daemon(team.root) as address:
        ada.git("remote set-url origin", f"{address}/team.git")
        assert ada.share(NOTE, "ada's") == Outcome(True, [NOTE], [OTHER])
    assert (team.root / "calls").read_text() == "\n" * 3  # To list, to fetch and to push.


@pytest.mark.parametrize("key", ["url", "pushurl", "vcs"])
def test_a_remote_helper_is_refused_as_it_could_damage_the_remote(team, ada, key):
    if key == "vcs":
        ada.git("config remote.origin.url", f"git %s {team.remote}")
    ada.git("config", f"remote.origin.{key}", "ext" if key == "vcs" else f"ext::git %s {team.remote}")
    ada.git("config protocol.ext.allow always")
    ada.save(NOTE, "note")
    assert "remote helper" in ada.sync().problem
    assert team.paths() == [FIRST] and cancel(ada.vault) == []


def test_an_ssh_client_that_lacks_opensshs_options(team, ada):
    ada.git("config core.sshCommand", team.hook("simple", '[ $# = 2 ] && exec sh -c "$2"'))
    ada.git("config ssh.variant simple")
    ada.git("remote set-url origin", f"127.0.0.1:{team.remote}")
    assert ada.share(NOTE, "note").published == [NOTE]


def test_git_pushes_to_the_push_address_and_leaves_the_users_commits(machine, team, ada, by_git):
    machine.git(team.root, "clone", "-q", "--bare", team.remote, "gate.git")
    ada.git("config", f"url.{team.root}/gate.git.pushInsteadOf", team.remote)
    ada.git("config push.default matching")
    ada.git("config remote.origin.push +refs/heads/*:refs/heads/*")
    ada.git("config push.recurseSubmodules only")
    ada.commit_by_hand("mine.md", "USER")
    ada.save(NOTE, "note")
    assert ada.sync().published == [NOTE]
    sent = machine.git(team.root / "gate.git", "cat-file", "--batch-all-objects", "--batch")
    assert "note.md" in sent and "USER" not in sent and team.paths() == [FIRST]


def test_git_moves_only_our_commit_whatever_the_settings(machine, team, ada, bob, by_git):
    machine.git(team.root, "init", "-q", "--bare", "second.git")
    bob.share(OTHER, "bob's")
    team.git("tag theirs main")
    ada.git("tag -am USER mine")
    ada.git("update-ref refs/remotes/origin/gone HEAD")
    ada.write(".git/FETCH_HEAD", "USER")
    ada.write(".git/hooks/pre-push", "#!/bin/sh\nexit 1\n")
    (ada.vault / ".git/hooks/pre-push").chmod(0o755)
    for key in (
        "push.followTags",
        "remote.origin.mirror",
        "fetch.prune",
        "fetch.pruneTags",
        "fetch.writeCommitGraph",
    ):
        ada.git("config", key, "true")
    ada.git("config remote.origin.tagOpt --tags")
    ada.git("config --add remote.origin.url ../second.git")
    team.hook("post-receive", "touch ../ran")
    before = ada.git("for-each-ref --format=%(refname)"), ada.read(".git/config")

    assert ada.share(NOTE, "ada's") == Outcome(True, [NOTE], [OTHER])
    assert (ada.git("for-each-ref --format=%(refname)"), ada.read(".git/config")) == before
    assert (ada.read(".git/FETCH_HEAD"), ada.status()) == ("USER", [])
    assert (team.root / "ran").exists() and not team.holds("USER")
    assert machine.git(team.root / "second.git", "for-each-ref") == ""


@pytest.mark.parametrize("meanwhile", ["moves on", "goes back"])
def test_git_pushes_only_onto_the_tip_that_we_built_on(team, ada, bob, by_git, monkeypatch, meanwhile):
    bob.share(OTHER, "PURGED")
    write = commits.write

    def write_late(*args):
        monkeypatch.setattr(commits, "write", write)
        if meanwhile == "moves on":
            bob.share(OTHER, "later")
        else:
            team.git("update-ref refs/heads/main main~")
        return write(*args)

    monkeypatch.setattr(commits, "write", write_late)
    assert ada.share(NOTE, "ada's").published == [NOTE]
    assert team.paths() == ([FIRST, NOTE, OTHER] if meanwhile == "moves on" else [FIRST, NOTE])


def test_a_refusal_through_git_gives_the_remotes_reason_and_leaves_no_object(team, ada, by_git):
    team.hook("update", "echo protected; exit 1")
    ada.save(NOTE, "SECRET")
    assert "refused the push to main (hook declined protected" in ada.sync().problem
    assert not ada.holds("SECRET") and ada.git("status -sb") == "## main...origin/main"


def test_a_push_through_git_that_landed_unanswered_is_not_repeated(team, ada, by_git):
    hook = team.hook("reference-transaction", '[ "$1" != committed ] || kill $PPID')
    ada.save(NOTE, "note")
    assert ada.sync().problem and cancel(ada.vault) == [NOTE]
    hook.unlink()
    assert ada.sync() == Outcome(True, [], [NOTE])


def test_a_push_that_is_turned_away_is_not_taken_as_sent(team, ada):
    ada.save(NOTE, "note")
    with servers.http_backend(team.root) as address:
        ada.git("config remote.origin.pushurl", f"{address}/team.git")
        assert "credentials" in ada.sync().problem and cancel(ada.vault) == []


@pytest.mark.parametrize("is_empty", [True, False])
def test_joining_through_git(machine, team, member_at, by_git, is_empty):
    if is_empty:
        team.git("symbolic-ref HEAD refs/heads/master")
    else:
        team.join("bob").share(OTHER, "bob's")
        team.git("branch -m main trunk")
    me = member_at(machine.vault)
    connect(me.vault, str(team.remote))
    me.share(NOTE, "note")
    assert team.paths("HEAD") == ([NOTE] if is_empty else [NOTE, OTHER]) and me.status() == []


def test_an_empty_remote_is_asked_for_its_branch_with_the_vaults_own_settings(team, me):
    team.git("symbolic-ref HEAD refs/heads/master")
    me.git("config core.sshCommand", team.hook("simple", 'GIT_PROTOCOL=version=2 exec sh -c "$2"'))
    me.git("config ssh.variant simple")
    me.git("update-ref -d HEAD")
    connect(me.vault, f"127.0.0.1:{team.remote}")
    me.share(NOTE, "note")
    assert team.paths("HEAD") == [NOTE]


def test_a_fetch_through_git_has_the_same_limit(ada, bob, by_git, monkeypatch):
    bob.share(OTHER, "TOO LARGE")
    monkeypatch.setattr(transport, "MAX_FETCH_BYTES", 100)
    assert "more data" in ada.sync().problem and not ada.holds("TOO LARGE")


def test_a_partial_clone_gets_whole_notes_through_git(machine, team, ada, member_at, by_git):
    team.git("config uploadpack.allowFilter true")
    machine.git(team.root, "clone", "-q", "--filter=blob:none", f"file://{team.remote}", "cat")
    ada.share(NOTE, "note")
    assert member_at(team.root / "cat").share(OTHER, "cat's") == Outcome(True, [OTHER], [NOTE])
