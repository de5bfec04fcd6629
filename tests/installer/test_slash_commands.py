import re
from pathlib import Path

import pytest
import yaml

from vault_installer import slash_commands

NAMES = (
    "save resume info list status doctor scope init recall off on forget sync import migrate remember lessons"
)


@pytest.fixture
def folder():
    slash_commands.write()
    return Path(slash_commands.folder())


def headers(folder):
    return {path.stem: yaml.safe_load(path.read_text().split("---\n")[1]) for path in folder.iterdir()}


def test_the_model_sees_only_recall_and_only_briefly(folder):
    found = headers(folder)
    assert set(found) == set(NAMES.split())
    assert [name for name, header in found.items() if not header.get("disable-model-invocation")] == [
        "recall"
    ]
    assert len(found["recall"]["description"]) < 80 * 3


def test_no_rule_can_cover_a_flag_that_answers_a_question(folder):
    rules = [rule for header in headers(folder).values() for rule in header.get("allowed-tools", ())]
    assert {rule.split()[1] for rule in rules if "*" in rule} == {
        "save",
        "resume",
        "info",
        "search",
        "show",
        "why",
    }
    assert not [rule for rule in rules if re.search("--(yes|copy|marker|share|release|everyone)", rule)]


def test_arguments_stand_in_no_command(folder):
    lines = [line for path in folder.iterdir() for line in path.read_text().splitlines() if "$" in line]
    assert lines
    assert all(re.fullmatch(r"[^`$]+: \$ARGUMENTS", line) for line in lines)


def test_a_users_own_files_are_neither_replaced_nor_removed(folder):
    for name in ("save.md", "standup.md"):
        (folder / name).write_text("Mine")
    slash_commands.write()
    assert slash_commands.users_own() == ["save.md"]
    assert slash_commands.remove()
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        "save.md": "Mine",
        "standup.md": "Mine",
    }


def test_an_upgrade_renews_our_files_and_drops_retired_ones(folder):
    text = (folder / "list.md").read_text()
    (folder / "list.md").write_text(text + "An older wording")
    (folder / "retired.md").write_text(text)
    assert not slash_commands.are_current()
    slash_commands.write()
    assert (folder / "list.md").read_text() == text
    assert not (folder / "retired.md").exists()
