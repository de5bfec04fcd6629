import errno
import re
import runpy
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from support.machine import SYSTEM_PATH, Machine
from vault_core.base import posix

SCRIPT = str(Path(__file__).resolve().parents[2] / "install")


def environments(machine):
    return set(machine.home.glob(".local/share/vaultline/environments/*"))


def test_the_wheel_ships_only_our_own_names(machine, checkout):
    machine.run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=checkout)
    (wheel,) = checkout.glob("dist/*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"vault_core", "vault_features", "vault_hooks", "vault_installer", "vault_commands"}
    assert {"vault_installer/sample.jsonl", "vault_installer/slash/save.md"} <= set(names)


def test_install_survives_a_kill_upgrades_and_needs_no_checkout(tmp_path, checkout, offline_pip):
    machine = Machine(tmp_path / "Zoë O'Neil")
    machine.env |= offline_pip | {"PATH": SYSTEM_PATH, "LC_ALL": "C"}
    install = [sys.executable, checkout / "install", "--yes", "--no-backfill"]

    with subprocess.Popen(install, env=machine.env, start_new_session=True) as killed:
        while not environments(machine) and killed.poll() is None:
            time.sleep(0.01)
        posix.kill_group(killed.pid)
    (unfinished,) = environments(machine)

    told = machine.run(*install).stdout
    assert "Vault notes for shop" in told and ".md:\n\n    # Fix the payment webhook" in told
    (first,) = environments(machine)
    assert first != unfinished
    settings = (machine.claude / "settings.json").read_bytes()

    (checkout / "vault_core/__init__.py").write_text('__version__ = "99.0"\n')
    machine.run(*install)
    assert first in environments(machine), "a running worker may still need it"
    assert (machine.claude / "settings.json").read_bytes() == settings

    shutil.rmtree(checkout)
    shutil.rmtree(first)
    report = machine.run(machine.home / ".local/bin/vaultline", "doctor").stdout
    assert "ok       rehearsal" in report
    script = (machine.home / ".local/share/vaultline/hooks/stop").read_text()
    (second,) = environments(machine)
    assert second.name in script
    assert list(second.glob("lib/*/site-packages/vaultline-99.0.dist-info"))
    assert list(second.glob("lib/*/site-packages/vault_hooks/__pycache__/stop.*.pyc"))


def test_in_the_sandbox_the_script_says_what_to_run_in_a_terminal(machine, monkeypatch):
    def read_only(path, *_, **__):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setattr(Path, "mkdir", read_only)
    monkeypatch.setattr("sys.argv", [SCRIPT, "--no-polish"])
    with pytest.raises(SystemExit, match=f"in a terminal: python3 {re.escape(SCRIPT)} --no-polish"):
        runpy.run_path(SCRIPT, run_name="__main__")


def test_a_link_that_cannot_be_made_does_not_fail_the_install(machine, capsys):
    (machine.home / ".local").mkdir(exist_ok=True)
    (machine.home / ".local/bin").touch()
    runpy.run_path(SCRIPT)["link_program"](machine.home / "vaultline")
    assert f"The command is {machine.home}/vaultline" in capsys.readouterr().out
