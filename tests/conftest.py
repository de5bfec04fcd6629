import os

import pytest
from hypothesis import settings

from support import forks, stand_ins
from support.inprocess import InProcess
from support.machine import Machine
from support.team import Team
from vault_core.base import posix

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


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
