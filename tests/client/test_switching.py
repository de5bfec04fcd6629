"""/vault:init, /vault:migrate and native memory, in the real client."""

import pytest

from support import ck, realclient
from support.realclient import bash

CLI = "~/.local/share/vaultline/bin/vaultline"


def ask_then_do(machine, shop, typed, preview, answered):
    """What the preview printed. It needs no permission; the second step runs once approved."""
    first = realclient.run(machine, typed, [bash(f"{CLI} {preview}")], cwd=shop)
    assert f"{CLI} {preview}" in first.model_text(0)
    assert (first.denied, list(machine.vault.glob("projects/*"))) == ([], [])
    approved = ["--resume", first.report["session_id"], "--allowedTools", "Bash"]
    realclient.run(machine, "Yes", [bash(f"{CLI} {answered}")], cwd=shop, args=approved)
    machine.settle()
    return first.tool_results()[-1]


def test_init_shows_a_draft_and_the_next_session_knows_the_goal(machine, shop):
    (shop / "README.md").write_text("# Shop\n\nSells tea by the gram.\n")
    (shop / "AGENTS.md").write_text("Prices are in cents.\n")
    answered = "init --yes --goal 'Launch payments' --no-graphify"
    assert "Sells tea by the gram." in ask_then_do(machine, shop, "/vault:init", "init", answered)
    told = realclient.run(machine, "Hello", cwd=shop).model_text(0)
    for text in ("Goal: Launch payments", "Vaultline keeps a short note", "Prices are in cents."):
        assert text in told


def test_migrate_previews_and_the_next_session_has_cks_state(machine, shop):
    ck.write_v1(machine, shop)
    assert "would write" in ask_then_do(machine, shop, "/vault:migrate", "migrate --dry-run", "migrate --yes")
    told = realclient.run(machine, "Hello", cwd=shop).model_text(0)
    assert "Goal: Launch the payment flow" in told
    assert "test_replay still fails" in told


@pytest.mark.parametrize("name", ["my.shöp_😀", "a" * 120 + "/" + "b" * 120], ids=["unusual", "long"])
def test_the_client_loads_the_memory_line_that_a_save_wrote(machine, shop, name):
    folder = machine.repository(name)
    machine.cli("save", cwd=folder, stdin="## Decisions\n- Use Checkout\n")
    assert "(vaultline-decisions.md)" in realclient.run(machine, "Hello", cwd=folder).model_text(0)
