import codecs
import json
from pathlib import Path

import pytest

from vault_core.base.errors import VaultlineError
from vault_installer import entries, settings

THEIRS = {
    "model": "opus",
    "env": {"GREETING": "héllo 日本"},
    "permissions": {"allow": ["Bash(npm test)"], "deny": ["Read(.env)"]},
    "hooks": {"Stop": [{"matcher": "", "hooks": [{"type": "command", "command": "say done"}]}]},
}
PRETTY = json.dumps(THEIRS, indent=4, ensure_ascii=False)
AS_SAVED = {
    "pretty": PRETTY.encode(),
    "one line": json.dumps(THEIRS).encode(),
    "tabs": json.dumps(THEIRS, indent="\t").encode(),
    "BOM and CRLF": codecs.BOM_UTF8 + PRETTY.replace("\n", "\r\n").encode(),
    "empty": b"",
    "blank": b" \n",
    "empty containers": b'{"hooks": {"Stop": [], "Notification": []}, "permissions": {"allow": []}}',
    "half an emoji": b'{"note": "\\ud83d"}',
}


@pytest.fixture
def file(machine):
    machine.claude.mkdir()
    return machine.claude / "settings.json"


def register(version=()):
    settings.register(entries.commands(version))


@pytest.mark.parametrize("form", AS_SAVED)
def test_unregistering_restores_every_byte(file, form):
    file.write_bytes(AS_SAVED[form])
    register()
    assert entries.registered(settings.load()) == entries.commands(())
    assert Path(settings.backup_path()).read_bytes() == AS_SAVED[form]
    register((2, 1, 358))
    assert settings.unregister()
    assert file.read_bytes() == AS_SAVED[form]
    assert list(file.parent.iterdir()) == [file]


def test_a_file_that_we_made_is_removed(file):
    register()
    assert settings.unregister()
    assert not file.exists()
    assert not settings.unregister()


def test_other_entries_and_the_files_style_are_kept(file):
    file.write_bytes(AS_SAVED["BOM and CRLF"])
    file.chmod(0o640)
    register()
    data = file.read_bytes()
    assert data.startswith(codecs.BOM_UTF8 + b'{\r\n    "model"')
    assert "héllo 日本".encode() in data
    assert file.stat().st_mode & 0o777 == 0o640
    assert settings.load()["hooks"]["Stop"][0] == THEIRS["hooks"]["Stop"][0]
    assert settings.load()["permissions"]["allow"] == ["Bash(npm test)", "Skill(vault:recall)"]


def test_registering_again_keeps_a_users_own_order_and_timeout(file):
    register()
    edited = settings.load()
    edited["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 99
    edited["hooks"]["Stop"] += THEIRS["hooks"]["Stop"]
    file.write_text(json.dumps(edited))
    register()
    assert file.read_text() == json.dumps(edited)


def test_later_changes_survive_unregistering(file):
    file.write_text(PRETTY)
    register()
    edited = settings.load() | {"model": "sonnet"}
    neighbour = {"type": "command", "command": "echo vaultline/hooks/stop"}
    edited["hooks"]["SessionEnd"][0]["hooks"].append(neighbour)
    file.write_text(json.dumps(edited))
    settings.unregister()
    hooks = THEIRS["hooks"] | {"SessionEnd": [{"hooks": [neighbour]}]}
    assert settings.load() == THEIRS | {"model": "sonnet", "hooks": hooks}


def test_entries_for_a_former_data_folder_are_replaced(file, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path / "Ada's data"))
        register()
    register()
    assert dict(entries.every_command(settings.load())) == entries.commands(())
    assert len(settings.load()["hooks"]["Stop"]) == 1


def test_a_symlink_is_written_through(file, machine):
    target = machine.home / "dotfiles/claude.json"
    target.parent.mkdir()
    target.write_text(PRETTY)
    file.symlink_to(target)
    register()
    assert "SessionStart" in target.read_text()
    assert list(target.parent.iterdir()) == [target]
    settings.unregister()
    assert file.is_symlink()
    assert target.read_text() == PRETTY


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n  "model": "opus"\n  "theme": "dark"\n}', "line 3: not valid JSON"),
        (b"{\n  // a comment\n}", "line 2: not valid JSON"),
        (b'{\n  "name": "Zo\xeb"\n}', "line 2: not UTF-8"),
        (b"\n[]", "line 2: the file should be an object"),
        (b'{\n "env": {"hooks": "x"},\n "hooks": []\n}', "line 3: hooks should be an object"),
        (b'{"hooks": {\n "Stop": {}\n}}', "line 2: hooks.Stop should be a list"),
        (b'{"hooks": {"Stop": [\n{"hooks": []},\n{"hooks": [\n"x"]}]}}', "line 4: hooks.Stop.1.hooks.0"),
        (b'{"permissions":\n{"allow": "Bash"}}', "line 2: permissions.allow should be a list"),
        (b'{"hooks": {},\n"hooks": {"Stop": 1}}', "line 2: hooks.Stop should be a list"),
    ],
)
def test_a_broken_file_is_refused_untouched_naming_the_line(file, content, message):
    file.write_bytes(content)
    for step in (register, settings.unregister):
        with pytest.raises(VaultlineError, match=message):
            step()
    assert file.read_bytes() == content
    assert list(file.parent.iterdir()) == [file]
