"""The first release's crontab line."""

import pytest

from vault_core.base.errors import VaultlineError
from vault_features import daily_import
from vault_installer import cron

THEIRS = b"MAILTO=ada\n# caf\xe9\n\n5 * * * * backup 50\\%\n0 22 * * * import # vaultline-00000000\n"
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
    monkeypatch.setenv("PATH", f"{program.parent}:{machine.env['PATH']}")
    return program.with_name("table")


def answered(machine, answer):
    (machine.state / "cron").mkdir(parents=True)
    (machine.state / "cron" / daily_import.name()).write_text(answer)
    return f"0 22 * * * vaultline import --transcripts >/dev/null # {daily_import.name()}\n".encode()


def test_crontab_is_not_run_without_an_earlier_yes(machine, table):
    assert not cron.migrate() and daily_import.answer() is None
    answered(machine, "no")
    assert not cron.migrate() and daily_import.answer() is False
    assert not table.with_name("calls").exists()


def test_the_line_gives_way_to_the_workers_import(machine, table):
    table.write_bytes(answered(machine, "yes") + THEIRS)
    assert cron.migrate() and not cron.migrate()
    assert (table.read_bytes(), daily_import.answer()) == (THEIRS, True)


def test_a_line_that_was_commented_out_counts_as_a_no(machine, table):
    table.write_bytes(before := b"#" + answered(machine, "yes"))
    cron.migrate()
    assert (table.read_bytes(), daily_import.answer()) == (before, False)


def test_uninstall_removes_the_line_and_the_answer(machine, here, table):
    table.write_bytes(THEIRS + answered(machine, "yes"))
    here.cli("uninstall", cwd=machine.home)
    assert (table.read_bytes(), daily_import.answer()) == (THEIRS, None)


def test_a_table_that_cannot_be_read_is_not_replaced(machine, table):
    answered(machine, "yes")
    table.with_name("refusal").write_text("permission denied")
    with pytest.raises(VaultlineError, match="permission denied"):
        cron.migrate()
    assert table.with_name("calls").read_text() == "-l\n"
