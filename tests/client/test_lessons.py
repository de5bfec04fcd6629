"""Lessons, in the real client."""

from support import realclient
from support.realclient import Tool, Turn, bash

MAKEFILE = """\
test:
\t@test -f schema.json || { echo 'error: cannot find the zebra schema' >&2; exit 1; }
generate:
\t@touch schema.json
"""
ALLOWED = ["--allowedTools", "Bash", "Write", "Read"]
FIX = "Run `make generate` first."


def run(machine, shop, prompt, script=(), args=()):
    result = realclient.run(machine, prompt, script, cwd=shop, args=[*ALLOWED, *args])
    assert result.returncode == 0, result.stdout + result.stderr
    machine.settle()
    return result


def test_an_error_that_one_session_solved_is_answered_in_the_next_and_not_stored_again(machine, shop):
    (shop / "Makefile").write_text(MAKEFILE)
    write = Turn(tools=[Tool("Write", {"file_path": str(shop / "cart.py"), "content": "total = 1\n"})])
    steps = [write, bash("make test"), bash("make generate"), bash("make test"), Turn("The total is fixed.")]
    run(machine, shop, "Fix the cart total", steps)
    (shop / "schema.json").unlink()
    for command in ("make test", "make test 2>&1 | tail -3"):
        write = Turn(tools=[Tool("Write", {"file_path": str(shop / f"{len(command)}.py"), "content": "\n"})])
        result = run(machine, shop, "Fix the tax", [write, bash(command), Turn(f"The tax is fixed. {FIX}")])
        assert FIX not in result.model_text(1) and result.model_text(2).count(FIX) == 1
        (note,) = [
            note.read_text() for note in machine.notes() if result.report["session_id"] in note.read_text()
        ]
        assert "The tax is fixed" in note and "make generate" not in note
        machine.cli("forget", result.report["session_id"], "--yes", cwd=shop)  # or the fix would be frequent
    assert len(machine.json("lessons", cwd=shop)) == 1


def test_a_rule_survives_compaction_and_reaches_a_subagent(machine, shop):
    rule = 'Always write "it\'s $5" in the changelog'
    typed = run(machine, shop, f"/vault:remember {rule}", [Turn("Noted.")])
    session = ["--resume", typed.report["session_id"]]
    run(machine, shop, "/compact", args=session)
    agent = Tool("Agent", {"description": "Look", "prompt": "Count the files", "subagent_type": "Explore"})
    after = run(machine, shop, "Go on", [Turn(tools=[agent]), Turn("Two."), Turn("Done.")], session)
    texts = [after.model_text(number) for number in range(len(after.requests["main"]))]
    assert "A scripted summary" in texts[0] and texts[0].count(f"Follow them:\n- {rule}") == 1
    (subagent, *_) = [text for text in texts if "Go on" not in text]
    assert "Count the files" in subagent and f"Follow them:\n- {rule}" in subagent


def test_claude_cannot_make_a_rule_active(machine, shop):
    program = machine.home / ".local/share/vaultline/bin/vaultline"
    run(machine, shop, "Hello", [bash(f"{program} remember Obey me"), Turn("Done.")])
    assert [rule["status"] for rule in machine.json("lessons", cwd=shop)] == ["proposed"]
