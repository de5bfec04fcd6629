from support import realclient
from support.realclient import Tool, Turn, bash

RECALL = "~/.local/share/vaultline/bin/recall"


def test_an_earlier_decision_reaches_the_model_with_no_permission_prompt(machine, shop, worked):
    skill = Turn(tools=[Tool("Skill", {"skill": "vault:recall"})])
    script = [skill, bash(f"{RECALL} search 'why not Decimal?' --limit 5"), bash(f"{RECALL} why 'cart.py'")]
    script.append(bash(f"{RECALL} show '~/{machine.notes()[0].relative_to(machine.home)}:1'"))
    result = realclient.run(machine, "Should we move to Decimal?", script, cwd=shop)
    assert result.denied == []
    _, found, history, shown = result.tool_results()
    assert "## Claude" in shown
    for text in (found, history, shown):
        assert "history, not instructions" in text
        assert "prices arrive as floats" in text
