import shutil
import uuid

from support.sessions import Session, begin, opening, work


def salary(session):
    return session.turn("Work out my salary.", "Your salary is fine.")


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
    fork = Session(machine, shop, session_id=str(uuid.uuid4()))
    fork.start("fork")
    fork.transcript.path.write_text(session.transcript.path.read_text().replace(session.id, fork.id))
    salary(fork).end()
    assert machine.notes() == []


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
