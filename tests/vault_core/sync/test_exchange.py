import pytest

from vault_core.notes.layout import current_path
from vault_core.sync import repository
from vault_core.sync.run import Batch, Outcome, connect, exchange

FIRST, NOTE, OTHER = "chats/shop/first.md", "chats/shop/note.md", "chats/shop/other.md"


def test_notes_pass_both_ways_on_a_straight_line(team, ada, bob):
    bob.share(OTHER, "bob's")
    ada.save(NOTE, "ada's")
    assert ada.exchange() == Outcome(True, [NOTE], [OTHER])
    assert ada.exchange() == Outcome(True)
    assert ada.git("status -sb") == "## main...origin/main"
    assert team.git("rev-list --count main") == "3"


def test_no_origin_is_nothing_to_do(machine, team):
    repository.create(machine.vault)
    machine.git(machine.vault, "remote", "add", "backup", team.remote)
    assert exchange(Batch(machine.vault, {})) == Outcome(True)
    outcome = exchange(Batch(machine.vault, {NOTE: b"note"}))
    assert not outcome.done and "no remote" in outcome.problem


def test_only_the_last_version_leaves(team, ada):
    ada.save(NOTE, "EARLY")
    ada.save(OTHER, "FORGOTTEN")
    ada.save(OTHER, None)
    assert ada.share(NOTE, "final").published == [NOTE]
    assert not any(map(team.holds, ("EARLY", "FORGOTTEN")))


def test_without_publishing_notes_only_come_in(team, ada, bob):
    bob.share(OTHER, "bob's")
    ada.save(NOTE, "ada's")
    assert ada.sync(Batch(ada.vault, {})) == Outcome(True, [], [OTHER])
    assert (sorted(ada.to_do), ada.status()) == ([NOTE], [])
    assert ada.sync() == Outcome(True, [NOTE], [])


def test_a_deletion_reaches_the_team(ada, bob):
    ada.share(FIRST, None)
    assert bob.sync().received == [FIRST]
    assert (bob.files(), bob.status()) == ({}, [])


@pytest.mark.parametrize("second_branch", ["main", "master"])
def test_two_first_commits_on_an_empty_remote_meet(team, second_branch):
    ada, bob = team.join("ada"), team.join("bob")
    bob.git("branch -m", second_branch)
    bob.git("config", f"branch.{second_branch}.merge", f"refs/heads/{second_branch}")
    bob.save(OTHER, "bob's")
    ada.share(NOTE, "ada's")
    assert bob.sync() == Outcome(True, [OTHER], [NOTE])
    assert ada.sync() == Outcome(True, [], [OTHER])
    assert team.git("for-each-ref --format=%(refname)") == "refs/heads/main"


def test_the_users_own_work_is_neither_changed_nor_pushed(team, ada, bob):
    ada.write(FIRST, "USER stashed")
    ada.git("stash")
    ada.write(FIRST, "USER dirty")
    ada.write("staged.md", "USER staged")
    ada.git("add staged.md")
    ada.write("staged.md", "USER staged, then edited")
    ada.write("untracked.md", "USER untracked")

    def work():
        return ada.status(), ada.git("diff"), ada.git("diff --cached"), ada.git("stash show -p")

    before = work()
    bob.share(OTHER, "bob's")
    assert ada.share(NOTE, "ada's").received == [OTHER]
    assert work() == before
    assert not team.holds("USER")


@pytest.mark.parametrize("path", [NOTE, "projects/shop.md"])
def test_a_running_sessions_newer_draft_stays_on_disk(team, ada, bob, path):
    ada.save(path, "sent")
    batch = ada.batch()
    ada.save(path, "DRAFT")
    bob.share(OTHER, "bob's")
    assert ada.sync(batch) == Outcome(True, [path], [OTHER])
    assert ada.read(current_path(ada.vault, path)) == "DRAFT"
    assert not team.holds("DRAFT")
    assert ada.share(path, "final") == Outcome(True, [path])
    assert (ada.files(), ada.status()) == ({FIRST: "first\n", OTHER: "bob's", path: "final"}, [])


def test_unpushed_commits_of_the_users_stay_theirs_while_ours_are_published(team, ada, bob):
    theirs = ada.commit_by_hand("mine.md", "USER")
    for text in ("one", "two"):
        ada.save(NOTE, text)
        ada.save("projects/shop.md", text)
        outcome = ada.sync()
        assert outcome.done and outcome.published == [NOTE, "projects/shop.md"]
    bob.share(OTHER, "bob's")
    outcome = ada.sync()
    assert (outcome.published, sorted(ada.to_do)) == ([], [])
    assert "commits of your own" in outcome.problem
    assert theirs in ada.git("rev-list HEAD")
    assert not team.holds("USER")

    ada.follow(outcome)
    ada.share(NOTE, "three")
    assert team.paths() == [FIRST, NOTE, OTHER, "mine.md", "projects/shop.md"]
    assert (ada.read(NOTE), ada.status()) == ("three", [])


def test_what_a_teammate_deleted_is_not_published_again(team, ada, bob):
    ada.commit_by_hand("mine.md", "mine")
    ada.save(NOTE, "note")
    assert ada.sync().published == [NOTE]
    bob.sync()
    bob.share(NOTE, None)
    ada.to_do.add(NOTE)
    assert ada.sync().published == []


def test_an_empty_remote_waits_for_the_users_first_commits(team):
    ada = team.join("ada")
    ada.commit_by_hand("README.md", "ours")
    ada.save(NOTE, "note")
    ada.follow(ada.sync())
    assert (ada.sync(), team.paths()) == (Outcome(True, [NOTE]), ["README.md", NOTE])


def test_a_protected_branch_is_reported_and_notes_still_come_in(team, ada, bob):
    bob.share(OTHER, "bob's")
    hook = team.hook("update", r"echo x >> ../tries; printf 'protected\033[2J branch\n'; exit 1")
    ada.save(NOTE, "note")
    outcome = ada.sync()
    assert "refused" in outcome.problem and "protected" in outcome.problem and outcome.problem.isprintable()
    assert (outcome.published, outcome.received, sorted(ada.to_do)) == ([], [OTHER], [NOTE])
    assert not outcome.done and ada.git("status -sb") == "## main...origin/main"
    assert (team.root / "tries").read_text() == "x\n"
    hook.unlink()
    assert ada.sync().published == [NOTE]


def test_a_page_whose_push_was_refused_is_not_replaced_by_a_teammates(team, ada, bob):
    bob.share("projects/shop.md", "bob's")
    team.hook("update", "exit 1")
    ada.save("projects/shop.md", "typed")
    assert "refused" in ada.sync().problem and ada.read("projects/shop.md") == "typed"


@pytest.mark.parametrize("fetched_by_user", [False, True])
def test_a_rewritten_remote_stops_sync_until_the_user_follows_it(team, ada, fetched_by_user):
    ada.share("chats/shop/leak.md", "PURGED")
    team.git("update-ref refs/heads/main main~")
    team.git("gc -q --prune=now")
    if fetched_by_user:
        ada.git("fetch -q")
    ada.save(NOTE, "note")
    outcome = ada.sync()
    assert "rewritten" in outcome.problem and ada.sync() == outcome
    ada.follow(outcome)
    assert ada.sync() == Outcome(True, [NOTE])
    assert not team.holds("PURGED")


def test_a_deleted_remote_branch_is_not_put_back_unasked(team, ada):
    team.git("update-ref -d refs/heads/main")
    ada.save(NOTE, "note")
    outcome = ada.sync()
    assert "no longer has" in outcome.problem and team.git("for-each-ref") == ""
    ada.follow(outcome)
    assert ada.sync() == Outcome(True, [NOTE])


def test_notes_are_not_published_to_a_code_repository(machine, team, member_at):
    machine.git(machine.repository(), "push", "-q", team.remote, "main")
    repository.create(machine.vault)
    me = member_at(machine.vault)
    me.git("remote add origin", team.remote)
    me.save(NOTE, "note")
    assert "holds code" in me.sync().problem
    assert team.paths() == ["app.py"]


@pytest.mark.parametrize("remedy", ["hint", "connect"])
def test_an_unrelated_origin_added_by_hand_waits_for_the_users_word(machine, team, ada, member_at, remedy):
    repository.create(machine.vault)
    me = member_at(machine.vault)
    me.git("remote add origin", team.remote)
    me.commit(NOTE, "note")
    me.to_do.add(NOTE)
    outcome = me.sync()
    assert "no history in common" in outcome.problem and team.paths() == [FIRST]
    me.follow(outcome) if remedy == "hint" else connect(me.vault, str(team.remote))
    assert me.sync().published == [NOTE]


def test_a_renamed_remote_branch_is_followed_once_the_user_says_so(team, ada):
    team.git("branch -m main trunk")
    assert "no longer has" in ada.sync().problem
    ada.git("fetch -q")
    ada.git("branch -u origin/trunk")
    ada.share(NOTE, "note")
    assert team.paths("trunk") == [FIRST, NOTE]


def test_a_merge_in_progress_is_a_problem_and_no_error(ada):
    (ada.vault / ".git/MERGE_HEAD").write_text(ada.git("rev-parse HEAD"))
    assert "merge is in progress" in ada.exchange().problem


def test_a_shallow_clone_syncs(machine, team, ada, member_at):
    ada.share(NOTE, "note")
    machine.git(team.root, "clone", "-q", "--depth=1", f"file://{team.remote}", "cat")
    cat = member_at(team.root / "cat")
    ada.share(NOTE, "more")
    assert cat.share(OTHER, "cat's") == Outcome(True, [OTHER], [NOTE])
    assert cat.status() == []


def test_fetched_packs_are_gathered(ada, bob):
    ada.git("config gc.autoPackLimit 2")
    for text in "abc":
        bob.share(NOTE, text)
        ada.sync()
    assert len(list(ada.vault.glob(".git/objects/pack/*.pack"))) < 3
    assert ada.status() == []


def test_the_remedies_for_a_rewritten_remote_say_what_they_delete_and_can_undo_it(team, ada):
    ada.share(NOTE, "note")
    team.git("update-ref refs/heads/main", team.git("commit-tree -p main~ -m Oops main~^{tree}"))
    outcome = ada.sync()
    assert "deletes your copy" in outcome.hint
    ada.follow(outcome, 1)
    assert (ada.sync(), team.paths()) == (Outcome(True), [FIRST, NOTE])


def test_a_vault_path_with_spaces_and_accents(team, ada):
    cat = team.join("mes notes: été [ж]")
    cat.git("config core.autocrlf true")
    cat.save(path := "chats/café [1]/née *.md", "note\r\n")
    assert cat.exchange() == Outcome(True, [path])
    assert (cat.read(path), cat.status()) == ("note\n", [])
