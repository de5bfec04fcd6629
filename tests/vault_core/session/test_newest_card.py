"""A turn puts its own note into the cached brief without looking at the other notes."""

import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from support.sessions import note_text, write_note
from vault_core.brief import cache
from vault_core.notes import catalog
from vault_core.notes.layout import Project
from vault_core.session import briefs


@pytest.fixture
def sweeps(monkeypatch):
    """Each time that a project's notes were all looked at."""
    calls, query = [], catalog.query
    monkeypatch.setattr(catalog, "query", lambda *args, **options: calls.append(1) or query(*args, **options))
    return calls


def shown(vault):
    return [cache.load(str(vault), "shop", branch) for branch in ("main", "fix", "other", "")]


def test_a_later_turn_looks_at_no_other_note(here, shop, sweeps):
    here.work(shop, start=datetime.now(UTC) - timedelta(days=1))
    session = here.turn(here.begin(shop), "Add coupons.", "Coupons work at checkout.")
    sweeps.clear()
    here.turn(session, "Add gift cards.", "Gift cards work at checkout.")
    _, card, is_current = cache.load(str(here.machine.vault), "shop", "main")
    assert (sweeps, is_current) == ([], True)
    assert card["session_id"] == session.id


def test_a_session_that_changes_branch_is_no_longer_shown_on_the_old_one(here, shop):
    start, vault = datetime.now(UTC) - timedelta(days=1), here.machine.vault
    on_main = here.work(shop, start=start)
    here.work(shop, start=start + timedelta(hours=1), branch="fix")
    session = here.turn(here.begin(shop), "Add coupons.", "Coupons work at checkout.")
    session.transcript.branch = "fix"
    here.turn(session, "Add gift cards.", "Gift cards work at checkout.")
    assert [card["session_id"] for _, card, _ in shown(vault)[:2]] == [on_main.id, session.id]


def test_steps_that_were_saved_later_stay_in_the_brief(here, shop):
    session = here.begin(shop, start=datetime.now(UTC) - timedelta(days=1))
    added = f"---\nupdated: {datetime.now(UTC).isoformat()}\n---\n## Next steps\n- Ring the bank\n"
    write_note(here.machine.vault, "1.md", added)
    for part in ("coupons", "gift cards"):
        here.turn(session, f"Add {part}.", f"The {part} work at checkout.")
        assert "Ring the bank" in shown(here.machine.vault)[0][1]["next_steps"]


@pytest.mark.parametrize("seed", range(4))
def test_the_brief_is_the_one_that_all_notes_would_give(here, shop, seed):
    chance, vault = random.Random(seed), here.machine.vault
    start = datetime.now(UTC) - timedelta(days=1)
    sessions = [here.begin(shop, start=start + timedelta(seconds=5 * number)) for number in range(2)]
    for step in range(14):
        session = chance.choice(sessions)
        if chance.random() < 0.25:
            session.transcript.branch = chance.choice(["main", "fix", ""])
        if chance.random() < 0.15:
            write_note(vault, f"by-hand-{step}.md", note_text(f"Step {step} by hand.", branch="other"))
        here.turn(session, f"Fix part {step} of the cart.", f"Part {step} of the cart is fixed.")
        after_the_turn = shown(vault)
        briefs.refresh(Project(Path(vault), "shop"))
        assert after_the_turn == shown(vault)


def test_a_note_from_the_future_does_not_hide_the_work_on_a_branch(here, shop):
    vault = here.machine.vault
    write_note(vault, "future.md", note_text("The clock was wrong.", updated="2999-01-01T00:00:00+00:00"))
    session = here.work(shop, start=datetime.now(UTC) - timedelta(hours=1))
    briefs.refresh(Project(vault, "shop"))
    assert [card["session_id"] for _, card, _ in shown(vault)] == [session.id] * 4


def test_an_edit_to_steps_that_were_saved_later_outdates_the_brief(here, shop):
    vault = here.machine.vault
    added = f"---\nupdated: {datetime.now(UTC).isoformat()}\n---\n## Next steps\n- Ring the bank\n"
    note = write_note(vault, "1.md", added)
    here.work(shop, start=datetime.now(UTC) - timedelta(days=1))
    assert all(is_current for _, _, is_current in shown(vault))
    note.write_text(added.replace("bank", "printer"))  # in place, which leaves the folder's stamp as it is
    assert not any(is_current for _, _, is_current in shown(vault))


def test_an_edit_to_a_note_in_the_team_line_outdates_the_brief(here, team):
    machine, start = team.member(), datetime.now(UTC) - timedelta(days=1)
    text = note_text("Refunds work.", author="Bob", branch="fix", updated=datetime.now(UTC).isoformat())
    note = write_note(machine.team_vault, "bob.md", text)
    here.work(machine.shop, start=start)
    facts, card, is_current = shown(machine.team_vault)[0]
    assert (facts["team"], card["teammate"], is_current) == ("Bob on fix: Day 1", "", True)
    note.write_text(text.replace("Day 1", "Refunds"))
    assert not shown(machine.team_vault)[0][2]
