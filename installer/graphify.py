"""Sets up Graphify, a separate program that maps a code base, through its public commands."""

import os
import shutil
import subprocess
import sys

from vault_core.base import files, folders
from vault_core.base.errors import VaultlineError
from vault_core.redact import redact
from vault_core.scope import marker
from vault_core.scope.resolve import Scope
from vault_features.resume import architecture
from vault_features.switching import marker_file

PACKAGE = "graphifyy"
_SECONDS = 1800


def answer(scope: Scope) -> bool | None:
    """What the marker records. It may be a teammate's answer, so it never installs anything."""
    return architecture.wanted(scope.folder)


def record(scope: Scope, wanted: bool) -> None:
    """A marker made for this only restates the default, so it changes nobody's scope."""
    old = marker.Marker(scope.folder, scope.checkout)
    if not os.path.lexists(old.path):
        marker_file.write(
            scope.folder, scope.checkout, {"scope": "private", "vault": "~/vault", "graphify": wanted}
        )
    elif old.fault:
        raise VaultlineError(
            f"{marker.NAME} {old.fault}, so the answer is not recorded", "run `vaultline scope`"
        )
    else:
        marker_file.write(scope.folder, scope.checkout, {"graphify": wanted})


def _user_bin() -> str:
    return os.path.join(folders.home(), ".local/bin")


def program() -> str | None:
    places = [*filter(os.path.isabs, os.get_exec_path()), _user_bin(), folders.data("graphify", "bin")]
    return shutil.which("graphify", path=os.pathsep.join(places))


def is_set_up(scope: Scope) -> bool:
    return bool(program()) and os.path.isfile(os.path.join(scope.folder, architecture.REPORT))


def _run(argv: list[str], folder: str, env: dict[str, str] | None = None) -> None:
    name, hint = (
        " ".join([os.path.basename(argv[0]), *argv[1:]]),
        "fix that, then run `vaultline init --graphify`",
    )
    try:
        done = subprocess.run(
            argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise VaultlineError(f"`{name}` did not finish in {_SECONDS // 60} minutes", hint) from None
    if done.returncode:
        said = redact(files.decode(done.stderr.strip() or done.stdout)).strip().splitlines()[-5:]
        raise VaultlineError("\n  ".join([f"`{name}` failed", *said]), hint)


def install() -> str:
    """In an environment of its own. Run from home, so that no project's settings choose the package."""
    home = folders.home()
    env = {name: value for name, value in os.environ.items() if name not in ("PIP_TARGET", "PIP_PREFIX")}
    env |= {"UV_TOOL_BIN_DIR": _user_bin(), "PIPX_BIN_DIR": _user_bin(), "PIP_USER": "0"}
    link = os.path.join(_user_bin(), "graphify")
    if uv := shutil.which("uv"):
        _run([uv, "tool", "install", PACKAGE], home, env)
    elif pipx := shutil.which("pipx"):
        _run([pipx, "install", PACKAGE], home, env)
    else:
        own = folders.data("graphify")
        # With our pip, as Debian's Python cannot give a new environment one.
        _run([sys.executable, "-Im", "venv", "--clear", "--without-pip", own], home, env)
        _run([sys.executable, "-Im", "pip", "--python", f"{own}/bin/python", "install", PACKAGE], home, env)
        if not os.path.lexists(link):  # its section in CLAUDE.md has Claude call it by name
            files.make_folder(_user_bin(), 0o777)
            os.symlink(f"{own}/bin/graphify", link)
    if not (found := program()):
        raise VaultlineError(f"{PACKAGE} is installed, but there is no `graphify` command", "add it to PATH")
    return found


def set_up(graphify: str, scope: Scope) -> None:
    """Build the graph, then register the hooks that use it and keep it current.

    They name the program by its path on this machine, in .claude/settings.json, which is often committed.
    `graphify claude uninstall` and `graphify hook uninstall` remove them; our --no-graphify does not.
    """
    _run([graphify, "update", "."], scope.folder)
    _run([graphify, "claude", "install"], scope.folder)
    if scope.checkout.git_dir:
        _run([graphify, "hook", "install"], scope.folder)
