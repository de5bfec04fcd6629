import ast
import shutil
import sys
from pathlib import Path

import pytest

import vault_hooks

PROGRAM = """
import sys
sys.path.append(sys.argv[1])
import vault_hooks
from vault_core.part import word

print(word.TEXT, type(word.__loader__).__name__, word.__file__)
"""


@pytest.fixture
def word(machine):
    """A module in an installation that holds little else."""
    packages = machine.home / "packages"
    shutil.copytree(Path(vault_hooks.__file__).parent, packages / "vault_hooks")
    (packages / "vault_core/part").mkdir(parents=True)
    for package in ("vault_core", "vault_core/part"):
        (packages / package / "__init__.py").touch()
    return packages / "vault_core/part/word.py"


def run(machine, **options):
    return machine.run(sys.executable, "-I", "-S", "-c", PROGRAM, machine.home / "packages", **options)


def test_a_module_is_loaded_as_it_now_is(machine, word):
    for text in ("first", "upgraded"):
        word.write_text(f"TEXT = {text!r}")
        for _ in ("from source", "from bytecode"):
            assert run(machine).stdout == f"{text} _Loader {word}\n"
            assert list(word.parent.glob("__pycache__/word.*.pyc"))


def test_a_missing_module_is_the_usual_error(machine, word):
    assert "ImportError: cannot import name 'word'" in run(machine, check=False).stderr


def test_every_module_of_a_turn_comes_from_the_file_that_python_would_find(machine):
    listing = (
        "import sys, vault_features.wiring, vault_core.draft.compose, sqlite3, xml.dom.minidom;"
        "print({name: (vars(m).get('__file__'), vars(m).get('__path__')) for name, m in sys.modules.items()})"
    )
    usual, quick = (
        ast.literal_eval(machine.run(sys.executable, "-I", "-c", first + listing).stdout)
        for first in ("", "import vault_hooks;")
    )
    assert {name: place for name, place in quick.items() if not name.startswith("vault_hooks")} == usual
