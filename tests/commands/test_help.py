"""The manual sends readers to --help for flags and for the shape of --json."""

import json
import re

import pytest

from support import ck
from vault_commands import main


def parser_of(name):
    return main.build_parser((name,))._subparsers._group_actions[0].choices[name]


@pytest.mark.parametrize("name", main.COMMANDS)
def test_every_argument_is_explained_and_there_is_an_example(name):
    parser = parser_of(name)
    assert [action.dest for action in parser._actions if not action.help] == []
    assert f"vaultline {name}" in parser.epilog


def test_help_names_every_key_that_json_has(machine, here, shop):
    session = here.work(shop)
    ck.write_v2(machine, shop, [ck.session(1)])
    lines = (
        f"draft {session.transcript.path}", "import --transcripts", "migrate --yes", "info", "resume", "list",
        "init --yes --no-graphify", "remember Tabs", "lessons", "scope", "search cart", "why app.py",
        f"show {session.note()}", "status", "sync",
    )  # fmt: skip
    for name, *arguments in map(str.split, lines):
        output = here.cli(name, *arguments, "--json", cwd=shop)
        printed = json.JSONDecoder().raw_decode(output)[0]
        keys = printed[0] if isinstance(printed, list) else printed
        shape = parser_of(name).epilog.partition("--json prints:")[2]
        assert set(keys) - set(re.findall(r"\w+", shape)) == set(), name


@pytest.mark.parametrize("name", main.COMMANDS)
def test_every_command_with_json_gives_its_shape(name):
    parser = parser_of(name)
    assert ("--json" in parser._option_string_actions) == ("--json prints:" in parser.epilog)
