"""Disks that ignore letter case, and files that iCloud has evicted."""

import os

import pytest

from vault_core.base import icloud
from vault_core.sync import worktree

FIRST = "chats/shop/first.md"


@pytest.fixture
def ignoring_case(ada, monkeypatch):
    """Where the disk tells cases apart, Ada's files are found as if it did not."""
    if (ada.vault / FIRST.upper()).exists():
        return
    kind = worktree.kind

    def in_any_case(file):
        names = os.listdir(file.parent) if ada.vault in file.parents and file.parent.is_dir() else []
        return kind(next((file.with_name(n) for n in names if n.lower() == file.name.lower()), file))

    monkeypatch.setattr(worktree, "kind", in_any_case)


def push(team, **contents):
    """Make these the files at the remote's root, beside its folders, as no checkout on such a disk could."""
    rows = [row for row in team.git("ls-tree main").splitlines() if " tree " in row]
    for name, text in contents.items():
        rows.append(f"100644 blob {team.git('hash-object -w --stdin', stdin=text)}\t{name}.md")
    tree = team.git("mktree", stdin="".join(f"{row}\n" for row in rows))
    team.git("update-ref refs/heads/main", team.git("commit-tree -p main -m Edit", tree))


def test_a_file_whose_name_differs_only_in_case_is_left_out(team, ada, ignoring_case):
    for other in ({"plan": "second"}, {"plan": "changed"}, {}):
        push(team, Plan="first", **other)
        outcome = ada.sync()
        assert not outcome.problem
        assert ["plan.md was left out" in notice for notice in outcome.notices] == [True] * len(other)
        assert ada.files() == {FIRST: "first\n", "Plan.md": "first"}


def test_a_rename_that_changes_only_the_case_comes_in(team, ada, ignoring_case):
    push(team, Plan="first")
    ada.sync()
    push(team, plan="edited too")
    assert not ada.sync().problem
    assert ada.files() == {FIRST: "first\n", "plan.md": "edited too"}


def test_a_teammates_edit_waits_for_an_evicted_file(ada, bob):
    bob.share(FIRST, "bob's")
    os.rename(ada.vault / FIRST, icloud.stub_path(ada.vault / FIRST))
    assert "first.md is in iCloud" in ada.sync().problem
    os.rename(icloud.stub_path(ada.vault / FIRST), ada.vault / FIRST)
    assert not ada.sync().problem
    assert ada.read(FIRST) == "bob's"


@pytest.mark.parametrize("name", ["HEAD", "index", "refs/heads/main"])
def test_nothing_is_committed_while_gits_own_files_are_evicted(me, name):
    file = me.vault / ".git" / name
    os.rename(file, icloud.stub_path(file))
    assert "is in iCloud" in me.commit(FIRST, "first").problem
    assert not file.exists()
