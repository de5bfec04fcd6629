import pytest

from support.sessions import begin, opening, work


def test_a_forgotten_note_leaves_the_vault_the_caches_and_the_brief(machine, shop):
    kept, session = work(machine, shop), work(machine, shop, "my salary")
    assert "--yes" in machine.cli("forget", session.note().name, cwd=shop, check=False).stderr
    machine.git(machine.vault, "gc", "-q")
    assert "salary" in machine.objects(machine.vault) + machine.cli("search", "salary", cwd=shop).stdout
    machine.cli("forget", session.note().name, "--yes", cwd=shop)
    assert "salary" not in machine.objects(machine.vault)
    assert "cart total" in machine.git(machine.vault, "log", "-p")
    session.start("resume")
    session.turn("More on my salary.", "Your salary is fine.").end()
    assert machine.notes() == [kept.note()]
    assert "cart total" in opening(machine, shop).brief
    ours = [path for folder in (machine.cache, machine.state) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in ours if b"salary" in path.read_bytes()] == []
    assert machine.git(machine.vault, "status", "--porcelain") == ""


def test_with_no_arguments_it_is_this_sessions_note(machine, shop):
    begin(machine, shop).turn("Fix the cart.", "The cart is fixed.").slash("forget", "--yes")
    assert machine.notes() == []


def test_a_project_is_forgotten_whole(machine, shop):
    work(machine, shop)
    machine.cli("forget", "shop", "--yes")
    assert (machine.json("list"), opening(machine, shop).brief) == ([], "")


def test_in_a_team_vault_only_own_notes_go_unless_told_otherwise(team):
    ada, bo = team.member(), team.member("Bo")
    theirs = work(bo, bo.shop).note(bo.team_vault).name
    work(ada, ada.shop)
    assert "teammates' clones" in ada.cli("forget", "--project", "--yes", cwd=ada.shop).stdout
    ada.cli("sync")
    assert team.notes() == [f"chats/shop/{theirs}"]
    ada.cli("forget", "--project", "--everyone", "--yes", cwd=ada.shop)
    ada.cli("sync")
    assert team.notes() == []


def test_a_note_forgotten_while_offline_never_leaves(team):
    ada = team.member()
    team.go_offline()
    session = work(ada, ada.shop, "my salary")
    ada.cli("forget", session.id[:8], "--yes", cwd=ada.shop)
    ada.settle()
    team.come_back()
    work(ada, ada.shop)
    assert not team.got("salary")


def test_a_renamed_note_is_forgotten_under_its_old_name_too(team):
    ada = team.member()
    team.go_offline()
    note = work(ada, ada.shop, "my salary").note(ada.team_vault)
    note.rename(note.with_name("Pay.md"))
    ada.cli("forget", "Pay", "--yes", cwd=ada.shop)
    team.come_back()
    work(ada, ada.shop)
    assert not team.got("salary")
    assert "salary" not in ada.objects(ada.team_vault)


def test_a_forgotten_note_takes_its_goal_along(machine, shop):
    machine.cli("save", cwd=shop, stdin="## Goal\nLaunch payments\n")
    saved = machine.json("save", cwd=shop, stdin="## Goal\nBuy the rival\n")
    machine.cli("forget", saved["path"], "--yes", cwd=shop)
    assert (machine.vault / "projects/shop.md").read_text().endswith("## Goal\n\nLaunch payments\n")


@pytest.mark.parametrize("has_id", [True, False])
def test_a_namesakes_notes_are_not_the_users_own(team, has_id):
    ada, namesake = team.member(), team.member("Bo", join=False)
    namesake.git(namesake.home, "config", "--global", "user.name", "Ada")
    note = work(ada, ada.shop).note(ada.team_vault)
    if not has_id:  # as the first release wrote it
        note.write_text("".join(line for line in note.open() if not line.startswith("author_id")))
        ada.cli("sync")
    team.join(namesake)
    work(namesake, namesake.shop, "tax")
    assert len(team.notes()) == 2
    namesake.cli("forget", "--project", "--yes", cwd=namesake.shop)
    namesake.cli("sync")
    assert team.notes() == [f"chats/shop/{note.name}"]


@pytest.mark.parametrize("command", ["sync", "forget"])
def test_a_published_note_that_its_author_deleted_leaves_the_remotes_tip(team, command):
    ada = team.member()
    kept, note = (work(ada, ada.shop, topic).note(ada.team_vault) for topic in ("tax", "the cart"))
    note.unlink()
    ada.cli(*(["sync"] if command == "sync" else ["forget", note.stem, "--yes"]), cwd=ada.shop)
    ada.settle()
    assert team.notes() == [f"chats/shop/{kept.name}"]


def test_forget_reaches_a_moved_note_and_the_copy_in_another_vault(team):
    ada = team.member(join=False)
    session = work(ada, ada.shop, "my salary")
    team.join(ada, "--copy")
    session.note(ada.team_vault).rename(ada.team_vault / "permanent/Pay.md")
    ada.cli("forget", session.id, "--yes", cwd=ada.shop)
    ada.settle()
    assert not ada.files_with("salary")
    assert team.notes() == []


def test_forgetting_a_note_whose_push_was_refused_says_that_it_was_sent(team):
    ada = team.member()
    (team.remote / "hooks/update").write_text("#!/bin/sh\nexit 1\n")
    (team.remote / "hooks/update").chmod(0o755)
    session = work(ada, ada.shop, "my salary")
    assert "salary" in team.everything()
    assert "may keep its text" in ada.cli("forget", session.id[:8], "--yes", cwd=ada.shop).stdout
