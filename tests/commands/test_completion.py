import pytest

from vault_commands import main


@pytest.mark.parametrize(
    ("typed", "offered"), [(["unin"], "uninstall"), (["install", "--no-b"], "--no-backfill")]
)
def test_bash_completes_commands_and_flags(machine, monkeypatch, capsys, typed, offered):
    monkeypatch.setattr(main, "COMMANDS", ("install", "uninstall", "completion"))
    monkeypatch.setattr("sys.argv", ["vaultline", "completion", "bash"])
    assert main.main() == 0
    press_tab = 'COMP_WORDS=(vaultline "$@"); COMP_CWORD=$#; _shtab_vaultline; echo "${COMPREPLY[@]}"'
    result = machine.run("bash", "-c", f"{capsys.readouterr().out}\n{press_tab}", "bash", *typed)
    assert result.stdout.split() == [offered]
