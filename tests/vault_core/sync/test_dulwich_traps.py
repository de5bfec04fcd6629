"""What the pinned dulwich does that sync steps around. If one fails after an upgrade, some code may go."""

import pytest
from dulwich import client
from dulwich.file import FileLocked
from dulwich.objects import Blob
from dulwich.repo import Repo

from support import servers

MAIN = b"refs/heads/main"


def push(member, transport, path):
    with Repo(member.vault) as repo:
        return transport.send_pack(str(path), lambda _: {MAIN: repo.head()}, repo.generate_pack_data)


def test_a_refused_push_raises_nothing(team, ada):
    team.hook("update", "exit 1")
    ada.commit("a.md", "a")
    assert push(ada, client.SubprocessGitClient(), team.remote).ref_status[MAIN] == "hook declined"


def test_a_push_has_no_fast_forward_check(team, ada, bob):
    bob.share("bob.md", "bob's")
    ada.commit("a.md", "a")
    push(ada, client.SubprocessGitClient(), team.remote)
    assert "bob.md" not in team.paths()


def test_the_local_client_runs_no_hooks(team, ada):
    team.hook("update", "exit 1")
    ada.commit("a.md", "a")
    push(ada, client.LocalGitClient(), team.remote)
    assert "a.md" in team.paths()


def test_no_credential_helper_is_asked(team, ada):
    ada.git("config credential.helper", f"!f() {{ echo username=ada; echo password={servers.PASSWORD}; }}; f")
    with servers.http_backend(team.root) as address, Repo(ada.vault) as repo:
        assert ada.git("ls-remote", f"{address}/team.git")
        transport, path = client.get_transport_and_path(f"{address}/team.git", repo.get_config_stack())
        with pytest.raises(client.HTTPUnauthorized):
            transport.get_refs(path)


def test_a_global_include_if_is_ignored(machine, ada):
    (machine.home / "work.inc").write_text("[user]\nname = Work\n")
    ada.git("config --global includeIf.gitdir:~/team/.path ~/work.inc")
    with Repo(ada.vault) as repo:
        assert (ada.git("config user.name"), repo.get_config_stack().get("user", "name")) == ("Work", b"Ada")


def test_writing_the_config_drops_comments(ada):
    file = ada.vault / ".git/config"
    file.write_text("# my comment\n" + file.read_text())
    with Repo(ada.vault) as repo:
        repo.get_config().write_to_path()
    assert "my comment" not in file.read_text()


def test_an_open_index_holds_no_lock(ada):
    ada.write("staged.md", "staged")
    with Repo(ada.vault) as repo:
        index = repo.open_index()
        ada.git("add staged.md")
        index.write()
    assert ada.status() == ["?? staged.md"]


def test_a_stale_object_lock_bars_that_content(ada):
    blob = Blob.from_string(b"text")
    ada.write(f".git/objects/{blob.id[:2].decode()}/{blob.id[2:].decode()}.lock", "")
    with Repo(ada.vault) as repo, pytest.raises(FileLocked):
        repo.object_store.add_object(blob)
    assert ada.commit("a.md", "text").done
