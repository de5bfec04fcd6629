import pytest

from vault_core.sync import commits, history, steps, transport
from vault_core.sync.batch import sent_in_vain
from vault_core.sync.run import Batch, Outcome, cancel, commit

FIRST, NOTE, OTHER = "chats/shop/first.md", "chats/shop/note [1].md", "chats/shop/other.md"


@pytest.mark.parametrize("packing", ["status", "gc -q", "repack -adq --write-midx --write-bitmap-index"])
def test_every_version_goes_from_our_commits_the_index_and_the_store(me, packing):
    me.commit(OTHER, "kept " * 100)
    me.commit(NOTE, "kept " * 200 + "SECRET one")
    commit(Batch(me.vault, {NOTE: b"SECRET two", OTHER: b"kept later"}))
    me.commit("chats/shop/note [1].conflict-0123abcd.md", "SECRET copy")
    me.commit(FIRST, "first")
    me.git("hash-object -w --stdin", stdin="the user's dangling blob")
    me.git(packing)
    before = me.files()
    assert me.holds("SECRET")
    assert me.erase(NOTE) == me.erase(NOTE) == Outcome(True)
    assert not me.holds("SECRET") and me.holds("dangling") and me.files() == before
    assert me.git("ls-files").splitlines() == [FIRST, OTHER, "mine.md"]
    assert (me.git("show", f"HEAD~:{OTHER}"), me.git("rev-list --count HEAD")) == ("kept later", "4")
    me.git("gc -q")
    me.status()


def test_a_note_that_was_since_deleted_is_erased_too(me):
    me.commit(NOTE, "SECRET")
    me.commit(NOTE, None)
    assert me.erase(NOTE) == Outcome(True) and not me.holds("SECRET")


def test_erasing_the_only_commit_leaves_a_usable_branch(team):
    ada = team.join("ada")
    ada.commit(NOTE, "SECRET")
    ada.git("gc -q")
    assert commit(Batch(ada.vault, {OTHER: b"other"}, [NOTE])) == Outcome(True)
    assert not ada.holds("SECRET") and ada.git("log --name-only --format=") == OTHER


def test_the_same_content_under_another_name_is_kept(me):
    me.commit(OTHER, "same")
    me.commit(NOTE, "same")
    assert me.erase(NOTE) == Outcome(True)
    assert (me.git("show", f"HEAD:{OTHER}"), len(me.status())) == ("same", 1)


def test_what_the_user_pushed_stays_and_is_the_published_version(team, me):
    me.git("remote add backup", team.remote)
    me.commit(NOTE, "pushed")
    assert history.published(me.vault, NOTE) is None
    me.git("push -q backup main")
    me.commit(NOTE, "SECRET")
    assert history.published(me.vault, NOTE) == b"pushed"
    assert me.erase(NOTE) == Outcome(True) and not me.holds("SECRET")
    assert me.git("rev-parse HEAD") == team.git("rev-parse main")


@pytest.mark.parametrize(
    "steps",
    [
        ["commit -q --allow-empty -m Mine"],
        ["commit -q --amend -am Mine"],
        ["stash -q"],
        ["branch kept"],
        ["add -A"],
        ["commit -qam Mine", "reset -q --hard HEAD~"],
    ],
)
def test_what_is_the_users_is_kept_and_they_are_told(me, steps):
    me.commit(NOTE, "SECRET")
    me.write(NOTE, "SECRET, edited")
    for step in steps:
        me.git(step)

    def theirs():
        return me.git("stash list"), [
            line for line in me.read(".git/logs/HEAD").splitlines() if "\tvaultline" not in line
        ]

    before = theirs()
    outcome = me.erase(NOTE)
    assert outcome.done and NOTE in outcome.notices[0]
    assert me.holds("SECRET") and theirs() == before
    me.status()


def test_a_stash_of_an_untracked_note_is_told_of(me):
    me.write(NOTE, "SECRET")
    me.git("stash -qu")
    assert NOTE in me.erase(NOTE).notices[0]


@pytest.mark.parametrize("method", ["commit", "exchange"])
def test_a_batch_that_is_cancelled_while_it_is_signed_goes_nowhere(team, ada, monkeypatch, method):
    write, answers = commits.write, []

    def cancel_meanwhile(*args):
        answers.append(cancel(ada.vault))
        return write(*args)

    batch = Batch(ada.vault, {NOTE: b"SECRET"})
    with monkeypatch.context() as patch:
        patch.setattr(commits, "write", cancel_meanwhile)
        assert steps.work(getattr(steps, method), batch, 45) == Outcome(False)
    assert answers == [[]] == [cancel(ada.vault)]
    assert not team.holds("SECRET") and not ada.holds("SECRET")
    assert ada.share(OTHER, "made afterwards").published == [OTHER]


def test_cancelling_a_push_under_way_names_its_paths(ada, monkeypatch):
    push, answers = transport.push, []

    def cancel_once_sending(clone, commit, about_to_send):
        return push(clone, commit, lambda: (about_to_send(), answers.append(cancel(ada.vault))))

    monkeypatch.setattr(transport, "push", cancel_once_sending)
    assert ada.share(NOTE, "note").published == [NOTE]
    assert (answers, cancel(ada.vault), history.published(ada.vault, NOTE)) == ([[NOTE]], [], b"note")


@pytest.mark.parametrize("script", ["exit 1", "kill $PPID"])
def test_a_push_that_fails_leaves_no_object(team, ada, script):
    team.hook("pre-receive", script)
    ada.save(NOTE, "SECRET\r\n")
    assert not ada.sync().done
    assert not ada.holds("SECRET") and not (ada.vault / ".git/vaultline/scratch").exists()
    ada.sync(Batch(ada.vault, {}))
    assert sent_in_vain(ada.vault) == [NOTE]
