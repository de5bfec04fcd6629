"""What the real client cannot be made to do on cue, with a stand-in for it."""

import json
import time

import pytest

from support.sessions import begin
from vault_features.polish import notice

REPORT = {"structured_output": {"title": "Polished", "goal": [{"text": "Fix the cart.", "lines": [1]}]}}
WAITS = f"""#!/bin/sh
echo $$ > ~/pid.tmp && mv ~/pid.tmp ~/pid
for _ in $(seq 600); do [ -e ~/go ] || sleep 0.05; done
echo '{json.dumps(REPORT)}'
"""


@pytest.fixture(autouse=True)
def slow_client(machine, tmp_path, monkeypatch):
    (tmp_path / "claude").write_text(WAITS)
    (tmp_path / "claude").chmod(0o755)
    machine.env["PATH"] = f"{tmp_path}:{machine.env['PATH']}"
    monkeypatch.setenv("PATH", machine.env["PATH"])
    machine.state.mkdir(parents=True)
    machine.config.parent.mkdir(parents=True)
    machine.config.write_text("polish = true\n")
    notice.mark_told()


@pytest.mark.parametrize("forget", [False, True])
def test_a_slow_model_holds_nothing_up_and_brings_no_forgotten_note_back(machine, shop, forget):
    session = begin(machine, shop).turn("Fix the cart.", "The cart is fixed now.")
    session.hook("SessionEnd", settle=False)
    deadline = time.monotonic() + 60
    while not (machine.home / "pid").exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert "The cart is fixed now." in machine.git(machine.vault, "log", "-p")
    machine.cli(*(["forget", session.id, "--yes"] if forget else ["on", "--project"]), cwd=shop)
    (machine.home / "go").touch()
    machine.settle()
    assert ["# Polished" in note.read_text() for note in machine.notes()] == ([] if forget else [True])
