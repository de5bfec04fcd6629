import shutil

import pytest

from support.sessions import begin, opening, salary, work


def test_off_withdraws_the_note_and_on_starts_afresh(team):
    ada = team.member()
    session = salary(begin(ada, ada.shop))
    session.slash("off")
    assert ada.notes(ada.team_vault) == []
    salary(session).slash("on")
    shutil.rmtree(ada.cache)
    session.turn("Fix the cart.", "The cart is fixed.").end()
    assert "The cart is fixed." in team.everything()
    assert "salary" not in team.everything()


def test_off_withdraws_an_offline_commit_but_not_what_was_published(team):
    ada = team.member()
    session = work(ada, ada.shop)
    team.go_offline()
    session.start("resume")
    salary(session).slash("save", stdin="My salary, in my own words.")
    assert "salary" in ada.git(ada.team_vault, "log", "-p")
    assert "inbox/withdrawn" in session.slash("off").stdout
    team.come_back()
    session.slash("on")
    session.turn("Add tax.", "Tax is added.").end()
    ada.git(ada.team_vault, "push", "-q", "origin", "HEAD")
    assert "salary" not in team.everything()
    assert "cart total" in session.note(ada.team_vault).read_text()
    assert "in my own words" in next(ada.vault.glob("inbox/*.md")).read_text()


def test_resumes_and_forks_inherit_off(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    session.slash("off")
    session.end()
    assert "off for this session" in session.start("resume").message
    salary(session).end()
    machine.git(shop, "worktree", "add", "-q", "../side")
    for folder in (shop, machine.home / "side"):
        salary(session.fork(folder)).end()
    assert machine.notes() == []
    fork = session.fork()
    fork.slash("on")
    assert "Tax is added." in fork.turn("Add tax.", "Tax is added.").note().read_text()


def test_a_project_can_be_off(machine, shop):
    running = salary(begin(machine, shop))
    machine.cli("off", "--project", cwd=shop)
    during = salary(begin(machine, shop)).end()
    assert "off for this project" in during.opened.message
    assert machine.notes() == []
    machine.cli("on", "--project", cwd=shop)
    during.start("resume")
    for session in (running, during):
        assert "salary" not in session.turn("Fix the cart.", "The cart is fixed.").end().note().read_text()
    assert "off" not in opening(machine, shop).message.replace("Left off", "")


def test_save_is_refused_while_off(machine, shop):
    session = begin(machine, shop)
    session.slash("off")
    assert "off the record" in session.slash("save", stdin="Secret plans.", check=False).stderr
    assert machine.notes() == []


def test_outside_a_session_off_names_its_flag(machine, shop):
    assert "--project" in machine.cli("off", cwd=shop, check=False).stderr


@pytest.mark.parametrize(
    "change", [lambda note: note.rename(note.with_name("Pay.md")), lambda note: note.unlink()]
)
def test_off_withdraws_a_saved_goal_and_a_note_under_its_old_name(team, change):
    ada = team.member()
    team.go_offline()
    session = salary(begin(ada, ada.shop))
    session.slash("save", stdin="## Goal\nNegotiate my salary\n")
    change(session.note(ada.team_vault))
    session.slash("off")
    team.come_back()
    session.end()
    ada.cli("sync")
    assert "salary" not in team.everything()


def test_what_was_published_after_a_hand_edit_outlasts_off_and_on(team):
    ada = team.member()
    session = work(ada, ada.shop)
    note = session.note(ada.team_vault)
    note.write_text(note.read_text() + "\n## Mine\n\nA correction.\n")
    ada.cli("sync")
    session.start("resume")
    session.slash("off")
    session.slash("on")
    session.turn("Add tax.", "Tax is added.").end()
    assert all(text in note.read_text() for text in ("cart total", "A correction.", "Tax is added."))


def test_a_project_going_off_keeps_its_waiting_notes_private(team):
    ada = team.member()
    team.go_offline()
    session = salary(begin(ada, ada.shop)).end()
    ada.cli("off", "--project", cwd=ada.shop)
    ada.settle()
    team.come_back()
    ada.cli("sync")
    assert "salary" in session.note().read_text()
    assert "salary" not in team.everything()


def test_off_covers_subfolders_and_outlasts_a_new_origin(machine):
    (machine.home / "taxes/2026").mkdir(parents=True)
    first = machine.repository("shop", "git@example.com:acme/shop.git")
    opening(machine, machine.repository("copy", "git@example.com:acme/shop.git"))
    for folder in (machine.home / "taxes", first):
        machine.cli("off", "--project", cwd=folder)
    machine.git(first, "remote", "set-url", "origin", "git@example.com:newco/shop.git")
    for folder in (machine.home / "taxes/2026", first):
        salary(begin(machine, folder)).end()
    assert machine.notes() == []


def test_a_partial_withdrawal_is_said_once(team):
    ada = team.member()
    team.go_offline()
    session = begin(ada, ada.shop)
    session.slash("save", stdin="My salary.")
    ada.commit(ada.team_vault, "permanent/mine.md", "Mine")
    assert "your own `git push` would carry it" in session.slash("off").stdout
    assert "would carry it" not in ada.cli("status", cwd=ada.shop).stdout
