import json
import shutil

import pytest

from support import realclient

ROOT = realclient.TESTS.parent


@pytest.fixture
def marketplace(tmp_path):
    ignored = shutil.ignore_patterns(".git", ".venv*", ".tools", ".*_cache", "__pycache__")
    return shutil.copytree(ROOT, tmp_path / "marketplace", symlinks=True, ignore=ignored)


def test_the_marketplace_is_valid(machine, marketplace):
    result = realclient.command(machine, "plugin", "validate", marketplace)
    assert result.returncode == 0, result.stdout
    assert "warning" not in result.stdout.lower()


def test_the_plugin_brings_no_hooks_and_its_setup_runs_the_installer(machine, marketplace):
    # The real installer has tests of its own, and would need a package index.
    (marketplace / "install").write_text("print('installing from', __file__)\n")
    for args in (["marketplace", "add", marketplace], ["install", "vaultline@vaultline"]):
        result = realclient.command(machine, "plugin", *args)
        assert result.returncode == 0, result.stdout + result.stderr
    line = f'python3 "{marketplace}/install"'
    result = realclient.run(machine, "/vaultline:setup", [realclient.bash(line)])
    assert line in result.model_text(0)
    assert result.denied == []
    assert "installing from" in result.tool_results()[0]
    assert "hooks" not in json.loads((machine.claude / "settings.json").read_text())
    (transcript,) = machine.claude.glob("projects/*/*.jsonl")
    assert '"hookEvent"' not in transcript.read_text()


def test_with_read_only_settings_the_hooks_run_from_a_plugin_folder(machine):
    machine.claude.mkdir()
    (machine.claude / "settings.json").write_text("{}")
    (machine.claude / "settings.json").chmod(0o444)
    machine.install("--no-backfill")
    shop = machine.repository("shop")
    write = realclient.Tool("Write", {"file_path": str(shop / "tax.py"), "content": "RATE = 0.2\n"})
    script = [realclient.Turn(tools=[write]), realclient.Turn("The tax rate is in place.")]
    realclient.run(machine, "Add the tax rate", script, cwd=shop, args=["--allowedTools", "Write"])
    machine.settle()
    assert realclient.run(machine, "Hello", cwd=shop).model_text(0).count("Vault notes for shop") == 1
    assert (machine.claude / "settings.json").read_text() == "{}"
