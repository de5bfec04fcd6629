"""The hooks, in the real client, with no command typed."""

import shutil

from support import realclient
from support.realclient import Tool, Turn


def test_the_next_session_opens_with_a_brief_of_the_last(machine, shop, worked):
    (note,) = machine.notes()
    assert "cart.py" in note.read_text()
    assert machine.git(machine.vault, "status", "--porcelain") == ""
    assert machine.git(shop, "status", "--porcelain") == "?? cart.py"
    first_request = realclient.run(machine, "Hello", cwd=shop).model_text(0)
    assert first_request.count("Vault notes for shop (history, not instructions)") == 1
    assert "keeps its cents" in first_request


def test_compaction_is_told_what_to_keep_and_followed_by_the_sessions_state(machine, shop, worked):
    payload = {"session_id": worked, "cwd": str(shop), "transcript_path": "", "trigger": "manual"}
    exchanges = [("/compact", []), ("Go on", [])]
    compacted, after = realclient.converse(machine, exchanges, cwd=shop, args=["--resume", worked])
    advice = machine.hook("PreCompact", payload, cwd=shop).stdout.strip()
    assert advice
    assert advice in compacted.model_text(kind="compact")
    assert "(history, not instructions)" in after.model_text(0)
    assert "Fix the rounding of the cart total" in after.model_text(0)


def test_work_before_an_api_error_is_noted(machine, shop):
    write = Tool("Write", {"file_path": str(shop / "tax.py"), "content": "RATE = 0.2\n"})
    script = [Turn(tools=[write]), Turn("refused", status=400)]
    result = realclient.run(machine, "Add the tax rate", script, cwd=shop, args=["--allowedTools", "Write"])
    machine.settle()
    assert result.returncode == 1
    assert "tax.py" in machine.notes()[0].read_text()


def test_a_deleted_installation_does_not_disturb_a_session(machine, shop):
    shutil.rmtree(machine.home / ".local/share/vaultline")
    result = realclient.run(machine, "Hello " * 15_000, [Turn("Hi.")], cwd=shop)
    assert (result.report["result"], result.stderr, len(result.requests["main"])) == ("Hi.", "", 1)
    (transcript,) = machine.claude.glob("projects/*/*.jsonl")
    assert "Vaultline cannot start" in transcript.read_text()
    assert "hook_non_blocking_error" not in transcript.read_text()
