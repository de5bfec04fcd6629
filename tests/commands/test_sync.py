import json
import shutil

from support import secrets
from support.sessions import begin, opening, salary, work


def test_a_teammates_work_is_delivered_once_with_the_next_prompt(team):
    ada, bo = team.member(), team.member("Bo")
    work(bo, bo.shop, "tax", branch="fix/tax")
    session = begin(ada, ada.shop)
    assert session.opened.brief == ""
    news = json.loads(session.hook("UserPromptSubmit", prompt="Hi"))["hookSpecificOutput"][
        "additionalContext"
    ]
    assert "Bo on fix/tax" in news
    assert session.hook("UserPromptSubmit", prompt="Hi") == ""


def test_the_brief_names_teammates_work_and_hands_over_their_branch(team):
    ada, bo = team.member(), team.member("Bo")
    work(ada, ada.shop)
    work(bo, bo.shop, "tax", branch="fix/tax")
    assert "rounding of tax" in ada.cli("resume", cwd=ada.shop).stdout
    brief = opening(ada, ada.shop).brief
    assert "Left off: The rounding of the cart total" in brief
    assert "Team: Bo on fix/tax: " in brief
    ada.git(ada.shop, "switch", "-qc", "fix/tax")
    assert "Left off: (Bo) The rounding of tax" in opening(ada, ada.shop).brief


def test_a_dead_remote_shows_in_status_and_the_brief_and_loses_nothing(team):
    ada = team.member()
    team.go_offline()
    work(ada, ada.shop)
    assert "is not in sync" in opening(ada, ada.shop).message
    assert [note["why"] for note in ada.json("status", cwd=ada.shop)["unpublished"]] == [
        "waiting to be published"
    ]
    assert ada.cli("sync", check=False).returncode == 1
    team.come_back()
    opening(ada, ada.shop)
    assert len(team.notes()) == 1
    assert "not in sync" not in ada.cli("status", cwd=ada.shop).stdout


def test_a_secret_typed_by_hand_holds_the_note_back_until_it_is_taken_out(team):
    ada, token = team.member(), secrets.github_token()
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    note = session.note(ada.team_vault)
    note.write_text(f"{note.read_text()}\n## Mine\n\nUse {token} here.\n")
    session.end()
    assert "seems to hold a secret" in opening(ada, ada.shop).message
    assert token not in team.everything() + ada.git(ada.team_vault, "log", "-p")
    note.write_text(note.read_text().replace(token, "the bot's key"))
    ada.cli("sync")
    assert "the bot's key" in team.everything()


def test_a_note_that_was_held_back_for_a_secret_is_no_problem_once_it_is_withdrawn(machine, shop):
    note = (session := work(machine, shop)).note()
    note.write_text(f"{note.read_text()}\n## Mine\n\nUse {secrets.github_token()} here.\n")
    assert machine.cli("sync", check=False).returncode == 1
    machine.cli("off", cwd=shop, env=session.env)
    assert machine.json("sync")["problems"] == []


def test_sync_publishes_running_sessions_and_edits_to_own_notes_only(team):
    ada = team.member()
    note = work(ada, ada.shop).note(ada.team_vault)
    note.write_text(note.read_text() + "\nAn afterthought.\n")
    (note.parent / "scratch.md").write_text("Half an idea.")
    begin(ada, ada.shop).turn("Add tax.", "Tax is added.")
    assert "Tax is added." not in team.everything()
    ada.cli("sync")
    assert all(text in team.everything() for text in ("Tax is added.", "An afterthought."))
    assert "Half an idea." not in team.everything()


def test_a_private_vault_syncs_between_two_machines_once_asked_to(team):
    desk, laptop = team.member(join=False), team.member("Laptop", checkout="store", join=False)
    work(desk, desk.shop)
    work(laptop, laptop.shop, "tax")
    assert desk.cli("sync", "--personal-remote", team.remote, check=False).returncode == 1
    for machine in (desk, laptop):
        machine.cli("sync", "--personal-remote", team.remote, "--yes")
    desk.cli("sync")
    assert "rounding of tax" in opening(desk, desk.shop).brief
    assert len(desk.notes()) == len(laptop.notes()) == 2
    desk.cli("sync", "--personal-remote", "off")
    work(desk, desk.shop, "my salary")
    assert "salary" not in team.everything()


def test_a_teammates_work_during_my_session_is_in_my_next_brief(team):
    ada, bo = team.member(), team.member("Bo")
    session = begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed.")
    work(bo, bo.shop, "tax")
    session.turn("Add a test.", "The test is added.").end()
    assert "Team: Bo" in opening(ada, ada.shop).brief


def test_notes_deleted_or_renamed_while_offline_do_not_go_as_they_were(team):
    ada = team.member()
    team.go_offline()
    salary(begin(ada, ada.shop)).end().note(ada.team_vault).unlink()
    note = work(ada, ada.shop).note(ada.team_vault)
    note.rename(note.with_name("Cart.md"))
    team.come_back()
    opening(ada, ada.shop)
    assert team.notes() == ["chats/shop/Cart.md"]
    assert "salary" not in team.everything()


def test_a_problem_goes_with_its_vault(team):
    ada = team.member()
    team.go_offline()
    work(ada, ada.shop)
    ada.cli("scope", "private", "--yes", cwd=ada.shop)
    ada.settle()
    shutil.rmtree(ada.team_vault)
    assert ada.json("sync")["problems"] == []


def test_a_note_that_the_remote_lost_is_reported_until_it_is_sent_again(team):
    ada, bo = team.member(), team.member("Bo")
    work(ada, ada.shop)
    theirs = work(bo, bo.shop, "tax").note(bo.team_vault).relative_to(bo.team_vault)
    (ada.team_vault / theirs).write_text("in the way of the checkout")
    before = ada.git(team.remote, "rev-parse", "main")
    work(ada, ada.shop, "postage")
    ada.git(team.remote, "update-ref", "refs/heads/main", before)
    (ada.team_vault / theirs).unlink()
    for _ in range(2):
        assert "The remote lost" in ada.cli("sync", cwd=ada.shop, check=False).stdout
    assert len(team.notes()) == 2
    (waiting,) = ada.team_vault.glob("chats/shop/unpublished/*.md")
    waiting.write_text(waiting.read_text() + "\nChecked.\n")
    assert "in sync" in ada.cli("sync", cwd=ada.shop).stdout and len(team.notes()) == 3


def test_sync_does_not_claim_to_have_published_what_the_user_wrote(team, here):
    ada = team.member()
    here.work(ada.shop)
    assert here.cli("sync", cwd=ada.shop) == "Everything is saved and in sync.\n"
    (ada.team_vault / "chats/shop/my note.md").write_text("The quokka is fed.\n")
    assert "commit and push your 1 markdown file in ~/code/team" in here.cli("sync", cwd=ada.shop)
    assert not team.got("quokka")
