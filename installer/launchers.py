"""Shell scripts at fixed paths that lead to the current environment.

Claude Code's settings and slash commands name only these, so an upgrade reaches running sessions, and
the same settings work on each of a user's machines.
"""

import compileall
import importlib
import os
import shlex
import sys

from vault_core.base import files, folders, posix

HOOKS = ("session_start", "prompt", "stop", "pre_compact", "session_end", "tool", "subagent_start")
PACKAGES = ("vault_core", "vault_features", "vault_hooks", "vault_installer", "vault_commands")

# Claude runs this one unasked, so it cannot be a way into private notes. argparse accepts abbreviations.
_NO_PRIVATE = """\
for word do
  case $word in --p | --pr | --pri*)
    echo 'vaultline: only the user can search private notes, with `vaultline search --private`' >&2
    exit 1
  esac
done
export VAULTLINE_RECALL=1
"""


def hook(name: str) -> str:
    return folders.data("hooks", name)


def program(name: str = "vaultline") -> str:
    return folders.data("bin", name)


def shell_word(path: str) -> str:
    """The path for a shell. `~` stands for the home folder, whatever characters its name has."""
    short = folders.with_tilde(path)
    return "~/" + shlex.quote(short[2:]) if short.startswith("~/") else shlex.quote(path)


def _package_folder(package: str) -> str:
    return str(importlib.import_module(package).__path__[0])


def _hook_script(name: str) -> str:
    """Sourced by the line in the settings, which saves starting a second shell."""
    run = shlex.join(posix.python_command(f"vault_hooks.{name}"))
    if name == "session_start":
        return f"{run}\n"  # The shell stays, to tell the user of any failure.
    python, module = map(shlex.quote, (sys.executable, f"{_package_folder('vault_hooks')}/{name}.py"))
    return f"[ -x {python} ] && [ -f {module} ] && exec {run}\n"


def _scripts() -> dict[str, str]:
    scripts = {hook(name): _hook_script(name) for name in HOOKS}
    code = "import sys;from vault_commands.main import main;sys.exit(main())"
    run = f'exec {shlex.join([sys.executable, "-I", "-c", code])} "$@"\n'
    return scripts | {program(): f"#!/bin/sh\n{run}", program("recall"): f"#!/bin/sh\n{_NO_PRIVATE}{run}"}


def write() -> None:
    for path, script in _scripts().items():
        files.write(path, os.fsencode(script), 0o755)


def are_current() -> bool:
    return all(files.read(path) == os.fsencode(script) for path, script in _scripts().items())


def compile_packages() -> None:
    """uv installs without bytecode, and a hook has no time to make it."""
    for package in PACKAGES:
        compileall.compile_dir(_package_folder(package), quiet=2)
