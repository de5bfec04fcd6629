"""The question about polish. The rest of `install` is left out, as it is slow and has its own tests."""

import io
import re
import sys
from pathlib import Path

import pytest

from vault_commands import console, install
from vault_commands.main import build_parser
from vault_core.base.errors import VaultlineError
from vault_features import config
from vault_features.polish import notice

ROOT = Path(__file__).parents[2]
ON = "polish = true\npolish_daily_limit = 50\n"


@pytest.fixture
def run(machine, monkeypatch, capsys):
    for step in ("_register", "_show_rehearsal", "_offer_daily_import"):
        monkeypatch.setattr(install, step, lambda *_, **__: None)
    machine.config.parent.mkdir(parents=True)

    def run(*flags, typed=None):
        monkeypatch.setattr(console, "has_terminal", lambda: typed is not None)
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        install.run(build_parser(("install",)).parse_args(["install", "--no-backfill", *flags]))
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(("typed", "stored"), [("\n", ON), ("what?\nNo\n", "polish = false\n")])
def test_a_terminal_is_asked_once_with_yes_as_the_default(machine, run, typed, stored):
    output = run("--yes", typed=typed)
    assert all(text in output for text in ("redacted prompts", "a cent", "50 calls a day", "[Y/n]"))
    assert machine.config.read_text() == stored
    assert notice.pending() == ""
    assert "polish" not in run(typed="\n").lower()


@pytest.mark.parametrize("typed", [None, ""])
def test_without_an_answer_nothing_changes_and_the_flags_are_named(machine, run, typed):
    assert "--polish or --no-polish" in run("--yes", typed=typed)
    assert not machine.config.exists()
    assert notice.pending() == notice.OFFER


@pytest.mark.parametrize(
    ("before", "flag", "after"),
    [
        ("", "--polish", (True, 50)),
        ("polish = true", "--polish", (True, 10)),
        ("polish_daily_limit = 3", "--polish", (True, 3)),
        (ON, "--no-polish", (False, 50)),
    ],
)
def test_a_flag_answers_and_a_limit_in_use_stays(machine, run, before, flag, after):
    machine.config.write_text(before)
    run(flag)
    assert (config.load().polish, config.load().polish_daily_limit) == after


def test_an_existing_user_is_told_what_more_is_sent_and_not_asked(machine, run):
    machine.config.write_text("polish = true")
    run()
    assert notice.pending() == notice.CHANGE
    assert notice.CHANGE in run(typed="n\n")
    assert notice.pending() == ""


def test_a_broken_file_is_kept_and_fails_only_an_answer(machine, run):
    machine.config.write_text("polsh = true")
    assert "left as it is" in run(typed="\n")
    with pytest.raises(VaultlineError, match="polsh"):
        run("--polish")
    assert machine.config.read_text() == "polsh = true"


@pytest.mark.parametrize("argv", [["install"], ["draft", "s.jsonl"]])
def test_the_flag_cannot_be_abbreviated(argv):
    with pytest.raises(SystemExit):
        build_parser((argv[0],)).parse_args([*argv, "--pol"])


def test_no_slash_command_approves_the_flag_in_advance():
    pages = [*ROOT.glob("installer/slash/*.md"), *ROOT.glob("plugin/*.md")]
    rules = [rule for page in pages for rule in re.findall(r"Bash\((.*)\)", page.read_text().split("---")[1])]
    assert len(rules) > 15
    for rule in rules:
        assert "--pol" not in rule
        if "*" in rule:
            program, command, *_ = rule.split()
            assert program in ("<vaultline>", "<recall>")
            assert command.isalpha()
            assert command not in ("install", "draft", "import")
