from support import realclient
from support.realclient import Tool, Turn


def test_a_user_sees_the_brief_and_clear_carries_the_work_over(machine, shop, worked):
    write = Tool("Write", {"file_path": str(shop / "refunds.py"), "content": "LIMIT = 30\n"})
    script = [
        Turn(tools=[write]),
        Turn("Refunds are now limited to thirty days."),
        Turn("Ready when you are."),
    ]
    with realclient.Terminal(machine, script, cwd=shop, args=["--allowedTools", "Write"]) as terminal:
        terminal.wait_for("keeps its cents")
        terminal.enter("Limit refunds to thirty days")
        terminal.wait_for("now limited to thirty days")
        terminal.enter("/clear")
        terminal.wait_for("SessionStart:clear says")
        terminal.enter("What was I doing?")
        terminal.wait_for("Ready when you are.")
        terminal.enter("/resume")
        terminal.wait_for("Resume session")
        terminal.press("Escape")
        terminal.wait_for("Resume cancelled")
        after_clear = terminal.exit().model_text()
    assert "Vault notes for shop" in after_clear
    assert "now limited to thirty days" in after_clear
