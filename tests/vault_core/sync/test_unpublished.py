import pytest

from vault_core.state import problems
from vault_core.sync import batch as batches
from vault_core.sync import history, unpublished
from vault_core.sync.run import Batch, Outcome

FIRST, NOTE, OTHER = "chats/shop/first.md", "chats/new/note.md", "chats/shop/other.md"
WAITING = {FIRST: "chats/shop/unpublished/first.md", NOTE: "chats/new/unpublished/note.md"}


@pytest.mark.parametrize(
    "script",
    [
        "git add -A; git commit --allow-empty -m backup; git pull --rebase; git push",
        "git add -A; git commit --allow-empty -m backup",
        "git stash -u",
        "git stash -a",
        "git switch --orphan empty; git clean -fdx; git switch main",
        "git clean -fdx; git clean -fdX; git reset --hard",
        "git clean -fx; git -C chats/shop clean -fdx; git clean -fdx chats/shop/unpublished/ '*.md'",
        "cd chats/shop/unpublished; git clean -fdx || git stash -u || true",
        "git pull --rebase",
    ],
)
def test_the_users_git_cannot_publish_lose_or_conflict_with_a_waiting_note(machine, team, ada, bob, script):
    bob.share(OTHER, "bob's")
    for path, place in WAITING.items():
        ada.save(path, "WAITING")
        ada.write(place, "WAITING, and edited")
    machine.run("sh", "-ec", script, cwd=ada.vault)
    assert not ada.holds("WAITING") and not team.holds("WAITING")
    assert ada.sync().published == [NOTE, FIRST]
    ada.git("pull -q --rebase")
    assert not ada.sync().problem and ada.status() == []
    assert ada.files() == dict.fromkeys(WAITING, "WAITING, and edited") | {OTHER: "bob's"}
    assert not list(ada.vault.glob("chats/*/unpublished"))


def test_an_edit_that_the_waiting_copy_took_over_does_not_block_the_checkout(ada):
    ada.write(FIRST, "first, edited")
    assert ada.share(FIRST, "first, edited, and a turn") == Outcome(True, [FIRST])
    assert (ada.files(), ada.status()) == ({FIRST: "first, edited, and a turn"}, [])


def test_an_edit_in_place_beside_a_waiting_copy_is_kept(ada):
    ada.save(FIRST, "a turn")
    ada.write(FIRST, "typed")
    assert "conflict copy" in ada.sync().notices[0]
    assert ada.read(FIRST) == "a turn" and sorted(ada.files().values()) == ["a turn", "typed"]


def test_an_edit_in_place_after_the_session_is_published(team, ada):
    ada.write(FIRST, "typed")
    assert ada.sync(Batch(ada.vault, {FIRST: b"typed"})) == Outcome(True, [FIRST])
    assert (team.git("show", f"main:{FIRST}"), ada.status()) == ("typed", [])


@pytest.mark.parametrize("taken_in_by", ["sync", "pull"])
def test_a_teammates_edit_that_arrives_while_a_copy_waits_is_not_overwritten(ada, bob, taken_in_by):
    ada.save(FIRST, "a turn")
    bob.share(FIRST, "bob's")
    ada.git("pull -q") if taken_in_by == "pull" else ada.sync(Batch(ada.vault, {}))
    ada.share(FIRST, "two turns")
    assert ada.read(FIRST) == "bob's" and sorted(ada.files().values()) == ["bob's", "two turns"]


def test_a_copy_made_from_the_users_unpushed_commit_replaces_the_published_note(team, ada):
    ada.commit_by_hand(FIRST, "typed")
    ada.save(FIRST, "typed, and a turn")
    assert ada.sync().published == [FIRST]


def test_a_copy_that_returns_to_an_earlier_text_is_published(team, ada):
    ada.save(FIRST, "second")
    batch = ada.batch()
    ada.save(FIRST, "first\n")
    ada.sync(batch)
    assert ada.share(FIRST, "first\n").published == [FIRST]
    assert ada.files() == {FIRST: "first\n"}


def test_removing_the_last_waiting_copy_leaves_no_trace(ada):
    ada.save(path := "chats/shop/imported/long.md", "long")
    unpublished.remove(ada.vault, path)
    unpublished.tidy(ada.vault)
    assert [item.name for item in (ada.vault / "chats/shop").iterdir()] == ["first.md"]
    assert not list(ada.vault.glob(".git/vaultline/waiting/*"))


def test_the_remote_cannot_write_into_the_waiting_folder(ada, bob):
    bob.write(WAITING[NOTE], "bob's")
    bob.git("add -f", WAITING[NOTE])
    bob.git("commit -qm Odd")
    bob.git("push -q")
    ada.save(NOTE, "note")
    assert "left out" in ada.sync(Batch(ada.vault, {})).notices[0]
    assert ada.read(WAITING[NOTE]) == "note"


def test_the_published_version_is_as_it_would_be_checked_out(ada):
    ada.git("config core.autocrlf true")
    ada.save(FIRST, "waiting")
    assert (history.published(ada.vault, FIRST), history.published(ada.vault, NOTE)) == (b"first\r\n", None)


def test_a_note_that_the_users_fetch_shows_deleted_has_no_published_version(ada, bob):
    bob.share(FIRST, None)
    ada.git("fetch -q")
    assert history.published(ada.vault, FIRST) is None


def test_a_deletion_does_not_remove_a_teammates_newer_edit_that_was_pulled_meanwhile(team, ada, bob):
    ada.save(FIRST, None)
    bob.share(FIRST, "bob's")
    assert ada.sync(Batch(ada.vault, {})).received == [FIRST]
    ada.sync()
    assert team.git("show", f"main:{FIRST}") == ada.read(FIRST) == "bob's"
    assert ada.share(FIRST, None).published == [FIRST]


def test_an_edit_in_place_is_not_published_over_what_arrived_after_it_was_read(team, ada, bob):
    ada.write(FIRST, "typed")
    bob.share(FIRST, "bob's")
    assert "uncommitted" in ada.sync(Batch(ada.vault, {})).problem
    assert not ada.sync(Batch(ada.vault, {FIRST: b"typed"})).problem
    assert ada.read(FIRST) == "bob's" and sorted(ada.files().values()) == ["bob's", "typed"]


def test_a_copy_whose_push_the_remote_has_since_lost_is_not_taken_as_arrived(team, ada, bob):
    bob.share(OTHER, "bob's")
    ada.write(OTHER, "in the way")
    ada.save(NOTE, "note")
    assert ada.sync().published == [NOTE]
    team.git("update-ref refs/heads/main main~")
    (ada.vault / OTHER).unlink()
    assert ada.sync() == Outcome(True, [], [OTHER])
    assert f"lost {NOTE}" in problems.stored()[0].message and not ada.sync().published
    assert batches.sent_in_vain(ada.vault) == [NOTE]
    assert ada.share(NOTE, "note").published == [NOTE] and ada.read(NOTE) == "note"
    assert problems.stored() == batches.sent_in_vain(ada.vault) == []


def test_a_copy_that_a_rewrite_kept_is_taken_as_arrived(team, ada, bob):
    bob.share(OTHER, "bob's")
    ada.write(OTHER, "in the way")
    ada.save(NOTE, "note")
    assert ada.sync().published == [NOTE]
    team.git("update-ref refs/heads/main", team.git("commit-tree -p main~ -m Reworded main^{tree}"))
    (ada.vault / OTHER).unlink()
    assert not ada.sync().problem and problems.stored() == []
    assert ada.files() == {FIRST: "first\n", NOTE: "note", OTHER: "bob's"}
