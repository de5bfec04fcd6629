from concurrent.futures import ThreadPoolExecutor

import pytest

from support import servers
from vault_core.base.errors import VaultlineError
from vault_core.sync import publishing
from vault_core.sync.commit import PartlyWithdrawnError, commit, unpublished, withdraw
from vault_core.sync.exchange import exchange

NOTE, OTHER = "chats/shop/note.md", "chats/shop/other.md"


def take_back(member):
    return withdraw(member.vault, NOTE, local_only=False)


@pytest.mark.parametrize("pusher", ["vaultline", "user"])
def test_a_note_withdrawn_offline_leaves_no_object_on_the_remote(team, ada, pusher):
    with servers.offline() as address:
        ada.git("remote set-url origin", f"git://{address}/team.git")
        ada.write(OTHER, "other")
        commit(ada.vault, {NOTE: b"PRIVATE one", OTHER: b"other"}, "Save PRIVATE title")
        ada.save(NOTE, "PRIVATE two")
        assert "could not reach" in ada.sync().problem
    assert unpublished(ada.vault) == [NOTE, OTHER]
    assert take_back(ada) is None
    assert (ada.status(), unpublished(ada.vault)) == ([f"?? {NOTE}"], [OTHER])

    ada.git("remote set-url origin", team.remote)
    ada.sync() if pusher == "vaultline" else ada.git("push")
    assert OTHER in team.paths()
    assert not team.holds("PRIVATE")


def test_a_published_note_goes_back_to_its_published_content(team, ada):
    ada.share(NOTE, "public")
    ada.save(NOTE, "PRIVATE")
    assert take_back(ada) == take_back(ada) == b"public"
    assert ada.git("rev-parse HEAD") == team.git("rev-parse main")
    assert (ada.read(NOTE), ada.status()) == ("PRIVATE", [f" M {NOTE}"])


def test_published_content_is_known_while_the_checkout_is_behind(team, ada):
    ada.commit_by_hand("mine.md", "mine")
    ada.share(NOTE, "public")
    ada.save(NOTE, "PRIVATE")
    assert take_back(ada) == b"public"
    assert ada.sync().published == []
    assert team.git("show", f"main:{NOTE}") == "public"


@pytest.mark.parametrize("packed", [False, True])
def test_the_only_commit_of_a_vault_can_be_withdrawn(team, packed):
    ada = team.join("ada")
    ada.save(NOTE, "PRIVATE")
    if packed:
        ada.git("pack-refs --all")
    assert take_back(ada) is None
    assert (ada.git("for-each-ref"), ada.status()) == ("", [f"?? {NOTE}"])
    ada.share(OTHER, "other")
    assert not team.holds("PRIVATE")


def test_local_only_counts_commits_as_settled(ada):
    ada.save(NOTE, "committed")
    ada.write(NOTE, "newer")
    assert withdraw(ada.vault, NOTE, local_only=True) == b"committed"
    assert ada.git("show", f"HEAD:{NOTE}") == "committed"


def test_beneath_the_users_commit_it_is_reported_and_never_published_by_us(team, ada):
    ada.save(NOTE, "PRIVATE")
    theirs = ada.commit_by_hand("mine.md", "mine")
    with pytest.raises(PartlyWithdrawnError, match="your own") as partly:
        take_back(ada)
    assert partly.value.published is None
    assert ada.share(OTHER, "other").published == [OTHER]
    assert theirs in ada.git("rev-list HEAD")
    assert not team.holds("PRIVATE")


def test_an_unpublished_conflict_copy_is_withdrawn_with_its_note(team, ada, bob):
    bob.share(NOTE, "bob's")
    ada.save(NOTE, "PRIVATE")
    ada.sync(publish=False)
    assert take_back(ada) == b"bob's"
    ada.sync()
    assert not team.holds("PRIVATE")


def test_a_withdrawal_refused_by_a_busy_repository_still_stands(team, ada):
    ada.save(NOTE, "PRIVATE")
    ada.git("switch -q --detach")
    with pytest.raises(VaultlineError, match="detached"):
        take_back(ada)
    ada.git("switch -q main")
    assert ada.sync().published == []
    assert not team.holds("PRIVATE")


def test_a_push_planned_before_the_withdrawal_is_not_sent(team, ada, monkeypatch):
    ada.save(NOTE, "PRIVATE")
    ada.save(OTHER, "other")
    send = publishing.send

    def withdraw_then_send(*args):
        take_back(ada)
        return send(*args)

    monkeypatch.setattr(publishing, "send", withdraw_then_send)
    assert ada.sync().published == [OTHER]
    assert not team.holds("PRIVATE")


def test_a_withdrawal_waits_for_a_push_under_way_and_tells_what_it_published(team, ada, wait_for):
    team.hook("pre-receive", "touch ../started; until [ -e ../go ]; do sleep 0.01; done")
    ada.save(NOTE, "too late")
    with ThreadPoolExecutor() as pool:
        syncing = pool.submit(exchange, ada.vault)
        wait_for((team.root / "started").exists)
        taking = pool.submit(take_back, ada)
        wait_for(
            lambda: NOTE in (ada.vault / ".git/vaultline/sync.json").read_text().partition("withdrawing")[2]
        )
        (team.root / "go").touch()
    assert (syncing.result().published, taking.result()) == ([NOTE], b"too late")
    assert (ada.status(), unpublished(ada.vault)) == ([], [])


def test_a_push_that_got_no_answer_is_owned_up_to(team, ada):
    team.hook("pre-receive", "kill $PPID")
    ada.save(NOTE, "sent")
    assert ada.sync().problem
    with pytest.raises(PartlyWithdrawnError, match="no answer"):
        take_back(ada)
    assert ada.sync().published == []
    assert take_back(ada) is None
