"""What the real client cannot be made to do on cue. The rest is in tests/client/test_polish_call.py."""

import pytest

from vault_core.base import posix
from vault_features.config import Config
from vault_features.polish import client, ledger
from vault_features.polish.digest import Digest


def ask_with(machine, script):
    program = machine.home / ".local/bin/claude"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{program.parent}:{machine.env['PATH']}")
        return client.ask(Digest("A digest.", {}, 1), Config())


def test_a_client_that_hangs_is_ended_and_counted(machine, monkeypatch):
    monkeypatch.setattr(client, "SECONDS", 1)
    with pytest.raises(client.TemporaryError, match="no answer"):
        ask_with(machine, "echo $$ > ~/pid; sleep 60")
    assert not posix.is_running(int((machine.home / "pid").read_text()))
    assert ledger.load().calls_today == 1


def test_a_client_that_prints_no_report_is_not_worth_retrying(machine):
    with pytest.raises(client.CallError, match="no report") as raised:
        ask_with(machine, "echo unknown option")
    assert not isinstance(raised.value, client.TemporaryError)
