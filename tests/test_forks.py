"""The forks that stand in for new interpreters in the other tests behave as those do."""

import os

import pytest

from vault_core.base import files

PROBE = """
import os, sys, time
from vault_core.base import files
print(sys.argv, os.getcwd(), sorted(os.environ.items()), time.strftime("%z"), oct(os.umask(0)))
print(sys.stdin.read(), hasattr(files, "left_behind"), file=sys.stderr)
files.left_behind = True
"""
ENDINGS = {
    "": 0,
    "sys.exit(3)": 3,
    "sys.exit('Refused')": 1,
    "os._exit(4)": 4,
    "os.kill(os.getpid(), 9)": -9,
}


@pytest.mark.parametrize(("ending", "status"), ENDINGS.items())
def test_a_fork_sees_prints_and_returns_the_same(machine, shop, monkeypatch, ending, status):
    def outcome():
        options = {"cwd": shop, "stdin": "Zoë\n", "env": {"TZ": "JST-9"}, "check": False}
        done = machine.python(PROBE + ending, "an argument", **options)
        return done.returncode, done.stdout, done.stderr

    monkeypatch.setattr(files, "left_behind", True, raising=False)
    first, second = outcome(), outcome()
    machine.uses_forks = False
    assert first == second == outcome()
    assert first[0] == status


def test_another_locale_or_the_fixture_gives_a_new_interpreter(machine, request):
    def is_new(**env):
        return int(machine.python("import os; print(os.getppid())", env=env).stdout) == os.getpid()

    assert not is_new()
    assert is_new(LC_ALL="C")
    request.getfixturevalue("real_processes")
    assert is_new()


@pytest.mark.parametrize("uses_forks", [True, False])
def test_settling_waits_for_a_detached_worker(machine, uses_forks):
    machine.uses_forks = uses_forks
    worker = "import time; time.sleep(0.2); open('done', 'w')"
    start = "import sys; from vault_core.base import posix; posix.spawn_detached([sys.executable, *sys.argv])"
    machine.python(start, worker, machine.state)
    machine.settle()
    assert (machine.home / "done").exists()
