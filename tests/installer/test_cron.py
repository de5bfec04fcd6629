import os
import pty
import re
import shlex
import subprocess

import pytest

from support.machine import BIN
from support.past import full_transcripts, past
from vault_core.base.errors import VaultlineError
from vault_installer import cron, launchers

THEIRS = b"MAILTO=ada\n# caf\xe9\n\n5 * * * * backup 50\\%\n"
STAND_IN = """#!/bin/sh
cd "$(dirname "$0")"
echo "$1" >> calls
if [ -e refusal ]; then cat refusal >&2; exit 1; fi
if [ "$1" = - ]; then cat > table; exit; fi
cat table 2>/dev/null || { echo "no crontab for ada" >&2; exit 1; }
"""


@pytest.fixture(autouse=True)
def table(machine, tmp_path, monkeypatch):
    """The crontab of a stand-in program that comes first on PATH, so that the real one is never run."""
    program = tmp_path / "bin/crontab"
    program.parent.mkdir()
    program.write_text(STAND_IN)
    program.chmod(0o755)
    machine.env["PATH"] = f"{program.parent}:{machine.env['PATH']}"
    monkeypatch.setenv("PATH", machine.env["PATH"])
    return program.with_name("table")


def install_on_a_terminal(machine, typed):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    argv = [BIN / "vaultline", "install", "--no-backfill", "--no-polish"]
    subprocess.run(argv, env=machine.env, stdin=theirs, stdout=theirs, timeout=60, check=True)
    os.close(ours), os.close(theirs)


def test_crontab_is_not_run_without_a_yes(machine, table):
    assert "--cron" in machine.cli("install", "--yes").stdout
    machine.cli("uninstall")
    assert not table.with_name("calls").exists()


def test_it_is_offered_once(machine, table):
    install_on_a_terminal(machine, b"n\n")
    install_on_a_terminal(machine, b"y\n")
    assert not table.exists()


def test_install_adds_one_entry_and_uninstall_restores_the_table(machine, table):
    table.write_bytes(THEIRS)
    install_on_a_terminal(machine, b"y\n")
    machine.cli("install", "--cron")
    assert re.fullmatch(
        rb"0 22 \* \* \* .* import --transcripts .*\n", table.read_bytes().removeprefix(THEIRS)
    )
    machine.cli("uninstall")
    assert table.read_bytes() == THEIRS


def test_the_entry_runs_as_cron_would_run_it_with_awkward_paths(machine, shop, table, monkeypatch):
    machine.claude = machine.home / "100% Zoë's claude"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(machine.claude))
    monkeypatch.setenv("XDG_DATA_HOME", str(machine.home / "50% data"))
    past(machine, shop)
    launchers.write()
    cron.add()
    command = re.split(r"(?<!\\)%", table.read_text().split(" ", 5)[5])[0].replace(r"\%", "%")
    subprocess.run(["/bin/sh", "-c", command], env={"HOME": str(machine.home)}, check=True)
    assert len(full_transcripts(machine.vault)) == 1


def test_a_refresh_follows_the_paths_and_respects_the_users_changes(machine, table, monkeypatch):
    cron.add()
    table.write_text(table.read_text().replace("0 22 * * *", "30 7 * * 1-5"))
    monkeypatch.setenv("XDG_DATA_HOME", str(machine.home / "moved"))
    cron.refresh()
    assert table.read_text().startswith("30 7 * * 1-5 HOME=")
    assert shlex.quote(launchers.program()) in table.read_text()
    table.write_text("")
    cron.refresh()
    assert table.read_text() == ""


def test_each_claude_folder_has_its_own_entry(machine, table, monkeypatch):
    cron.add()
    first = table.read_text()
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(machine.home / "work/.claude"))
    cron.add()
    assert cron.remove()
    assert table.read_text() == first


def test_a_table_that_cannot_be_read_is_not_replaced(table):
    table.with_name("refusal").write_text("permission denied")
    with pytest.raises(VaultlineError, match="permission denied"):
        cron.add()
    assert table.with_name("calls").read_text() == "-l\n"
