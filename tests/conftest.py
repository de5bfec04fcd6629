import gc
import itertools
import os
import shutil

import pytest
from hypothesis import settings

from support import forks, stand_ins
from support.inprocess import InProcess
from support.machine import Machine
from support.team import Team
from vault_core.base import posix

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")
_TEST_NUMBERS = itertools.count()


def pytest_collection_finish():
    gc.freeze()  # the collector need not look through the loaded modules again and again


@pytest.fixture
def tmp_path(tmp_path_factory, request):
    """Kept only if the test fails. pytest's own would then use the name again, and caches know paths."""
    # Not a random name, which could be taken for a secret or hold a word that a test looks for.
    folder = tmp_path_factory.getbasetemp() / f"test{next(_TEST_NUMBERS)}"
    folder.mkdir(0o700)
    failures = request.session.testsfailed
    yield folder
    if request.session.testsfailed == failures:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """Every test runs in a temporary home, in this process and in those that it starts."""
    machine = Machine(tmp_path / "home")
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    for name, value in machine.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(machine.home)
    monkeypatch.setattr(posix, "die_after", lambda seconds: None)  # a worker's deadline would end the tests
    monkeypatch.setattr(Machine, "uses_forks", True)
    stand_ins.put_in(monkeypatch.setattr, machine.home, lambda argv: forks.server().spawn_detached(argv))
    yield machine
    machine.settle()


@pytest.fixture
def real_processes(monkeypatch):
    """Each hook and command, and so each worker that they start, is a new interpreter, as it is for users."""
    monkeypatch.setattr(Machine, "uses_forks", False)


@pytest.fixture
def shop(machine):
    return machine.repository("shop")


@pytest.fixture
def team(machine, tmp_path):
    team = Team(machine, tmp_path)
    yield team
    for member in team.members:
        member.settle()


@pytest.fixture
def here(machine, monkeypatch, capsys):
    return InProcess(machine, monkeypatch, capsys)
