import pytest

from vault_core.sync import repository
from vault_core.sync.commit import unpublished
from vault_core.sync.exchange import Outcome, connect, exchange

FIRST, NOTE, OTHER = "chats/shop/first.md", "chats/shop/note.md", "chats/shop/other.md"


def follow_hint(member, outcome):
    member.machine.run("sh", "-c", outcome.hint.split("`")[1], cwd=member.vault)


def test_notes_pass_both_ways_on_a_straight_line(team, ada, bob):
    bob.share(OTHER, "bob's")
    ada.save(NOTE, "ada's")
    assert exchange(ada.vault) == Outcome([NOTE], [OTHER])
    assert exchange(ada.vault) == Outcome()
    assert ada.git("status -sb") == "## main...origin/main"
    assert team.git("rev-list --count main") == "3"


def test_no_origin_is_nothing_to_do(machine, team):
    repository.create(machine.vault)
    machine.git(machine.vault, "remote", "add", "backup", team.remote)
    assert exchange(machine.vault) == Outcome()


def test_only_the_last_version_leaves_and_no_local_message(team, ada):
    ada.save(NOTE, "EARLY")
    ada.save(OTHER, "FORGOTTEN")
    ada.save(OTHER, None)
    assert ada.share(NOTE, "final").published == [NOTE]
    assert not any(map(team.holds, ("EARLY", "FORGOTTEN", "Save a note")))


def test_without_publishing_notes_only_come_in(team, ada, bob):
    bob.share(OTHER, "bob's")
    ada.save(NOTE, "ada's")
    assert ada.sync(publish=False) == Outcome([], [OTHER])
    assert (unpublished(ada.vault), ada.status()) == ([NOTE], [])
    assert ada.sync() == Outcome([NOTE], [])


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
    assert bob.sync() == Outcome([OTHER], [NOTE])
    assert ada.sync() == Outcome([], [OTHER])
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


def test_a_running_sessions_newer_draft_stays_on_disk(team, ada, bob):
    ada.save(NOTE, "committed")
    ada.write(NOTE, "DRAFT")
    bob.share(OTHER, "bob's")
    assert ada.sync() == Outcome([NOTE], [OTHER])
    assert ada.read(NOTE) == "DRAFT"
    assert not team.holds("DRAFT")


def test_unpushed_commits_of_the_users_stay_theirs_while_ours_are_published(team, ada, bob):
    theirs = ada.commit_by_hand("mine.md", "USER")
    ada.share(NOTE, "one")
    ada.share(NOTE, "two")
    bob.share(OTHER, "bob's")
    outcome = ada.sync()
    assert (outcome.published, unpublished(ada.vault)) == ([], [])
    assert "commits of your own" in outcome.problem
    assert theirs in ada.git("rev-list HEAD")
    assert not team.holds("USER")

    follow_hint(ada, outcome)
    ada.share(NOTE, "three")
    assert team.paths() == [FIRST, NOTE, OTHER, "mine.md"]


def test_what_a_teammate_deleted_is_not_published_again(team, ada, bob):
    ada.commit_by_hand("mine.md", "mine")
    ada.share(NOTE, "note")
    bob.sync()
    bob.share(NOTE, None)
    assert ada.sync().published == []


def test_a_commit_of_ours_that_the_user_amended_is_theirs(team, ada):
    ada.save(NOTE, "note")
    ada.write("mine.md", "USER")
    ada.git("add mine.md")
    ada.git("commit -q --amend --no-edit")
    assert ada.sync().published == []
    assert not team.holds("USER")


def test_a_commit_of_ours_is_still_ours_after_the_users_rebase(ada, bob):
    bob.share(OTHER, "bob's")
    ada.save(NOTE, "note")
    ada.git("pull -q --rebase")
    assert ada.sync().published == [NOTE]


def test_an_empty_remote_waits_for_the_users_first_commits(team):
    ada = team.join("ada")
    ada.commit_by_hand("README.md", "ours")
    ada.save(NOTE, "note")
    follow_hint(ada, ada.sync())
    assert (ada.sync(), team.paths()) == (Outcome(), ["README.md", NOTE])


def test_a_protected_branch_is_reported_and_notes_still_come_in(team, ada, bob):
    bob.share(OTHER, "bob's")
    hook = team.hook("update", r"echo x >> ../tries; printf 'protected\033[2J branch\n'; exit 1")
    ada.save(NOTE, "note")
    outcome = ada.sync()
    assert "refused" in outcome.problem and "protected" in outcome.problem and outcome.problem.isprintable()
    assert (outcome.published, outcome.received, unpublished(ada.vault)) == ([], [OTHER], [NOTE])
    assert "ahead 1" in ada.git("status -sb")
    assert (team.root / "tries").read_text() == "x\n"
    hook.unlink()
    assert ada.sync().published == [NOTE]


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
    follow_hint(ada, outcome)
    assert ada.sync() == Outcome([NOTE])
    assert not team.holds("PURGED")


def test_a_deleted_remote_branch_is_not_put_back_unasked(team, ada):
    team.git("update-ref -d refs/heads/main")
    ada.save(NOTE, "note")
    outcome = ada.sync()
    assert "no longer has" in outcome.problem and team.git("for-each-ref") == ""
    follow_hint(ada, outcome)
    assert ada.sync() == Outcome()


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
    me.save(NOTE, "note")
    outcome = me.sync()
    assert "no history in common" in outcome.problem and team.paths() == [FIRST]
    follow_hint(me, outcome) if remedy == "hint" else connect(me.vault, str(team.remote))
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
    assert "merge is in progress" in exchange(ada.vault).problem


def test_a_shallow_clone_syncs(machine, team, ada, member_at):
    ada.share(NOTE, "note")
    machine.git(team.root, "clone", "-q", "--depth=1", f"file://{team.remote}", "cat")
    cat = member_at(team.root / "cat")
    ada.share(NOTE, "more")
    assert cat.share(OTHER, "cat's") == Outcome([OTHER], [NOTE])
    assert cat.status() == []


def test_fetched_packs_are_gathered(ada, bob):
    ada.git("config gc.autoPackLimit 2")
    for text in "abc":
        bob.share(NOTE, text)
        ada.sync()
    assert len(list(ada.vault.glob(".git/objects/pack/*.pack"))) < 3
    assert ada.status() == []
