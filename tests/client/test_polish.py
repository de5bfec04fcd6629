"""The worker's own call of the real client, against the scripted API."""

import json

import pytest

from support import realclient, secrets
from support.scripted_api import ScriptedAPI, Tool, Turn
from support.sessions import begin, opening, work
from vault_features.polish import notice

ANSWER = {
    "title": "Cart rounding",
    "goal": [{"text": "Round the cart total to cents.", "lines": [1]}],
    "left_off": [{"text": "Totals keep their cents.", "lines": [2]}],
    "done": [{"text": f"Mended {name}.", "lines": [2, 3]} for name in ("app.py", "invented.py")],
}
GOOD = Turn(tools=[Tool("StructuredOutput", ANSWER)])


@pytest.fixture
def api(machine, shop):
    """Polish is on, and the hooks' environment leads to the real client and to this API."""
    api = ScriptedAPI([GOOD, GOOD])
    (machine.home / ".local/bin").mkdir(exist_ok=True)
    (machine.home / ".local/bin/claude").symlink_to(realclient.require())
    path = f"{machine.home / '.local/bin'}:{machine.env['PATH']}"
    machine.env |= realclient.environment(machine) | {"PATH": path, "ANTHROPIC_BASE_URL": api.url}
    machine.config.parent.mkdir(parents=True, exist_ok=True)
    machine.config.write_text("polish = true\npolish_daily_limit = 2\n")
    notice.mark_told()
    yield api
    machine.settle()
    api.shutdown()


def test_an_ended_session_is_polished_once_from_a_redacted_digest(machine, shop, api):
    (shop / "salary.txt").write_text("a million")
    session = begin(machine, shop)
    session.turn(f"Fix the cart, see @{shop}/salary.txt and use {secrets.github_token()}", "It is fixed now.")
    assert not api.requests["main"]
    note = session.end().note().read_text()
    assert "# Cart rounding" in note
    assert "Mended app.py." in note
    assert "invented" not in note
    assert "Totals keep their cents." in opening(machine, shop).brief
    assert machine.git(machine.vault, "status", "--porcelain") == ""
    assert not any(text in json.dumps(api.requests) for text in (secrets.github_token(), "a million"))
    assert (
        len(list(machine.claude.glob("projects/*/*.jsonl")))
        == len(list(machine.state.glob("sessions/*")))
        == 1
    )

    session.start("resume")
    session.transcript.raw({"type": "cost-state"})
    assert session.end().note().read_text() == note
    assert len(api.requests["main"]) == 1
    spend = machine.json("status", cwd=shop)["polish"]
    assert (spend["calls_today"], spend["last_failure"]) == (1, "")
    assert spend["dollars_today"] > 0


def test_saved_and_edited_text_survives(machine, shop, api):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed now.")
    session.slash("save", stdin="## Left off\n\nMy own words.")
    session.note().write_text(session.note().read_text().replace("# Fix the cart", "# My title"))
    note = session.end().note().read_text()
    assert [text in note for text in ("My own words.", "# My title", "Mended app.py.")] == [True] * 3
    assert "Totals keep" not in note


@pytest.mark.parametrize("turn", [Turn("Only prose."), Turn("No credit.", status=400)])
def test_on_a_failure_the_draft_stands_and_status_says_why(machine, shop, api, turn):
    api.turns[:] = [turn]
    assert "cart total is fixed" in work(machine, shop).note().read_text()
    assert "The last one failed" in machine.cli("status", cwd=shop).stdout


def test_nothing_is_sent_when_off_or_forgotten_or_over_the_limit(machine, shop, api):
    for command in (["off"], ["forget", "--yes"]):
        session = begin(machine, shop).turn("Work out my salary.", "Your salary is fine.")
        session.slash(*command)
        session.end()
    assert not api.requests["main"]
    machine.config.write_text("polish = true\npolish_daily_limit = 1\n")
    work(machine, shop)
    assert "the tax is fixed" in work(machine, shop, "the tax").note().read_text()
    assert len(api.requests["main"]) == 1
