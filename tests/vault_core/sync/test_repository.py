import sys

import pytest

from vault_core.sync import history, repository
from vault_core.sync.run import Batch, Outcome, cancel, commit, exchange


def test_asking_imports_no_dulwich(machine):
    code = "import sys, vault_core.sync.unpublished, vault_core.sync.run; print('dulwich' in sys.modules)"
    assert machine.run(sys.executable, "-c", code).stdout == "False\n"


def test_create_makes_a_private_repository_on_main_and_can_be_repeated(machine):
    machine.git(machine.home, "config", "--global", "init.defaultBranch", "master")
    repository.create(machine.vault)
    commit(Batch(machine.vault, {"a.md": b"a"}))
    repository.create(machine.vault)
    assert machine.git(machine.vault, "ls-tree", "--name-only", "main") == "a.md"
    assert machine.vault.stat().st_mode & 0o777 == 0o700


def test_create_clears_what_a_killed_create_left(machine):
    (machine.vault / ".vaultline-init.tmp/.git/objects").mkdir(parents=True)
    repository.create(machine.vault)
    assert [entry.name for entry in machine.vault.iterdir()] == [".git"]
    assert repository.is_vault_repository(machine.vault)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["chats/shop/a.md", "README.md"], True),
        (["chats/shop/a.md", "references/snippet.py", ".obsidian/plugins/x/main.js"], True),
        (["chats/shop/a.md", "package.json"], False),
        (["chats/shop/a.md", "server/src/main.rs"], False),
        (["diary.md"], False),
    ],
)
def test_someone_elses_repository_is_a_vault_if_it_holds_chats_and_no_code(
    machine, member_at, paths, expected
):
    for path in paths:
        member_at(machine.vault).write(path, "text")
    machine.git(machine.vault, "init", "-q")
    assert repository.is_vault_repository(machine.vault) == expected
    repository.adopt(machine.vault)
    assert repository.is_vault_repository(machine.vault)


@pytest.mark.parametrize("folder", ["notes", "."])
def test_a_vault_in_a_code_repository_gets_no_commit_and_no_push(machine, team, folder):
    code = machine.repository(origin=str(team.remote))
    vault = code / folder
    (vault / "chats").mkdir(parents=True)

    def everything():
        return {file: file.read_bytes() for file in code.rglob("*") if file.is_file()}

    before = everything()
    repository.create(vault)
    repository.prepare(vault)
    batch = Batch(vault, {"chats/a.md": b"a"}, ["app.py"])
    assert commit(batch) == exchange(batch) == Outcome(True)
    assert (history.published(vault, "app.py"), history.unpushed(vault), cancel(vault)) == (None, [], [])
    assert everything() == before
    assert team.git("for-each-ref") == ""


def test_identity_follows_include_if(machine):
    (machine.home / "work.inc").write_text("[user]\nemail = ada@work.example\n")
    machine.git(machine.home, "config", "--global", "includeIf.gitdir:~/work/.path", "~/work.inc")
    vault = machine.home / "work/vault"
    repository.create(vault)
    commit(Batch(vault, {"a.md": b"a"}))
    assert repository.identity(vault) == ("Ada", "ada@work.example")
    assert machine.git(vault, "log", "--format=%ae %ce") == "ada@work.example ada@work.example"
    assert repository.identity(machine.home / "not/made/yet") == ("Ada", "ada@example.com")


def test_identity_falls_back_on_the_login(machine, monkeypatch):
    (machine.home / ".gitconfig").unlink()
    monkeypatch.setenv("LOGNAME", "grace")
    assert repository.identity(machine.home) == ("grace", "grace@localhost")


def test_variables_that_name_another_repository_are_ignored(machine, monkeypatch):
    code = machine.repository()
    machine.git(code, "config", "user.name", "Someone Else")
    repository.create(machine.vault)
    monkeypatch.setenv("GIT_DIR", str(code / ".git"))
    commit(Batch(machine.vault, {"a.md": b"a"}))
    assert machine.git(machine.vault, "log", "--format=%an") == "Ada"


def test_scratch_files_are_ignored_in_a_joined_vault(ada):
    (ada.vault / ".git/info/exclude").write_text("mine")
    for _ in range(2):
        repository.prepare(ada.vault)
    ada.write("chats/shop/.vaultline-1-ab.tmp", "")
    assert (ada.status(), ada.read(".git/info/exclude")) == ([], "mine\n.vaultline-*.tmp\n")


def test_a_teams_clone_is_told_from_ones_own_backup(me, ada, bob):
    bob.git("config user.email ADA@example.com")
    bob.share("projects/shop.md", "page")
    bob.git("config user.email bob@example.com")
    bob.share("README.md", "no note")
    ada.sync()
    assert repository.other_authors(ada.vault) == repository.other_authors(me.vault) == []
    bob.share("chats/shop/bob.md", "note")
    ada.sync()
    ada.share("chats/shop/bob.md", "corrected")
    assert repository.other_authors(ada.vault) == ["bob@example.com"]
    assert repository.author_of(ada.vault, "chats/shop/bob.md") == "bob@example.com"
    assert repository.author_of(ada.vault, "chats/shop/*.md") == ""


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (["stash -u"], "stash"),
        (["stash -a"], "stash"),
        (["add -A", "stash"], "stash"),
        (["add -A", "commit -qm Mine", "switch -qc old HEAD~"], "branch old"),
        (["add -A", "commit -qm Mine", "switch -q --detach HEAD~"], "detached"),
    ],
)
def test_a_file_that_git_hides_is_told_from_a_deleted_one(me, steps, words):
    me.commit("chats/shop/deleted.md", "deleted")
    me.write("chats/shop/note.md", "note")
    for step in steps:
        me.git(step)
    assert words in repository.why_hidden(me.vault, "chats/shop/note.md")
    me.git("switch -q main")
    (me.vault / "chats/shop/deleted.md").unlink()
    assert repository.why_hidden(me.vault, "chats/shop/deleted.md") == ""


def test_other_authors_do_not_count_without_a_remote(me):
    me.git("config user.email former@example.com")
    me.commit("chats/shop/note.md", "note")
    me.git("config --unset user.email")
    assert repository.other_authors(me.vault) == []
