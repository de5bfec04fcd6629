import os
import time

import pytest

from support.past import full_transcripts, past
from vault_features import daily_import
from vault_features.wiring import core


def test_nothing_is_imported_without_a_yes(machine, here, shop):
    past(machine, shop)
    core.work_in_background()
    daily_import.set_answer(False)
    core.work_in_background()
    assert not full_transcripts(machine.vault)


@pytest.mark.parametrize(("hours_ago", "expected"), [(23, 1), (25, 2), (-48, 2)])
def test_the_first_worker_after_a_day_imports(machine, here, shop, hours_ago, expected):
    daily_import.set_answer(True)
    past(machine, shop)
    core.work_in_background()
    assert len(full_transcripts(machine.vault)) == 1
    past(machine, shop)
    then = time.time() - hours_ago * 3600
    os.utime(machine.state / "daily-import" / daily_import.name(), (then, then))
    core.work_in_background()
    assert len(full_transcripts(machine.vault)) == expected


def test_each_claude_folder_has_its_own_answer(machine, monkeypatch):
    daily_import.set_answer(True)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(machine.home / "work/.claude"))
    assert daily_import.answer() is None


@pytest.mark.parametrize(
    ("flag", "expected"), [("--yes", None), ("--cron", True), ("--no-daily-import", False)]
)
def test_only_its_own_flag_answers(machine, flag, expected):
    machine.install("--no-backfill", flag)
    assert daily_import.answer() is expected
