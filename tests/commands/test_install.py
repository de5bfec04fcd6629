import json

from support.machine import Machine

ORIGINAL = '{"model":   "opus"}'
# Dies just before the Nth file is put in place.
KILLED_AT = """
import itertools, os, sys
from vault_commands.main import main
count, limit = itertools.count(), int(sys.argv.pop())
def audit(event, args):
    if event == "os.rename" and not str(args[1]).endswith(".pyc") and next(count) == limit:
        os.kill(os.getpid(), 9)
sys.addaudithook(audit)
sys.exit(main())
"""


def write_settings(machine, text=ORIGINAL):
    machine.claude.mkdir()
    (machine.claude / "settings.json").write_text(text)


def test_install_shows_a_note_and_a_brief_and_keeps_neither(machine):
    output = machine.cli("install").stdout
    note, brief = output.split("opened with this brief")
    assert "shop/webhooks.py" in note
    assert "Vault notes for shop" in brief
    assert "test_replay" in brief
    assert not machine.notes()
    assert not machine.workers()


def test_install_works_with_the_data_folder_outside_the_home(machine, tmp_path):
    assert "Vault notes" in machine.cli("install", env={"XDG_DATA_HOME": str(tmp_path / "Zoë's data")}).stdout


def test_broken_settings_stop_install_before_anything_is_written(machine):
    write_settings(machine, '{\n"model": opus}')
    result = machine.cli("install", check=False)
    assert result.returncode == 1
    assert "settings.json, line 2" in result.stderr
    assert [path.name for path in machine.claude.iterdir()] == ["settings.json"]


def test_uninstall_restores_the_settings_and_keeps_the_notes(machine):
    write_settings(machine)
    machine.install()
    note = machine.vault / "chats/shop/2027-01-02-10-00.md"
    note.parent.mkdir(parents=True)
    note.write_text("# Mine\n")
    assert "Removed" in machine.cli("uninstall").stdout
    assert {path.name: path.read_text() for path in machine.claude.iterdir()} == {"settings.json": ORIGINAL}
    assert note.read_text() == "# Mine\n"
    assert "not registered" in machine.cli("uninstall", "--yes").stdout


def test_a_killed_install_is_mended_by_running_it_again(tmp_path):
    # Among the scripts, among the slash commands, at the backup, and at the settings themselves.
    for number in (2, 12, 22, 23):
        machine = Machine(tmp_path / f"home-{number}")
        write_settings(machine)
        assert machine.python(KILLED_AT, "install", number, check=False).returncode == -9
        assert json.loads((machine.claude / "settings.json").read_text()) == {"model": "opus"}
        assert "Vault notes" in machine.cli("install").stdout
        machine.cli("uninstall")
        assert {path.name: path.read_text() for path in machine.claude.iterdir()} == {
            "settings.json": ORIGINAL
        }
