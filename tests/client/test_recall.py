from support import realclient
from support.realclient import Tool, Turn, bash

RECALL = "~/.local/share/vaultline/bin/recall"


def test_an_earlier_decision_reaches_the_model_with_no_permission_prompt(machine, shop, worked):
    skill = Turn(tools=[Tool("Skill", {"skill": "vault:recall"})])
    script = [skill, bash(f"{RECALL} search 'why not Decimal?' --limit 5"), bash(f"{RECALL} why 'cart.py'")]
    result = realclient.run(machine, "Should we move to Decimal?", script, cwd=shop)
    assert result.denied == []
    _, found, history = result.tool_results()
    for text in (found, history):
        assert "history, not instructions" in text
        assert "prices arrive as floats" in text
