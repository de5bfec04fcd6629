import errno
import os
from pathlib import Path

import pytest

from vault_core.sync import clone, fast_forward, index, transport, worktree
from vault_core.sync.run import Outcome

FIRST, NOTE, OTHER = "chats/shop/first.md", "chats/shop/note.md", "chats/shop/other.md"


def push_by_hand(member):
    member.git("add -A")
    member.git("commit -qm Odd")
    member.git("push -q")


def full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def make_tree(team, *rows):
    return team.git("mktree", stdin="".join(f"{row}\n" for row in rows))


def plant(team, *rows):
    """Put entries that no checkout could hold at the root of the remote."""
    tree = make_tree(team, *team.git("ls-tree main").splitlines(), *rows)
    team.git("update-ref refs/heads/main", team.git("commit-tree -p main -m Odd", tree))


@pytest.mark.parametrize(("path", "staged"), [(FIRST, False), (OTHER, False), (FIRST, True), (OTHER, True)])
def test_an_uncommitted_file_in_the_way_holds_the_whole_checkout_but_not_publishing(ada, bob, path, staged):
    bob.save("a.md", "bob's")
    bob.share(path, "bob's")
    ada.write(path, "USER")
    if staged:
        ada.git("add", path)
        (ada.vault / path).unlink()
    ada.save(NOTE, "note")
    before = ada.files(), ada.status()
    outcome = ada.sync()
    assert outcome.published == [NOTE] and path in outcome.problem
    assert (ada.files(), ada.status()) == before

    ada.git("reset -q --hard")
    ada.git("clean -qf")
    assert ada.sync() == Outcome(True, [], sorted(["a.md", NOTE, path]))


@pytest.mark.parametrize("theirs", ["bob's", None])
@pytest.mark.parametrize("by_rename", [False, True])
def test_an_editors_save_after_the_check_is_kept(ada, bob, monkeypatch, by_rename, theirs):
    bob.share(FIRST, theirs)
    put = worktree.put

    def save_then_put(*args):
        if by_rename:
            (ada.vault / FIRST).unlink()
        ada.write(FIRST, "typed just now")
        put(*args)

    monkeypatch.setattr(worktree, "put", save_then_put)
    ada.sync()
    kept = ada.files()
    assert kept.pop(FIRST, None) == theirs
    assert list(kept.values()) == ["typed just now"]


def test_a_note_deleted_by_hand_does_not_come_back(ada, bob):
    bob.share(FIRST, "bob's")
    (ada.vault / FIRST).unlink()
    assert not ada.sync().problem
    assert ada.status() == [f" D {FIRST}"]


def test_a_failed_index_write_leaves_the_branch_and_is_finished_later(ada, bob, monkeypatch):
    bob.share(OTHER, "bob's")
    before = ada.git("rev-parse HEAD")
    with monkeypatch.context() as patch:
        patch.setattr(index, "update", full)
        assert "full disk" in ada.sync().problem
    assert ada.git("rev-parse HEAD") == before
    ada.share(NOTE, "note")
    assert (sorted(ada.files()), ada.status()) == ([FIRST, NOTE, OTHER], [])


def test_a_page_edited_before_a_checkout_is_finished_does_not_replace_the_teammates(
    team, ada, bob, monkeypatch
):
    bob.share(page := "projects/shop.md", "bob's")
    with monkeypatch.context() as patch:
        patch.setattr(worktree, "put", full)
        assert "full disk" in ada.sync().problem
    ada.share(page, "typed")
    assert team.git("show", f"main:{page}") == "bob's" and "typed" in ada.files().values()


def test_a_file_and_a_folder_can_change_places(ada, bob):
    bob.git("rm -rq chats")
    bob.write("chats", "now a file")
    push_by_hand(bob)
    assert not ada.sync().problem and ada.files() == {"chats": "now a file"}
    bob.git("revert --no-edit HEAD")
    bob.git("push -q")
    assert not ada.sync().problem and (ada.files(), ada.status()) == ({FIRST: "first\n"}, [])


def test_fetched_links_are_never_made(machine, ada, bob):
    (machine.home / "outside").mkdir()
    (bob.vault / "chats/away").symlink_to(machine.home / "outside")
    (bob.vault / FIRST).unlink()
    (bob.vault / FIRST).symlink_to(machine.home / ".gitconfig")
    bob.write(OTHER, "bob's")
    push_by_hand(bob)
    assert "left out" in ada.sync().notices[0]
    assert (ada.files(), ada.status(), ada.sync()) == ({OTHER: "bob's"}, [], Outcome(True))
    assert not os.path.lexists(ada.vault / "chats/away")

    (bob.vault / FIRST).unlink()
    bob.write(FIRST, "a file again")
    push_by_hand(bob)
    ada.sync()
    assert (ada.read(FIRST), ada.status()) == ("a file again", [])


def test_nothing_is_written_or_deleted_through_a_link_that_is_already_there(machine, ada, bob):
    outside = machine.home / "outside"
    (ada.vault / "chats/shop").rename(outside)
    (ada.vault / "chats/shop").symlink_to(outside)
    bob.share(FIRST, None)
    assert not ada.sync().problem
    bob.share(OTHER, "bob's")
    assert "chats/shop" in ada.sync().problem
    assert os.listdir(outside) == ["first.md"]


@pytest.mark.parametrize("name", ["..", ".git", ".GIT", "git~1", ".g\u200cit", ".git "])
def test_a_path_that_leaves_the_vault_is_refused(team, ada, name):
    blob = team.git("hash-object -w --stdin", stdin="text")
    plant(team, f"040000 tree {make_tree(team, f'100644 blob {blob}' + chr(9) + 'planted')}\t{name}")
    assert "unsafe path" in ada.sync().problem
    assert not list(team.machine.home.rglob("planted"))


def test_a_huge_file_a_long_name_and_a_submodule_are_left_out_and_the_rest_arrives(team, ada, monkeypatch):
    monkeypatch.setattr(fast_forward, "MAX_FILE_BYTES", 100)
    small, huge = (team.git("hash-object -w --stdin", stdin=text) for text in ("small", "x" * 101))
    names = {"huge.md": huge, "n" * 300: small, "small.md": small}
    plant(
        team, f"160000 commit {'1' * 40}\tsub", *(f"100644 blob {id}\t{name}" for name, id in names.items())
    )
    outcome = ada.sync()
    assert outcome.received == ["small.md"] and "huge.md" in outcome.notices[0]
    ada.share(NOTE, "note")
    assert ada.status() == [] and "huge.md" in team.paths()


def test_trees_that_stand_for_billions_of_paths_are_refused(team, ada, monkeypatch):
    monkeypatch.setattr(clone, "MAX_PATHS", 1000)
    row = f"100644 blob {team.git('hash-object -w --stdin')}"
    for _ in range(10):
        row = "040000 tree " + make_tree(team, *(f"{row}\t{number}" for number in range(10)))
    plant(team, f"{row}\tbomb")
    assert "more than 1,000 paths" in ada.sync().problem


def test_a_fetch_beyond_the_limit_is_refused(ada, bob, monkeypatch):
    bob.share(OTHER, "bob's")
    monkeypatch.setattr(transport, "MAX_FETCH_BYTES", 100)
    assert "more data" in ada.sync().problem
    assert not list(Path(ada.vault, ".git/objects/pack").iterdir())


def test_a_crlf_checkout_does_not_look_edited(team, ada, bob):
    ada.git("config core.autocrlf true")
    (ada.vault / FIRST).unlink()
    ada.git("checkout -q .")
    bob.share(FIRST, "second\n")
    assert ada.share(NOTE, "note\r\n").received == [FIRST]
    assert (ada.vault / FIRST).read_bytes() == b"second\r\n"
    assert (team.git("cat-file -s", f"main:{NOTE}"), ada.status()) == ("5", [])


def test_a_teammates_attributes_cannot_turn_notes_into_lfs_pointers(team, ada):
    ada.share(".gitattributes", "*.md filter=lfs\n")
    ada.share(NOTE, "note")
    assert team.git("show", f"main:{NOTE}") == "note"


@pytest.mark.parametrize("attributes", [".gitattributes", "chats/.gitattributes"])
def test_an_encrypting_filter_is_not_skipped(team, ada, bob, attributes):
    for direction in ("clean", "smudge"):
        ada.git(f"config --global filter.rot.{direction}", "tr a-z n-za-m")
    ada.share(attributes, "note.md filter=rot\n")
    ada.share(NOTE, "plain")
    bob.sync()
    assert (team.git("show", f"main:{NOTE}"), bob.read(NOTE), bob.status()) == ("cynva", "plain", [])


def test_a_disk_with_no_hard_links_and_no_swapping_loses_nothing(ada, bob, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    monkeypatch.setattr(worktree.posix, "swap", refuse)
    bob.share(OTHER, "bob's")
    ada.save(FIRST, "a turn")
    ada.write(FIRST, "typed")
    assert ada.sync().published == [FIRST]
    assert sorted(ada.files().values()) == ["a turn", "bob's", "typed"]
    assert ada.commit(NOTE, "note") == Outcome(True)
