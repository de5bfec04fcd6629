import re

import pytest

from support import secrets
from support.sessions import begin, note_text, opening, write_note


def test_saved_text_stays_and_later_work_still_arrives(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    session.slash("save", stdin="## Left off\nWaiting for Stripe's reply.\n## Next steps\n- Call Stripe\n")
    assert "Waiting for Stripe" in machine.git(machine.vault, "show", "HEAD")
    assert "Waiting for Stripe" in opening(machine, shop).brief
    session.turn("Add coupons.", "Coupons work at checkout.").end()
    assert "Waiting for Stripe" in session.note().read_text()
    assert all(text in opening(machine, shop).brief for text in ("Coupons work", "Call Stripe"))


def test_outside_a_session_it_is_a_note_of_its_own_and_redacted(machine, shop):
    token = secrets.github_token()
    machine.cli("save", cwd=shop, stdin=f"\ufeffThe bot uses {token} now.\r\n")
    assert "Left off: The bot uses [redacted] now." in opening(machine, shop).brief


def test_a_saved_goal_becomes_the_projects(machine, shop):
    machine.cli("save", cwd=shop, stdin="## Goal\nLaunch payments\n")
    begin(machine, shop).turn("Fix the cart.", "The cart is fixed.").end()
    assert "Goal: Launch payments" in opening(machine, shop).brief


def test_nothing_to_save_is_refused(machine, shop):
    result = machine.cli("save", cwd=shop, stdin=" \n", check=False)
    assert (result.returncode, machine.notes()) == (1, [])
    assert "nothing to save" in result.stderr


def test_a_save_after_a_deletion_brings_back_no_old_turn(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed.")
    session.note().unlink()
    session.slash("save", stdin="Only this.")
    assert "cart" not in session.turn("Add tax.", "Tax is added.").note().read_text()


def test_a_saved_goal_spoils_nothing_on_the_page(machine, shop):
    machine.cli("save", cwd=shop, stdin="## Goal\nLaunch in Japan\n")
    machine.cli("save", cwd=shop, stdin="## Goal\nFix the cart\n")
    page = machine.vault / "projects/shop.md"
    assert "## Earlier goals\n\n- Launch in Japan" in page.read_text()
    page.write_bytes(before := page.read_bytes() + "Café".encode("cp1252"))
    assert "not UTF-8" in machine.cli("save", cwd=shop, stdin="## Goal\nShip\n", check=False).stderr
    assert page.read_bytes() == before


def test_words_saved_to_an_unwritable_vault_arrive_later(machine, shop):
    machine.vault.write_text("a file in the way")
    assert "wait in the queue" in machine.cli("save", cwd=shop, stdin="Ask Bo.", check=False).stderr
    machine.vault.unlink()
    assert "Left off: Ask Bo." in opening(machine, shop).brief
    assert machine.json("sync")["problems"] == []


@pytest.mark.parametrize("heading", ["Decisions", "Dead ends", "Blockers", "Next steps", "Goal"])
def test_a_save_that_tells_of_no_work_adds_to_the_last_work(machine, shop, heading):
    write_note(machine.vault, "1.md", note_text("The wombat export works.", branch="main"))
    machine.cli("save", cwd=shop, stdin=f"## {heading}\n- Store amounts in cents\n")
    shown = [machine.cli(command, cwd=shop).stdout for command in ("info", "resume")]
    for text in (opening(machine, shop).brief, *shown):
        assert "Left off: The wombat export works." in text
        assert "Store amounts in cents" in text
        assert "Goal: Session" not in text


def test_a_decision_alone_makes_a_brief_until_later_work_replaces_it(machine, shop):
    machine.cli("save", cwd=shop, stdin="## Decisions\n- Store amounts in cents\n")
    brief = opening(machine, shop).brief
    assert "cents" in brief and "Goal" not in brief
    (note,) = machine.notes()
    note.write_text(re.sub(r"updated: .*", "updated: 2026-02-01", note.read_text()))
    write_note(machine.vault, "1.md", note_text("The wombat export works.", branch="main"))
    assert "cents" not in opening(machine, shop).brief
    assert "cents" in machine.cli("resume", cwd=shop).stdout
