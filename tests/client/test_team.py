"""Two people and one remote, in the real client."""

from support import realclient
from support.realclient import Tool, Turn


def test_a_teammates_next_session_knows_of_the_work(team):
    ada, bo = team.member(), team.member("Bo")
    for member in (ada, bo):
        member.install("--no-backfill")
    write = Tool("Write", {"file_path": str(ada.shop / "tax.py"), "content": "RATE = 0.19\n"})
    script = [Turn(tools=[write]), Turn("Invoices now carry the tax rate.")]
    realclient.run(ada, "Add tax to invoices", script, cwd=ada.shop, args=["--allowedTools", "Write"])
    ada.settle()
    assert len(team.notes()) == 1

    # The start does not wait for the network, so this short session may end before its fetch does.
    first = realclient.run(bo, "Hello", cwd=bo.shop)
    bo.settle()
    second = realclient.run(bo, "Hello again", cwd=bo.shop)
    assert first.returncode == 0
    assert "(Ada) Invoices now carry the tax rate." in second.model_text(0)
