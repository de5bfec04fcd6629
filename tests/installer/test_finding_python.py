"""Which interpreter ./install takes."""

import ast
import os
import runpy
import sys
from pathlib import Path

import pytest

INSTALL = Path(__file__).parents[2] / "install"


@pytest.fixture
def script():
    return runpy.run_path(str(INSTALL))["main"].__globals__


def program(path, exit_code=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\nexit {exit_code}\n")
    path.chmod(0o755)
    return str(path)


def test_an_old_python_can_parse_it():
    assert ast.parse(INSTALL.read_text(), feature_version=(3, 6)).body


@pytest.mark.parametrize(
    "place",
    [
        "bin/python3.12",
        ".pyenv/versions/3.12.1/bin/python3",
        ".local/share/uv/python/cpython-3.13.0/bin/python3.13",
    ],
)
def test_a_newer_python_is_found_past_one_that_does_not_run(machine, script, monkeypatch, place):
    script["PYTHON_FOLDERS"] = [folder for folder in script["PYTHON_FOLDERS"] if folder[0] != "/"]
    monkeypatch.setenv("PATH", str(machine.home / "bin"))
    monkeypatch.setattr(sys, "executable", program(machine.home / "bin/python3", 1))
    monkeypatch.setattr(os, "execv", lambda path, argv: sys.exit(path))
    program(machine.home / "bin/python3.14", 127)
    program(machine.home / "bin/python3.13-config")
    with pytest.raises(SystemExit, match=r"3\.11 or later is needed"):
        script["switch_python"]()
    newer = program(machine.home / place)
    with pytest.raises(SystemExit) as switched:
        script["switch_python"]()
    assert switched.value.code == newer


def test_homebrews_python_is_named_by_its_opt_link(machine, script, monkeypatch):
    version = "{}.{}".format(*sys.version_info)
    keg = machine.home / f"Cellar/python@{version}/{version}.7_1"
    real = program(keg / f"Frameworks/Python.framework/Versions/{version}/bin/python{version}")
    (keg / "bin").mkdir()
    (keg / f"bin/python{version}").symlink_to(real)
    (machine.home / "opt").mkdir()
    (machine.home / f"opt/python@{version}").symlink_to(keg)
    monkeypatch.setattr(sys, "_base_executable", real)
    assert script["stable_python_path"]() == f"{machine.home}/opt/python@{version}/bin/python{version}"
