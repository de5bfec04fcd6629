import os

import pytest

from support import servers
from vault_core.sync import gitlocks
from vault_core.sync.run import Batch, Outcome, commit

NOTE = "chats/shop/note.md"


def test_only_the_named_paths_are_committed(me):
    me.write("staged.md", "staged")
    me.write("intended.md", "intended")
    me.git("add staged.md")
    me.git("add -N intended.md")
    me.write("mine.md", "dirty")
    before = me.status()
    assert me.commit(NOTE, "note").done
    assert me.git("show --name-only --format=") == NOTE
    assert me.status() == before


def test_nothing_changed_makes_no_commit_and_none_deletes(me):
    for _ in range(2):
        assert me.commit(NOTE, "note") == Outcome(True)
    assert commit(Batch(me.vault, {"never/there.md": None})) == Outcome(True)
    assert me.git("rev-list --count HEAD") == "2"
    me.commit(NOTE, None)
    assert (me.git("ls-tree --name-only HEAD"), me.status()) == ("mine.md", [])


def test_the_given_content_is_committed_even_if_the_file_has_moved_on(me):
    me.write(NOTE, "newer")
    commit(Batch(me.vault, {NOTE: b"older"}))
    assert (me.git("show", f"HEAD:{NOTE}"), me.status()) == ("older", [f" M {NOTE}"])


def test_names_sort_as_git_sorts_them(me):
    for path in ("a.b", "a/b", "a0", "a-/c", "é ü/ж.md"):
        me.commit(path, path)
    assert me.git("write-tree") == me.git("rev-parse HEAD^{tree}")
    assert me.status() == []


@pytest.mark.parametrize(
    "setting",
    ["index.version 4", "feature.manyFiles true", "core.untrackedCache true", "core.splitIndex true"],
)
def test_other_kinds_of_index_keep_their_entries_and_flags(me, setting):
    me.git(f"config {setting}")
    me.commit_by_hand("x" * 200 + "/long.md", "long")
    me.commit_by_hand("z.md", "z")
    (me.vault / ".git/index").unlink()
    me.git("reset -q")
    me.git("update-index --skip-worktree mine.md")
    before = me.git("ls-files -v").splitlines()
    me.commit(NOTE, "note")
    assert me.git("ls-files -v").splitlines() == [f"H {NOTE}", *before]
    assert me.status() == []


def test_an_edit_made_in_the_instant_of_git_add_stays_visible(me):
    me.git("config core.trustCtime false")
    file, instant = me.vault / "mine.md", (1_700_000_000, 1_700_000_000)
    os.utime(file, instant)
    me.git("update-index --refresh")
    file.write_text("two\n")
    for path in (file, me.vault / ".git/index"):
        os.utime(path, instant)
    me.commit(NOTE, "note")
    assert me.status() == [" M mine.md"]


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (["switch -q --detach"], "detached"),
        (["switch -qc drafts"], "on branch drafts"),
        (["bisect start"], "bisect"),
        (
            ["switch -qc b", "commit --allow-empty -qm b", "switch -q main", "merge --no-ff --no-commit b"],
            "merge",
        ),
    ],
)
def test_a_repository_in_use_is_refused_with_a_remedy(me, steps, words):
    me.commit("earlier.md", "earlier")
    for step in steps:
        me.git(step)
    before = me.git("for-each-ref"), me.git("ls-files -s")
    outcome = me.commit(NOTE, "note")
    assert words in outcome.problem and outcome.hint and not outcome.done
    assert (me.git("for-each-ref"), me.git("ls-files -s")) == before


@pytest.mark.parametrize("name", ["index", "refs/heads/main"])
def test_someone_elses_lock_is_never_removed(me, name, monkeypatch):
    monkeypatch.setattr(gitlocks, "PATIENCE", 0)
    lock = me.vault / f".git/{name}.lock"
    lock.touch()
    for _ in range(2):
        assert "locked" in me.commit(NOTE, "note").problem
    lock.unlink()
    assert me.status() == [f"?? {NOTE}"]


def test_a_damaged_index_is_not_built_on(me):
    index = me.vault / ".git/index"
    index.write_bytes(index.read_bytes()[:30])
    assert "index" in me.commit(NOTE, "note").problem


@pytest.mark.parametrize("path", ["../out.md", "/out.md", ".git/config", "a/.GIT/x", "a//b"])
def test_unsafe_paths_are_refused(me, path):
    assert "not a path" in commit(Batch(me.vault, {path: b"text"})).refused[path][0]


def test_a_commit_is_never_dated_before_its_parent(me):
    me.git("commit --allow-empty -qm Future", env={"GIT_COMMITTER_DATE": "@4000000000 +0000"})
    me.commit(NOTE, "note")
    assert me.git("log -1 --format=%ct") == "4000000000"


def test_a_vault_with_no_remote_is_kept_small_and_keeps_what_is_only_staged(me):
    me.git("config gc.auto 1")
    for number in range(1200):  # Git estimates from one folder in 256.
        me.write(f"inbox/{number}.md", str(number))
    me.git("add inbox")
    me.commit(NOTE, "note")
    assert me.git("count-objects").startswith("0 objects")
    assert len(me.status()) == 1200


def test_local_and_published_commits_are_signed(machine, team, ada):
    key = servers.ssh_key(machine.home / "key")
    (machine.home / "signers").write_text("ada@example.com " + (machine.home / "key.pub").read_text())
    for setting in ("gpg.format ssh", "commit.gpgsign true", "gpg.ssh.allowedSignersFile ~/signers"):
        ada.git(f"config --global {setting}")
    ada.git("config user.signingkey", key)
    assert ada.share(NOTE, "note").published == [NOTE]
    ada.commit(NOTE, "local")
    assert ada.git("log -1 --format=%G?") == "G" and "ahead 1" in ada.git("status -sb")
    assert team.git("log -1 --format=%G?") == "G"

    key.unlink()
    assert "could not sign" in ada.commit(NOTE, "UNSIGNED").problem and not ada.holds("UNSIGNED")


@pytest.mark.parametrize("setting", ["pack.windowMemory 100m", "core.bigFileThreshold 1g", "core.fsync all"])
def test_any_valid_setting_is_accepted(me, setting):
    me.git(f"config {setting}")
    assert me.commit(NOTE, "note") == Outcome(True)
    assert me.git("show", f"HEAD:{NOTE}") == "note"


@pytest.mark.parametrize("name", ["HEAD", "HEAD^{tree}"])
@pytest.mark.parametrize("damage", [b"", b"x\x9c garbage", None])
def test_a_damaged_object_is_reported(me, name, damage):
    id = me.git("rev-parse", name)
    file = me.vault / ".git/objects" / id[:2] / id[2:]
    file.unlink()
    if damage is not None:
        file.write_bytes(damage)
    outcome = me.commit(NOTE, "note")
    assert not outcome.done and "damaged" in outcome.problem and "fsck" in outcome.hint


def test_a_repository_that_git_distrusts_is_left_alone(me, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    outcome = me.commit(NOTE, "DISTRUSTED")
    assert "does not trust" in outcome.problem and not me.holds("DISTRUSTED")


def test_a_sha256_vault_is_refused_by_name(machine, member_at):
    machine.git(machine.home, "init", "-q", "--object-format=sha256", "vault")
    assert "sha256" in member_at(machine.vault).commit(NOTE, "note").problem


def test_a_vault_that_is_away_or_has_lost_its_head_is_not_done(me):
    (me.vault / ".git/HEAD").unlink()
    assert "no HEAD" in me.commit(NOTE, "note").problem
    outcome = commit(Batch(me.vault / "away", {NOTE: b"note"}))
    assert not outcome.done and "does not exist" in outcome.problem


def test_deleting_the_last_file_leaves_an_empty_tree(me):
    assert me.commit("mine.md", None) == Outcome(True)
    assert (me.git("ls-tree HEAD"), me.status()) == ("", [])
