import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import servers
from vault_core.base import posix
from vault_core.sync import bounded, history
from vault_core.sync.run import Outcome, cancel

NOTE, OTHER = "chats/shop/note.md", "chats/shop/other.md"


@pytest.fixture
def sync_over(ada, bob):
    """Ada has a note to publish and one to receive."""
    bob.share(OTHER, "bob's")
    ada.save(NOTE, "ada's")

    def sync(url, **options):
        ada.git("remote set-url origin", url)
        return ada.exchange(**options)

    return sync


def use_helper(member, password):
    helper = f"!f() {{ echo username={servers.USER}; echo password={password}; }}; f"
    member.git("config --global credential.helper", helper)


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def test_git_daemon(team, sync_over):
    with servers.git_daemon(team.root) as address:
        assert sync_over(f"{address}/team.git") == Outcome(True, [NOTE], [OTHER])


def test_a_spawned_child_as_on_macos_imports_nothing_from_the_working_folder(
    machine, team, sync_over, monkeypatch
):
    monkeypatch.setattr(bounded, "_PROCESSES", multiprocessing.get_context("spawn"))
    (machine.home / "multiprocessing.py").write_text("raise SystemExit")
    team.hook("pre-receive", 'test -z "$PYTHONSAFEPATH"')
    assert sync_over("../team.git") == Outcome(True, [NOTE], [OTHER])


def test_a_relative_path_goes_through_git_and_runs_the_remotes_hooks(team, sync_over):
    team.hook("post-receive", "touch ../ran")
    assert sync_over("../team.git") == Outcome(True, [NOTE], [OTHER])
    assert (team.root / "ran").exists()


def test_https_with_a_credential_helper(team, ada, sync_over):
    use_helper(ada, servers.PASSWORD)
    with servers.http_backend(team.root, tls=True) as address:
        assert "certificate" in sync_over(f"{address}/team.git").problem
        ada.git("config http.sslCAInfo", team.root / "certificate.pem")
        assert ada.exchange() == Outcome(True, [NOTE], [OTHER])


def test_bad_credentials_never_prompt_and_are_never_shown(machine, team, ada, sync_over, monkeypatch):
    asker = team.hook("ask", f"touch {machine.home}/asked")
    monkeypatch.setenv("SSH_ASKPASS", str(asker))
    with servers.http_backend(team.root) as address:
        url = f"{address}/team.git"
        outcomes = [sync_over(url), sync_over(url.replace("//", "//ada:wrong-secret@"))]
        use_helper(ada, "wrong-secret")
        outcomes.append(sync_over(url))
        for outcome in outcomes:
            assert "credentials" in outcome.problem and "wrong-secret" not in repr(outcome)
        assert not (machine.home / "asked").exists()
        assert sync_over(url.replace("//", f"//ada:{servers.PASSWORD}@")) == Outcome(True, [NOTE], [OTHER])


def test_ssh_with_the_users_own_command_and_no_prompt(team, ada, sync_over, monkeypatch):
    with servers.sshd(team.root) as (address, config):
        ada.git("config core.sshCommand", f"ssh -F {config} -o UserKnownHostsFile=/dev/null")
        assert "host key" in sync_over(f"{address}/team.git").problem
        monkeypatch.setenv("GIT_SSH_COMMAND", f"ssh -F {config} -o PubkeyAuthentication=no")
        assert "ssh-add" in ada.exchange().hint
        monkeypatch.setenv("GIT_SSH_COMMAND", "LC_ALL=C ssh -F $HOME/team/ssh/config")
        assert ada.exchange() == Outcome(True, [NOTE], [OTHER])


@pytest.mark.parametrize("rule", ["pushurl", "pushInsteadOf"])
def test_url_rewrites_and_push_addresses_are_honoured(team, ada, sync_over, rule):
    team.hook("pre-receive", 'test -n "$REMOTE_USER"')  # Only a push over http passes.
    use_helper(ada, servers.PASSWORD)
    ada.git("config", f"url.{team.root}/.insteadOf", "short://")
    with servers.http_backend(team.root) as address:
        if rule == "pushurl":
            ada.git("config remote.origin.pushurl", f"{address}/team.git")
        else:
            ada.git("config", f"url.{address}/.pushInsteadOf", "short://")
        assert sync_over("short://team.git") == Outcome(True, [NOTE], [OTHER])


@pytest.mark.parametrize("scheme", ["git://", "http://ada:wrong-secret@", "ssh://"])
def test_offline_loses_nothing(ada, sync_over, scheme):
    ada.git("config core.sshCommand", "ssh -F /dev/null")
    with servers.offline() as address:
        outcome = sync_over(f"{scheme}{address}/team.git")
    assert "could not reach" in outcome.problem and "wrong-secret" not in repr(outcome)
    assert sorted(ada.to_do) == [NOTE]


@pytest.mark.parametrize(
    ("url", "words"), [("../missing.git", "no repository"), ("ext::true", "not supported")]
)
def test_a_wrong_address_is_named(sync_over, url, words):
    assert words in sync_over(url).problem


def test_a_hung_server_ends_at_the_deadline(machine, ada):
    with servers.hung() as (address, _):
        ada.git("remote set-url origin", f"http://{address}/team.git")
        assert "did not answer" in ada.exchange(seconds=1).problem
    assert machine.workers() == []


def test_a_hung_server_holds_up_neither_a_turn_nor_withdrawal(ada):
    with ThreadPoolExecutor() as pool, servers.hung() as (address, connected):
        ada.git("remote set-url origin", f"git://{address}/team.git")
        syncing = pool.submit(ada.exchange)
        assert connected.wait(60)
        ada.save(NOTE, "note")
        assert cancel(ada.vault) == [] and history.published(ada.vault, NOTE) is None
        assert syncing.running()
    assert syncing.result().problem


def test_a_stalled_ssh_ends_with_a_killed_parent(machine, ada, wait_for):
    pid = machine.home / "pid"
    ada.git("config core.sshCommand", f"trap '' TERM; echo $$ > {pid}; exec sleep 300 #")
    ada.git("remote set-url origin 127.0.0.1:team.git")
    code = (
        "import pathlib, vault_core.sync.run as run; run.exchange(run.Batch(pathlib.Path(), {}), seconds=300)"
    )
    with subprocess.Popen([sys.executable, "-c", code, machine.state], cwd=ada.vault) as parent:
        wait_for(lambda: pid.exists() and pid.read_text())
        assert posix.is_running(int(pid.read_text())) and machine.workers()
        parent.kill()
    wait_for(lambda: has_ended(int(pid.read_text())) and not machine.workers())


def test_a_push_stopped_at_the_deadline_leaves_no_lock_on_a_local_remote(team, ada, wait_for):
    hook = team.hook("reference-transaction", '[ "$1" != prepared ] || { touch ../locked; sleep 300; }')
    ada.save(NOTE, "note")
    assert any(
        "did not answer" in ada.exchange(seconds=seconds).problem and (team.root / "locked").exists()
        for seconds in (1.5, 10)  # The second is for a machine too busy to get that far.
    )
    hook.unlink()
    wait_for(lambda: not list(team.remote.rglob("*.lock")))
    assert ada.sync().published == [NOTE]


def test_a_push_that_landed_unanswered_is_not_repeated(team, ada, bob):
    hook = team.hook("reference-transaction", '[ "$1" != committed ] || kill $PPID')
    ada.save(NOTE, "note")
    assert ada.sync().problem and cancel(ada.vault) == [NOTE]
    hook.unlink()
    bob.sync()
    bob.share(NOTE, "corrected")
    assert ada.sync() == Outcome(True, [], [NOTE])
