"""Shell scripts at fixed paths that lead to the current environment.

Claude Code's settings and slash commands name only these, so an upgrade reaches running sessions, and
the same settings work on each of a user's machines.
"""

import importlib
import json
import os
import shlex
import sys
from contextlib import suppress
from itertools import pairwise

from vault_core.base import files, folders, posix

HOOKS = ("session_start", "prompt", "stop", "pre_compact", "session_end", "tool", "subagent_start")
PACKAGES = ("vault_core", "vault_features", "vault_hooks", "vault_installer", "vault_commands")

# Claude runs `recall` without asking, so it must not reach private notes. argparse also accepts --pri.
_NO_PRIVATE = """\
for word do
  case $word in --p | --pr | --pri*)
    echo 'vaultline: only the user can search private notes, with `vaultline search --private`' >&2
    exit 1
  esac
done
export VAULTLINE_RECALL=1
"""
_NO_PYTHON = (
    "Vaultline cannot start, as the Python that it was installed with is gone, perhaps after an upgrade. "
    "Install it again: ./install, /vaultline:setup, or a reinstall with uv or pipx and then "
    "`vaultline install`. That also makes the notes of the sessions in between."
)


def hook(name: str) -> str:
    return folders.data("hooks", name)


def program(name: str = "vaultline") -> str:
    return folders.data("bin", name)


def shell_word(path: str) -> str:
    """The path for a shell. `~` stands for the home folder, whatever characters its name has."""
    short = folders.with_tilde(path)
    return "~/" + shlex.quote(short[2:]) if short.startswith("~/") else shlex.quote(path)


def for_terminal() -> str:
    """How the user calls the command. After an install from the plugin, it is often not on their PATH."""
    is_on_path = any(os.access(os.path.join(folder, "vaultline"), os.X_OK) for folder in os.get_exec_path())
    return "vaultline" if is_on_path else shell_word(program())


def _package_folder(package: str) -> str:
    return str(importlib.import_module(package).__path__[0])


def _without_python(action: str) -> str:
    """Homebrew, for one, removes an interpreter that it has replaced."""
    return f"[ -x {shlex.quote(sys.executable)} ] || {{ {action}; }}\n"


def _checking_version(argv: list[str], otherwise: str) -> str:
    """An upgrade can leave the interpreter's link leading to a later Python, which lacks our libraries."""
    check = f"import sys;sys.version_info[1]=={sys.version_info[1]} or sys.exit({otherwise});"
    code = argv.index("-c") + 1
    return shlex.join([*argv[:code], check + argv[code], *argv[code + 1 :]])


def _hook_script(name: str) -> str:
    """Sourced by the line in the settings, which saves starting a second shell."""
    argv = posix.python_command(f"vault_hooks.{name}")
    if name == "session_start":
        warning = shlex.quote(json.dumps({"systemMessage": _NO_PYTHON}))
        # The shell stays, to tell the user of any other failure.
        return _without_python(f"echo {warning}; exit 0") + _checking_version(argv, "1") + "\n"
    python, module = map(shlex.quote, (sys.executable, f"{_package_folder('vault_hooks')}/{name}.py"))
    return f"[ -x {python} ] && [ -f {module} ] && exec {shlex.join(argv)}\n"


def _scripts() -> dict[str, str]:
    scripts = {hook(name): _hook_script(name) for name in HOOKS}
    argv = [sys.executable, "-I", "-c", "import sys;from vault_commands.main import main;sys.exit(main())"]
    run = _without_python(f"echo {shlex.quote(_NO_PYTHON)} >&2; exit 1")
    run += f'exec {_checking_version(argv, json.dumps(_NO_PYTHON))} "$@"\n'
    return scripts | {program(): f"#!/bin/sh\n{run}", program("recall"): f"#!/bin/sh\n{_NO_PRIVATE}{run}"}


def write() -> None:
    for path, script in _scripts().items():
        files.write(path, os.fsencode(script), 0o755)


def are_current() -> bool:
    return all(files.read(path) == os.fsencode(script) for path, script in _scripts().items())


def missing_file() -> str:
    """A hook's script that is gone, or a file that one tests for. They may lead to another environment."""
    for path in map(hook, HOOKS):
        if not (script := files.read(path)):
            return path
        with suppress(ValueError):  # edited by hand, which `doctor` finds by running it
            for test, needed in pairwise(shlex.split(os.fsdecode(script))):
                if test in ("-x", "-f") and not os.path.exists(needed):
                    return needed
    return ""


def compile_packages() -> None:
    """uv installs without bytecode, and a hook has no time to make it."""
    import compileall  # slow, and `status` imports this module

    for package in PACKAGES:
        compileall.compile_dir(_package_folder(package), quiet=2)
