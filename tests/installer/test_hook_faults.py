import json
import os
import plistlib
import sys

import pytest

from vault_installer import entries, hook_faults, hook_plugin, launchers, settings

OFF, ON = {"disableAllHooks": True}, {"disableAllHooks": False}
USER, PROJECT, LOCAL = (
    ".claude/settings.json",
    "shop/.claude/settings.json",
    "shop/.claude/settings.local.json",
)
MANAGED, DROP_IN = "managed/managed-settings.json", "managed/managed-settings.d/{}.json".format


@pytest.fixture(autouse=True)
def installed(machine):
    launchers.write()
    settings.register(entries.commands(()))


def put(machine, name, values):
    file = machine.home / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps((settings.load() if name == USER else {}) | values))


def faults(folder):
    return [fault.message for fault in hook_faults.find(str(folder))]


@pytest.mark.parametrize(
    ("levels", "blamed"),
    [
        ({}, None),
        ({USER: OFF}, USER),
        ({PROJECT: OFF}, PROJECT),
        ({PROJECT: ON, LOCAL: OFF}, LOCAL),
        ({USER: OFF, PROJECT: OFF, LOCAL: ON}, None),
        ({LOCAL: ON, MANAGED: OFF}, MANAGED),
        ({LOCAL: OFF, MANAGED: ON}, None),
        ({MANAGED: ON, DROP_IN(20): OFF, DROP_IN(10): ON}, DROP_IN(20)),
        ({DROP_IN(".hidden"): OFF}, None),
        ({MANAGED: {"allowManagedHooksOnly": True}}, MANAGED),
        ({USER: {"allowManagedHooksOnly": True}}, None),
        ({MANAGED: {"strictPluginOnlyCustomization": ["hooks"]}}, MANAGED),
        ({MANAGED: {"strictPluginOnlyCustomization": ["mcp"]}}, None),
        ({".claude/remote-settings.json": OFF}, ".claude/remote-settings.json"),
        ({LOCAL: {"env": {"VAULTLINE_DISABLE": "1"}}}, LOCAL),
        ({PROJECT: {"hooks": [], "env": 1}}, None),
    ],
)
def test_the_file_that_turns_the_hooks_off_is_named(machine, shop, levels, blamed):
    for name, values in levels.items():
        put(machine, name, values)
    (shop / "src").mkdir()
    for folder in (shop, shop / "src"):
        assert [f"~/{blamed} sets" in message for message in faults(folder)] == ([True] if blamed else [])


def test_a_macos_profile_counts(machine, shop):
    os.mkdir(hook_faults.PROFILES)
    with open(f"{hook_faults.PROFILES}/com.anthropic.claudecode.plist", "wb") as file:
        plistlib.dump(OFF, file, fmt=plistlib.FMT_BINARY)
    assert "claudecode.plist sets disableAllHooks" in faults(shop)[0]


def test_hooks_that_an_administrator_registered_are_allowed(machine, shop):
    put(machine, MANAGED, settings.load() | {"allowManagedHooksOnly": True})
    settings.unregister()
    assert faults(shop) == []


def test_status_names_missing_events_and_wiped_hooks(machine, here, shop):
    assert "Problem" not in here.cli("status", cwd=shop)
    put(machine, USER, {"hooks": {k: v for k, v in settings.load()["hooks"].items() if k != "Stop"}})
    assert "settings.json: Stop. To fix it: run `vaultline install`" in here.cli("status", cwd=shop)
    for text in ('{"env": {}}', "{,", "[]"):
        (machine.home / USER).write_text(text)
        (problem,) = json.loads(here.cli("status", "--json", cwd=shop))["problems"]
        assert "No session is recorded" in problem["message"]


def test_hooks_that_run_twice_are_noticed(machine, shop):
    put(machine, PROJECT, settings.load())
    assert faults(shop) == []
    settings.unregister()
    hook_plugin.write(entries.commands(()))
    assert "run twice" in faults(shop)[0]


def test_a_disabled_plugin_is_noticed(machine, shop):
    settings.unregister()
    hook_plugin.write(entries.commands(()))
    put(machine, LOCAL, {"enabledPlugins": {hook_plugin.ID: False}})
    assert f"{LOCAL} disables" in faults(shop)[0]


def test_a_lost_interpreter_or_script_is_named(machine, shop, monkeypatch):
    os.remove(launchers.hook("tool"))
    assert faults(shop) == ["The hooks cannot start, as ~/.local/share/vaultline/hooks/tool is gone"]
    monkeypatch.setattr(sys, "executable", str(machine.home / "Zoë's python"))
    launchers.write()
    assert faults(shop) == ["The hooks cannot start, as ~/Zoë's python is gone"]
    result = machine.run(launchers.program(), "status", check=False)
    assert (result.returncode, "Install it again" in result.stderr) == (1, True)


def test_the_variable_that_turns_the_hooks_off_is_noticed_in_the_environment(shop, monkeypatch):
    monkeypatch.setenv("VAULTLINE_DISABLE", "1")
    assert faults(shop) == ["The hooks do nothing here, as your environment sets VAULTLINE_DISABLE"]


def test_broken_settings_are_not_called_missing_hooks(machine, shop):
    (file := machine.home / USER).write_text(file.read_text() + ",")
    assert faults(shop) == ["No session is recorded, as ~/.claude/settings.json is not valid"]
