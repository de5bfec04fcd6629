import json
import shutil
import sys
from pathlib import Path

import pytest

import vault_hooks
from vault_installer import client, entries, launchers


def fire_all(machine, shell):
    lines = entries.commands(entries.STOP_FAILURE_SINCE)
    return {event: machine.run(*shell, "-c", line, stdin="{}").stdout for event, line in lines.items()}


@pytest.mark.parametrize("shell", [["sh"], ["bash", "--posix"]], ids=" ".join)
@pytest.mark.parametrize("lost", [".local/share/vaultline", "python", "vault_hooks"])
def test_a_lost_installation_is_mentioned_only_at_the_start(machine, monkeypatch, shell, lost):
    python = machine.home / "python"
    python.write_text("#!/bin/sh\nexit 2\n")
    python.chmod(0o755)
    package = shutil.copytree(vault_hooks.__path__[0], machine.home / "vault_hooks")
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(vault_hooks, "__path__", [str(package)])
    launchers.write()
    (machine.home / lost).rename(machine.home / "moved")
    printed = fire_all(machine, shell)
    assert "Install it again" in json.loads(printed.pop("SessionStart"))["systemMessage"]
    assert set(printed.values()) == {""}


def test_a_python_of_another_version_is_mentioned(machine, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 99))
        launchers.write()
    assert "Install it again" in machine.run("sh", "-c", entries.command("SessionStart")).stdout
    assert "Install it again" in machine.run(launchers.program(), "status", check=False).stderr


@pytest.mark.parametrize("variable", ["HOME", "XDG_DATA_HOME"])
def test_lines_reach_their_script_from_any_folder_name(machine, monkeypatch, tmp_path, variable):
    odd = str(tmp_path / """Zoë O'Neil "$x" `y` *""")
    for name, value in {"XDG_DATA_HOME": "", variable: odd}.items():
        machine.env[name] = value
        monkeypatch.setenv(name, value)
    launchers.write()
    for name in launchers.HOOKS:
        Path(launchers.hook(name)).write_text(f"echo {name}\n")
    printed = {event: text.strip() for event, text in fire_all(machine, ["sh"]).items()}
    assert printed == entries.EVENTS | {"StopFailure": "stop"}


def test_the_line_that_stays_in_context_is_short():
    assert len(entries.command("PreCompact")) < 80


@pytest.mark.parametrize(
    ("printed", "expected"),
    [("2.1.358 (Claude Code)", True), ("2.1.77 (Claude Code)", False), ("1.0.128", False), ("?", False)],
)
def test_stop_failure_is_only_for_clients_that_know_it(machine, monkeypatch, printed, expected):
    program = machine.home / ".local/bin/claude"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\necho '{printed}'\n")
    program.chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(machine.home / "empty"))
        assert ("StopFailure" in entries.commands(client.version())) is expected


@pytest.mark.parametrize("flag", ["--private", "--priv", "--p"])
def test_recall_cannot_search_private_notes(machine, flag):
    launchers.write()
    result = machine.run(launchers.program("recall"), "search", "redis", flag, check=False)
    assert result.returncode == 1
    assert "only the user" in result.stderr


def test_an_upgrade_adds_the_hooks_for_lessons_for_their_tools_only():
    lines = entries.commands(())
    older = entries.added({}, {event: lines[event] for event in ("SessionStart", "Stop")})
    hooks = entries.added(older, lines)["hooks"]
    assert {event: len(groups) for event, groups in hooks.items()} == dict.fromkeys(lines, 1)
    assert hooks["PostToolUseFailure"][0]["matcher"] == "Bash" and "matcher" not in hooks["SubagentStart"][0]
