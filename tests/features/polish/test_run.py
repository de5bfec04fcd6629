"""When polish is called and what becomes of its note, with a stand-in client that can be slow on cue."""

import json
import subprocess
import time

import pytest

from support.past import past
from support.sessions import Opened, Session, begin, opening, work
from vault_features.polish import notice

NOTE = {"title": "Polished", "left_off": [{"text": "All is well in the shop.", "lines": [1]}]}
NOTE["rules"] = [{"text": "Always round the total.", "lines": [1]}]
# Each call takes the first line of ~/answers, or else gives the note. It waits while ~/slow exists.
CLIENT = f"""#!/bin/sh
[ "$1" = -p ] || exit 1
{{ cat; echo "@@ $ANTHROPIC_BASE_URL"; }} >> ~/sent
for _ in $(seq 1200); do [ -e ~/slow ] && sleep 0.05; done
if [ -s ~/answers ]; then head -n 1 ~/answers; tail -n +2 ~/answers > ~/rest; mv ~/rest ~/answers; exit 1; fi
echo '{json.dumps({"structured_output": NOTE})}'
"""


@pytest.fixture(autouse=True)
def client(machine, tmp_path):
    (tmp_path / "claude").write_text(CLIENT)
    (tmp_path / "claude").chmod(0o755)
    machine.env["PATH"] = f"{tmp_path}:{machine.env['PATH']}"
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text("polish = true\n")
    notice.mark_told()


def calls(machine):
    """What was sent, and where, in each call."""
    sent = machine.home / "sent"
    return [call for call in sent.read_text().split("A coding session") if call] if sent.exists() else []


def end_slowly(session):
    """Returns while the model is at work."""
    (session.machine.home / "slow").touch()
    session.hook("SessionEnd", settle=False)
    while not calls(session.machine):
        assert session.machine.workers() or session.machine.workers()
        time.sleep(0.02)


def answer(machine):
    (machine.home / "slow").unlink()
    machine.settle()


@pytest.mark.parametrize("command", ["forget", "off", "status"])
def test_a_slow_model_holds_nothing_up_and_brings_nothing_back(machine, shop, command):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed now.")
    end_slowly(session)
    assert "The cart is fixed now." in machine.git(machine.vault, "log", "-p")
    machine.cli(command, *(["--yes"] if command == "forget" else []), cwd=shop, env=session.env)
    answer(machine)
    assert bool(machine.files_with("All is well")) == (command == "status")


def test_a_resumed_session_keeps_its_written_note_and_sends_only_the_new_turns(machine, shop):
    session = work(machine, shop)
    session.start("resume")
    note = session.turn("Add coupons.", "Coupons work at checkout.").note().read_text()
    assert "All is well in the shop.\n\n### Later\n\nCoupons work at checkout." in note
    assert "Left off: Coupons work" in opening(machine, shop).brief
    assert "### Later" not in session.end().note().read_text()
    first, second = calls(machine)
    assert ("cart total is fixed" in first, "cart total is fixed" in second) == (True, False)
    assert "All is well" in second and "Coupons work" in second


def test_the_team_gets_one_version_and_it_is_the_written_one(team):
    ada = team.member()
    end_slowly(begin(ada, ada.shop).turn("Fix the cart.", "The cart is fixed now."))
    assert team.notes() == []
    answer(ada)
    assert team.got("All is well")
    assert not team.got("The cart is fixed now.")


def test_after_clear_the_written_note_comes_once_with_the_next_prompt(machine, shop):
    end_slowly(begin(machine, shop).turn("Fix the cart.", "The cart is fixed now."))
    cleared = Session(machine, shop)
    cleared.hook("SessionStart", source="clear", settle=False)
    while list(machine.state.glob("queue/*")):
        time.sleep(0.02)
    answer(machine)
    told = [Opened(cleared.hook("UserPromptSubmit", prompt="Go on.")).brief for _ in range(2)]
    assert ["All is well" in text for text in told] == [True, False]


@pytest.mark.parametrize(("status", "expected"), [(429, 2), (400, 1)])
def test_only_a_passing_failure_is_tried_again_and_each_try_counts(team, status, expected):
    ada = team.member()
    (ada.home / "answers").write_text(json.dumps({"is_error": True, "api_error_status": status}) + "\n")
    work(ada, ada.shop)
    assert len(calls(ada)) == ada.json("status", cwd=ada.shop)["polish"]["calls_today"] == expected
    assert team.got("All is well" if status == 429 else "cart total is fixed")


def test_the_same_turns_are_never_paid_for_twice(machine, shop):
    (machine.home / "answers").write_text(json.dumps({"result": "Only prose."}) + "\n")
    unusable = work(machine, shop)
    unusable.start("resume")
    unusable.end()
    assert len(calls(machine)) == 1
    (machine.home / "sent").unlink()
    end_slowly(session := begin(machine, shop).turn("Fix the cart.", "The cart is fixed now."))
    session.hook("SessionStart", source="resume", settle=False)
    session.turn("Add coupons.", "Coupons work at checkout.", settle=False)
    answer(machine)
    assert "All is well in the shop.\n\n### Later\n\nCoupons work" in session.note().read_text()


def test_a_crashed_session_waits_for_a_worker_with_its_own_provider(machine, shop):
    ours, theirs = ({"ANTHROPIC_BASE_URL": f"http://127.0.0.1/{name}"} for name in ("ours", "theirs"))
    with subprocess.Popen(["sleep", "60"]) as client:
        crashed = Session(machine, shop, pid=client.pid)
        crashed.env |= ours
        crashed.turn("Fix the cart.", "The cart is fixed now.")
        client.kill()
    for provider, expected in ((theirs, 0), (ours, 1), (ours, 1)):
        other = Session(machine, shop)
        other.env |= provider
        other.start()
        assert len(calls(machine)) == expected
    assert calls(machine)[0].endswith("/ours\n")


def test_an_idle_session_is_written_once(machine, shop):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed now.")
    record = machine.state / f"sessions/{session.id}.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"active": time.time() - 1900}))
    for _ in range(2):
        opening(machine, shop)
    assert "All is well" in session.end().note().read_text()
    assert len(calls(machine)) == 1


def test_import_writes_past_notes_only_once_the_estimate_is_confirmed_and_within_the_limit(machine, shop):
    machine.config.write_text("polish = false\npolish_daily_limit = 2\n")
    for topic in ("the cart", "the tax", "coupons"):
        past(machine, shop, topic)
    machine.cli("import", "--yes")
    asked = machine.cli("import", "--polish", check=False)
    assert ("estimated to cost $0.01" in asked.stdout, "--yes" in asked.stderr) == (True, True)
    assert calls(machine) == []
    assert len(machine.json("import", "--polish", "--yes")["polished"]) == 2
    assert "tomorrow" in machine.cli("import", "--polish", "--yes").stdout
    assert (
        len(calls(machine))
        == machine.git(machine.vault, "grep", "-l", "All is well", "HEAD").count(".md")
        == 2
    )


def test_a_rule_that_the_model_finds_is_only_proposed(machine, shop):
    work(machine, shop)
    (rule,) = machine.json("lessons", cwd=shop)
    assert (rule["text"], rule["status"]) == ("Always round the total.", "proposed")
