"""Settings that are read-only or mounted."""

import errno
import json
import os
from pathlib import Path

import pytest

from support.sessions import Session
from vault_commands import install
from vault_core.base import files
from vault_core.base.errors import VaultlineError
from vault_features import daily_import
from vault_installer import (
    entries,
    hook_faults,
    hook_plugin,
    launchers,
    registration,
    settings,
    slash_commands,
)

ORIGINAL = '{"model": "opus"}'


@pytest.fixture
def file(machine):
    machine.claude.mkdir()
    (file := machine.claude / "settings.json").write_text(ORIGINAL)
    launchers.write()
    return file


def refuse_renames(monkeypatch, onto, code):
    replace = os.replace

    def refusing(source, target):
        if str(target).startswith(str(onto)) and not str(target).endswith("before-vaultline"):
            raise OSError(code, os.strerror(code))
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)


def test_a_mounted_file_is_written_in_place(file, monkeypatch):
    refuse_renames(monkeypatch, file, errno.EBUSY)
    registration.add(entries.commands(()))
    assert entries.registered(settings.load()) == entries.commands(())
    assert settings.unregister()
    assert (file.read_text(), os.listdir(file.parent)) == (ORIGINAL, [file.name])


@pytest.mark.parametrize("code", [None, errno.EROFS, errno.EACCES])
def test_read_only_settings_get_a_plugin_which_uninstall_removes(machine, here, file, monkeypatch, code):
    if code:
        refuse_renames(monkeypatch, file, code)
    else:
        file.chmod(0o444)
    assert "skills/vaultline-hooks" in registration.add(entries.commands(()))
    assert registration.lines() == entries.commands(())
    assert hook_faults.find(str(machine.home)) == []
    assert "Removed" in here.cli("uninstall", cwd=machine.home)
    assert (file.read_text(), os.listdir(file.parent)) == (ORIGINAL, [file.name])


def test_the_plugin_gives_way_once_the_settings_have_the_hooks(machine, file):
    file.chmod(0o444)
    registration.add(entries.commands(()))
    Path(launchers.hook("stop")).write_text("echo ran\n")
    hooks = json.loads(Path(hook_plugin.folder(), "hooks/hooks.json").read_text())
    line = dict(entries.every_command(hooks))["Stop"]
    assert machine.run("sh", "-c", line).stdout == "ran\n"
    file.chmod(0o644)
    settings.register(entries.commands(()))
    assert machine.run("sh", "-c", line).stdout == ""
    registration.add(entries.commands(()))
    assert not os.path.exists(hook_plugin.folder())


def test_with_nowhere_to_write_the_entries_are_handed_over(machine, file, monkeypatch):
    refuse_renames(monkeypatch, machine.claude, errno.EROFS)
    with pytest.raises(VaultlineError, match="read-only") as refusal:
        registration.add(entries.commands(()))
    assert "~/.local/share/vaultline/settings-to-add.json" in refusal.value.hint
    file.write_bytes((machine.home / ".local/share/vaultline/settings-to-add.json").read_bytes())
    assert registration.add(entries.commands(())) == "~/.claude/settings.json"
    with pytest.raises(VaultlineError, match="read-only"):
        settings.unregister()


@pytest.mark.parametrize("stuck", ["settings.json", "commands/vault"])
def test_uninstall_removes_all_that_it_can_and_names_the_rest(machine, here, file, monkeypatch, stuck):
    registration.add(entries.commands(()))
    slash_commands.write()
    daily_import.set_answer(True)
    refuse_renames(monkeypatch, machine.claude / stuck, errno.EROFS)
    remove = files.remove

    def refusing(path):
        if str(path).startswith(f"{machine.claude / stuck}/"):
            raise OSError(errno.EROFS, "Read-only file system", path)
        remove(path)

    monkeypatch.setattr(files, "remove", refusing)
    told = here.cli("uninstall", cwd=machine.home)
    assert (here.code, f"~/.claude/{stuck}" in told, daily_import.answer()) == (1, True, None)
    assert bool(registration.lines()) == (stuck == "settings.json") == ("hooks were not removed" in told)
    assert os.path.exists(slash_commands.folder()) == (stuck == "commands/vault")


def test_a_read_only_config_file_does_not_cut_the_install_short(machine, here, file, shop, monkeypatch):
    Session(machine, shop).transcript.prompt("Fix the cart.").edit("app.py").reply("The cart is fixed.")
    refuse_renames(monkeypatch, machine.config, errno.EROFS)
    monkeypatch.setattr(install, "_show_rehearsal", lambda: None)
    told = here.cli("install", "--no-polish", cwd=shop)
    assert (here.code, len(machine.notes())) == (1, 1)
    assert "polish = false" in told
