import os

import pytest

from support import realclient
from support.realclient import Tool, Turn


@pytest.fixture
def shop(machine):
    """A repository on a machine where Vaultline is installed."""
    path = f"{os.path.dirname(realclient.require())}:{machine.env['PATH']}"
    machine.install("--no-backfill", env={"PATH": path})
    return machine.repository("shop")


@pytest.fixture
def worked(machine, shop):
    """The id of a finished session that changed a file there."""
    write = Tool("Write", {"file_path": str(shop / "cart.py"), "content": "total = round(1.005, 2)\n"})
    reply = (
        "The cart total now keeps its cents. I chose round() over Decimal because prices arrive as floats."
    )
    script = [Turn(tools=[write]), Turn(reply)]
    prompt = "Fix the rounding of the cart total"
    result = realclient.run(machine, prompt, script, cwd=shop, args=["--allowedTools", "Write"])
    assert result.returncode == 0, result.stdout + result.stderr
    machine.settle()
    return result.report["session_id"]
