"""Importing takes most of a turn's time, so a turn's worker loads only what it uses."""

import json
import sys

import pytest

from support.sessions import begin
from vault_core.base import posix
from vault_core.state import jobs

LIBRARIES = {"filelock", "msgspec", "yaml"}
SLOW_AND_UNUSED = {"sqlite3", "subprocess", "shutil", "tempfile", "tomllib"}
FEATURES = {"conversations", "daily_import", "finishing", "polish", "upgrade", "user_settings", "wiring"}
LEFT_FOR_LATER = {"effects", "hand_edits", "sending", "sharing"}


def imported(machine, *argv, env=None):
    lines = machine.run(sys.executable, "-X", "importtime", *argv, env=env).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def parts_of(package, modules):
    return {name.split(".")[package.count(".") + 1] for name in modules if name.startswith(f"{package}.")}


@pytest.mark.parametrize("is_shared_and_polished", [False, True])
def test_a_turns_worker_imports_only_what_it_uses(machine, team, is_shared_and_polished):
    team.member(join=is_shared_and_polished)
    if is_shared_and_polished:
        machine.config.parent.mkdir(parents=True, exist_ok=True)
        machine.config.write_text("polish = true\n")
    session = begin(machine, machine.shop).turn("Fix the cart total.", "The cart total is fixed.")
    session.transcript.prompt("Add coupons.").edit("app.py").bash("pytest -q", "3 passed")
    session.transcript.reply("Coupons work at checkout now.")
    jobs.add(jobs.STOP, json.dumps({"session_id": session.id, "cwd": str(machine.shop)}).encode())

    argv = posix.python_command("vault_hooks.worker", libraries=True)[1:]
    modules = imported(machine, *argv, env=session.env)

    assert "Coupons work" in session.note(machine.team_vault if is_shared_and_polished else None).read_text()
    # What the libraries import in turn is their own affair, and differs by version.
    ours = modules - imported(machine, "-I", "-c", f"import {', '.join(LIBRARIES)}")
    packages = {name.partition(".")[0] for name in ours if not name.startswith("vault_")}
    assert packages - sys.stdlib_module_names == set()
    assert packages & SLOW_AND_UNUSED == set()
    assert parts_of("vault_features", ours) == FEATURES
    assert parts_of("vault_core.session", ours) & LEFT_FOR_LATER == set()
    assert "vault_core.scope.recognise" not in ours
