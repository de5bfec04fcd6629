"""Local commits in a vault that we push: from the first release, or from before it was shared."""

import hashlib
import json

from vault_core.sync import history
from vault_core.sync.run import Outcome

FIRST, NOTE, OTHER = "chats/shop/first.md", "chats/shop/note.md", "chats/shop/other.md"


def commit_as_released(member, path, text):
    def digest(value):
        return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]

    member.write(path, text)
    member.git("add", path)
    head, tree = member.git("rev-parse HEAD"), member.git("write-tree")
    trees, changes = (
        (member.git("rev-parse HEAD^{tree}"), tree),
        [(path, member.git("rev-parse", f":{path}"))],
    )
    message = f"Title: {text}\n\nVaultline-Seal: {digest(trees)} {digest(changes)}"
    member.git("update-ref -m vaultline HEAD", member.git("commit-tree -p", head, "-m", message, tree))


def store_as_released(member, **fields):
    blank = {"published": {}, "published_since": None, "sent_commit": None, "sent": {}, "withdrawing": []}
    member.write(
        ".git/vaultline/sync.json", json.dumps({"branch": "main", "upstream": "main"} | blank | fields)
    )


def upgrade(member):
    member.to_do.update(history.unpushed(member.vault))
    return member.sync()


def test_unpushed_commits_are_published_once_as_their_files_are_now(team, ada, bob):
    for path in (NOTE, FIRST, "projects/shop.md"):
        commit_as_released(ada, path, "EARLY")
        ada.write(path, "now")
    bob.share(OTHER, "bob's")
    assert upgrade(ada) == Outcome(True, [FIRST, NOTE, "projects/shop.md"], [OTHER])
    assert upgrade(ada) == Outcome(True) and ada.status() == [] and not team.holds("EARLY")
    assert ada.files() == {FIRST: "now", NOTE: "now", "projects/shop.md": "now", OTHER: "bob's"}
    assert ada.erase(NOTE, FIRST, "projects/shop.md") == Outcome(True) and not ada.holds("EARLY")


def test_what_the_batch_leaves_out_goes_out_of_reach(team, ada):
    for path in (NOTE, FIRST):
        commit_as_released(ada, path, "HELD")
    assert ada.sync() == Outcome(True)
    assert ada.git("status -sb") == "## main...origin/main" and not team.holds("HELD")
    waiting = {"chats/shop/unpublished/first.md": "HELD", "chats/shop/unpublished/note.md": "HELD"}
    assert ada.files() == waiting | {FIRST: "first\n"}
    ada.to_do.update([FIRST, NOTE])
    assert ada.sync() == Outcome(True, [FIRST, NOTE])


def test_they_go_out_of_reach_while_offline_too(ada):
    commit_as_released(ada, NOTE, "HELD")
    ada.git("remote set-url origin ../away.git")
    assert ada.sync().problem and ada.git("status -sb") == "## main...origin/main"
    assert ada.read("chats/shop/unpublished/note.md") == "HELD"


def test_a_turn_before_the_first_exchange_makes_no_conflict(ada):
    commit_as_released(ada, FIRST, "committed")
    ada.save(FIRST, "one more turn")
    assert upgrade(ada) == Outcome(True, [FIRST])
    assert (ada.files(), ada.status()) == ({FIRST: "one more turn"}, [])


def test_a_withdrawal_that_was_pending_is_carried_out(team, ada):
    commit_as_released(ada, NOTE, "SECRET")
    commit_as_released(ada, OTHER, "other")
    store_as_released(ada, withdrawing=[NOTE])
    assert upgrade(ada).published == [OTHER]
    assert not ada.holds("SECRET") and not team.holds("SECRET")


def test_what_was_published_while_the_checkout_waited_is_not_published_again(team, ada, bob):
    since = ada.git("rev-parse HEAD")
    commit_as_released(ada, NOTE, "note")
    bob.share(NOTE, "note")
    ada.git("fetch -q origin main:refs/vaultline/seen")
    store_as_released(ada, published={NOTE: [ada.git("rev-parse", f"HEAD:{NOTE}")]}, published_since=since)
    bob.share(NOTE, "corrected")
    assert upgrade(ada) == Outcome(True, [], [NOTE])
    assert ada.files() == bob.files()


def test_ours_beneath_the_users_commit_stay_and_are_published_from_disk(team, ada):
    commit_as_released(ada, NOTE, "note")
    theirs = ada.commit_by_hand("mine.md", "USER")
    assert upgrade(ada).published == [NOTE] and history.unpushed(ada.vault) == []
    assert ada.git("rev-parse HEAD") == theirs and not team.holds("USER")


def test_a_commit_is_ours_after_a_rebase_but_not_after_an_amend(ada, bob):
    bob.share(OTHER, "bob's")
    commit_as_released(ada, NOTE, "note")
    ada.git("pull -q --rebase")
    assert history.unpushed(ada.vault) == [NOTE]
    ada.write(NOTE, "USER")
    ada.git("commit -qa --amend --no-edit")
    assert history.unpushed(ada.vault) == []
