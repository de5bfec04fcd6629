import os
import subprocess
import sys

import pytest

from vault_features.polish import ledger

COUNTS = """
from vault_features.polish import ledger
for _ in range(20):
    try:
        ledger.count_call(30)
    except ledger.LimitError:
        break
    ledger.record(dollars=1)
    print("call")
"""


def test_processes_share_one_limit():
    children = [subprocess.Popen([sys.executable, "-c", COUNTS], stdout=subprocess.PIPE) for _ in range(3)]
    assert sum(child.communicate()[0].count(b"call") for child in children) == 30
    assert (ledger.load().calls_today, ledger.load().dollars) == (30, 30)


def test_a_new_day_starts_from_nothing_and_keeps_the_totals(machine):
    machine.state.mkdir(parents=True)
    (machine.state / "polish.json").write_text('{"day": "2020-01-01", "calls_today": 1, "calls": 5}')
    ledger.count_call(1)
    assert (ledger.load().calls_today, ledger.load().calls) == (1, 6)


def test_damage_does_not_lift_todays_limit(machine):
    ledger.count_call(1)
    (machine.state / "polish.json").write_text("{")
    ledger.record()
    with pytest.raises(ledger.LimitError, match="damaged"):
        ledger.count_call(1)
    os.utime(machine.state / "polish.json", (0, 0))
    ledger.count_call(1)
