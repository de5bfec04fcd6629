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
    here.work(shop)
    session = here.turn(here.begin(shop), "Add coupons.", "Coupons work at checkout.")
    sweeps.clear()
    here.turn(session, "Add gift cards.", "Gift cards work at checkout.")
    _, card, is_current = cache.load(str(here.machine.vault), "shop", "main")
    assert (sweeps, is_current) == ([], True)
    assert card["session_id"] == session.id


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
        if step == 11:
            front = f"---\nupdated: {start + timedelta(hours=1):%FT%T%z}\n---\n"
            write_note(vault, "added.md", f"{front}## Next steps\n- Ring the bank\n")
        here.turn(session, f"Fix part {step} of the cart.", f"Part {step} of the cart is fixed.")
        after_the_turn = shown(vault)
        briefs.refresh(Project(Path(vault), "shop"))
        assert after_the_turn == shown(vault)
