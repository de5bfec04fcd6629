import json
from pathlib import Path

import pytest

from vault_installer import entries, launchers, settings, slash_commands


@pytest.fixture
def installed():
    launchers.write()
    slash_commands.write()
    settings.register(entries.commands(()))


def findings(machine, status="problem"):
    result = machine.cli("doctor", "--json", check=False)
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    assert report["ok"] == all(finding["status"] != "problem" for finding in report["findings"])
    return [f"{f['check']}: {f['message']}; {f['hint']}" for f in report["findings"] if f["status"] == status]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_sound_installation_passes(machine, installed):
    assert "ok       rehearsal" in machine.cli("doctor").stdout
    assert not machine.vault.exists()


def test_before_install_it_says_to_install(machine):
    found = findings(machine)
    assert [line.split(":")[0] for line in found] == ["hooks", "commands"]
    assert all("vaultline install" in line for line in found)


def test_a_hook_that_cannot_start_is_shown_with_its_error(machine, installed):
    Path(launchers.hook("stop")).write_text("/gone/bin/python\n")
    (problem,) = findings(machine)
    assert "the Stop hook failed" in problem
    assert "/gone/bin/python" in problem


def test_hooks_that_run_but_save_nothing_are_noticed(machine, installed):
    Path(launchers.hook("stop")).write_text("true\n")
    assert "wrote no note" in findings(machine)[0]


def test_disabled_hooks_are_noticed(machine, installed):
    write(machine.claude / "settings.json", json.dumps(settings.load() | {"disableAllHooks": True}))
    assert "disableAllHooks" in findings(machine)[0]


def test_broken_settings_are_named_once(machine, installed):
    write(machine.claude / "settings.json", "{\n,")
    (problem,) = findings(machine)
    assert "line 2" in problem


def test_a_bad_config_key_is_named(machine, installed):
    write(machine.config, "no_such_key = 1\n")
    assert any(line.startswith("config") and "no_such_key" in line for line in findings(machine))


def test_predecessors_are_named_with_their_removal(machine):
    hook = {"type": "command", "command": 'node "~/.claude/skills/ck/hooks/session-start.mjs"'}
    write(machine.claude / "settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}}))
    write(machine.claude / "skills/ck/SKILL.md", "Context keeper")
    write(machine.claude / "skills/resume/SKILL.md", "Read .claude/vault-scope.json, then the last notes.")
    write(machine.claude / "skills/setup/SKILL.md", "Set up the office printer.")
    ck_hook, ck, skills = (line for line in findings(machine, "warning") if line.startswith("predecessors"))
    assert hook["command"] in ck_hook
    assert ck.endswith("rm -r ~/.claude/skills/ck")
    assert "hides Claude Code's /resume" in skills
    assert skills.endswith("rm -r ~/.claude/skills/resume")
