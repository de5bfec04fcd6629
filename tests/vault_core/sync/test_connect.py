import pytest

from support import servers
from vault_core.base.errors import VaultlineError
from vault_core.state import problems
from vault_core.sync import history, repository
from vault_core.sync.run import Outcome, connect

FIRST, NOTE = "chats/shop/first.md", "chats/shop/note.md"


@pytest.fixture
def me(machine, member_at):
    return member_at(machine.vault)


def test_a_missing_folder_becomes_a_clone_and_connecting_again_is_harmless(team, ada, me):
    for _ in range(2):
        connect(me.vault, "team/team.git")
        assert (me.files(), me.git("status -sb")) == (ada.files(), "## main...origin/main")
    assert me.share(NOTE, "note").published == [NOTE]


@pytest.mark.parametrize("branch", ["main", "trunk"])
def test_an_empty_remote_gets_the_branch_that_it_expects(team, me, branch):
    team.git("symbolic-ref HEAD", f"refs/heads/{branch}")
    connect(me.vault, str(team.remote))
    assert me.sync() == Outcome(True)
    me.share(NOTE, "note")
    assert (team.paths("HEAD"), me.git("status -sb")) == ([NOTE], f"## {branch}...origin/{branch}")


def test_a_remote_whose_head_names_a_missing_branch(team, ada, me):
    team.git("branch -m main notes")
    team.git("symbolic-ref HEAD refs/heads/master")
    connect(me.vault, str(team.remote))
    me.share(NOTE, "note")
    assert team.paths("notes") == [FIRST, NOTE]


def test_an_existing_folder_loses_no_file(team, ada, me):
    me.write(FIRST, "my own first")
    me.write("inbox/idea.md", "idea")
    connect(me.vault, str(team.remote))
    assert me.read(FIRST) == "first\n"
    assert sorted(me.files().values()) == ["first\n", "idea", "my own first"]
    assert "conflict copy" in problems.take_notices()[0]
    assert me.sync() == Outcome(True)


def test_two_private_vaults_end_with_each_others_notes(team, ada, me):
    repository.create(me.vault)
    me.commit(NOTE, "note")
    me.commit(FIRST, "my own first")
    config = me.vault / ".git/config"
    config.write_text("# my comment\n" + config.read_text())
    connect(me.vault, str(team.remote))
    assert "# my comment" in config.read_text()
    assert team.paths() == [FIRST]
    me.to_do.update(history.unpushed(me.vault))
    me.sync()
    ada.sync()
    assert ada.files() == me.files()
    assert (sorted(me.files().values()), me.status()) == (["first\n", "my own first", "note"], [])


def test_the_users_unrelated_commits_are_kept_and_left_for_them_to_push(team, ada, me):
    me.vault.mkdir()
    me.git("init -q")
    theirs = me.commit_by_hand(FIRST, "USER")
    connect(me.vault, str(team.remote))
    assert (sorted(me.files().values()), me.status()) == (["USER", "first\n"], [])
    assert theirs in me.git("rev-list HEAD")
    me.save(NOTE, "note")
    assert me.sync().published == [NOTE]
    assert not team.holds("USER")


@pytest.mark.parametrize("before", ["missing", "folder", "repository"])
def test_a_failure_leaves_things_as_they_were(machine, member_at, before):
    me = member_at(machine.home / "deep/er/vault")
    if before != "missing":
        me.write(NOTE, "note")
    if before == "repository":
        repository.create(me.vault)
        me.commit(NOTE, "note")

    def everything():
        return {path: path.is_file() and path.read_bytes() for path in machine.home.glob("deep/**/*")}

    was = everything()
    with servers.offline() as address, pytest.raises(VaultlineError, match="could not reach"):
        connect(me.vault, f"git://{address}/team.git")
    assert everything() == was
    assert (machine.home / "deep").exists() == (before != "missing")


def test_code_is_refused_on_either_side(machine, team, me):
    code = machine.repository()
    for vault, url, words in (
        (code, team.remote, "holds code"),
        (code / "notes", team.remote, "inside the repository"),
        (me.vault, code, "remote holds code"),
    ):
        with pytest.raises(VaultlineError, match=words):
            connect(vault, str(url))
    assert not me.vault.exists() and machine.git(code, "remote") == ""


def test_another_origin_is_not_replaced_until_the_user_removes_it(machine, team, ada):
    machine.git(team.root, "init", "-q", "--bare", "new.git")
    with pytest.raises(VaultlineError, match="already has"):
        connect(ada.vault, str(team.root / "new.git"))
    ada.git("remote remove origin")
    connect(ada.vault, str(team.root / "new.git"))
    ada.save(NOTE, "note")
    assert "git push" in ada.sync().hint
