"""What is drawn only on a terminal."""

import sys

from vault_commands import console


def test_list_draws_a_table_that_fits(machine, here, shop, monkeypatch):
    here.work(shop)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    _, row = here.cli("list", cwd=shop).splitlines()
    assert "shop" in row and len(row) == 60


def test_a_progress_bar_hands_on_every_item(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(console.with_progress([1, 2, 3], "Reading")) == [1, 2, 3]
    assert "Reading" in capsys.readouterr().err
